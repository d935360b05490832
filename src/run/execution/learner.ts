/** From the learner that a user or a stored file names to its definition and options. */
import type { LearnerDefinition, Variant } from '../../core/learners/definition.js';
import { isOwnCode } from '../../core/own-parts.js';
import type { LearnerRecord } from '../../core/result.js';
import { inferOptions, type OptionValues, resolveOptions } from '../../core/settings/options.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import { findLearner, isOwnLearner, ownDetector } from '../../plugins/find.js';

export interface LearnerRequest {
  name: string;
  alias?: string;
  variant?: string;
  /** Values may be text. They override the variant's. */
  options?: OptionValues;
}

export interface ChosenLearner {
  definition: LearnerDefinition;
  variant?: Variant;
  record: LearnerRecord;
}

type Named = Pick<LearnerRequest, 'name' | 'options'>;

/** The options of a wrapper that may name a user's code. */
const CODE_OPTIONS = ['base', 'detector'];

/** The names of all the user's code that a learner starts: its own, or else its base's and its detector's. */
export async function ownCodesOf({ name, options = {} }: Named): Promise<string[]> {
  if (isOwnLearner(name)) return [name];
  const declared = (await findLearner(name)).options ?? {};
  return CODE_OPTIONS.flatMap((key) => (key in declared ? String(options[key]) : [])).filter(isOwnLearner);
}

/** The same learner with another name for some of the user's code that it starts. */
export function withOwnCode<T extends Named>(learner: T, code: string, replacement: string): T {
  if (learner.name === code) return { ...learner, name: replacement };
  const replaced = CODE_OPTIONS.filter((key) => learner.options?.[key] === code).map((key) => [key, replacement]);
  return { ...learner, options: { ...learner.options, ...Object.fromEntries(replaced) } };
}

/** The definition that runs. For a wrapper, that depends on its option `base`. */
export async function definitionOf(
  { name, options }: Named,
  wanted?: Parameters<typeof findLearner>[1],
): Promise<LearnerDefinition> {
  const definition = await findLearner(name, wanted);
  if (!definition.wrap) return definition;
  const base = await findLearner(String(options?.base ?? definition.options?.base.default), wanted);
  if (base.wrap) {
    throw new UserError(`${definition.name} cannot wrap ${base.name}, which wraps a learner itself.`, 'another base');
  }
  const detector = String(options?.detector);
  const isOwnDetector = definition.options?.detector && isOwnCode(detector);
  return { ...definition.wrap(base, isOwnDetector ? await ownDetector(detector) : undefined), hash: base.hash };
}

/** Checks a learner's name, variant and options. It needs no data, so call it before reading any. */
export async function chooseLearner({ name, alias, variant = '', options }: LearnerRequest): Promise<ChosenLearner> {
  const definition = await definitionOf({ name, options }, { withVariants: variant !== '' });
  const { variants = {}, caveat, hash } = definition;
  if (variant !== '' && !Object.hasOwn(variants, variant)) {
    throw unknownName(`variant of ${definition.name}`, variant, Object.keys(variants));
  }
  const given = { ...variants[variant]?.options, ...options } as OptionValues;
  const values =
    definition.readOptions?.(given) ??
    (definition.options ? resolveOptions(definition.name, definition.options, given) : inferOptions(given));
  const record = { name: definition.name, alias, variant, options: values, caveat, hash };
  return { definition, variant: variants[variant], record };
}
