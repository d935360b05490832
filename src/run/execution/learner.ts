/** From the learner that a user or a stored file names to its definition and options. */
import type { LearnerDefinition, Variant } from '../../core/learners/definition.js';
import type { LearnerRecord } from '../../core/result.js';
import { inferOptions, type OptionValues, resolveOptions } from '../../core/settings/options.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import { findLearner, isOwnLearner } from '../../plugins/find.js';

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

/** The name of the user's code that a learner starts: its own, or that of the learner that it wraps. */
export async function ownCodeOf({ name, options }: Named): Promise<string | undefined> {
  if (isOwnLearner(name)) return name;
  const base = String(options?.base ?? '');
  return isOwnLearner(base) && (await findLearner(name)).wrap ? base : undefined;
}

/** The same learner with another name for the user's code that it starts. */
export function withOwnCode<T extends Named>(learner: T, code: string): T {
  if (isOwnLearner(learner.name)) return { ...learner, name: code };
  return { ...learner, options: { ...learner.options, base: code } };
}

/** The definition that runs. For a wrapper, that depends on its option `base`. */
export async function definitionOf(
  { name, options }: Named,
  wanted?: Parameters<typeof findLearner>[1],
): Promise<LearnerDefinition> {
  const definition = await findLearner(name, wanted);
  if (!definition.wrap) return definition;
  const base = await findLearner(String(options?.base ?? definition.options?.base.default), wanted);
  if (!base.wrap) return { ...definition.wrap(base), hash: base.hash };
  throw new UserError(`${definition.name} cannot wrap ${base.name}, which wraps a learner itself.`, 'another base');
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
