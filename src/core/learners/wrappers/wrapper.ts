import type { Learner } from '../../learner.js';
import type { CreatePart, OwnDetector } from '../../own-parts.js';
import type { Schema } from '../../schema.js';
import {
  type Option,
  type OptionSchema,
  type OptionValues,
  resolveOptions,
  textOption,
  type ValuesOf,
} from '../../settings/options.js';
import type { Snapshot } from '../../support/snapshot.js';
import type { PartitionedBatch } from '../../task.js';
import type { LearnerDefinition } from '../definition.js';

export type BaseLearner = Learner<PartitionedBatch>;

/** Creates the wrapped learner with the user's options: a new one, or one that continues from a snapshot. */
export type CreateBase = (schema: Schema, snapshot?: Snapshot) => BaseLearner | Promise<BaseLearner>;

/** A method that works around any learner. */
export interface Wrapper<S extends OptionSchema>
  extends Pick<LearnerDefinition<ValuesOf<S>>, 'name' | 'summary' | 'variants' | 'tuning'> {
  options: S;
  defaultBase: LearnerDefinition;
  defaultLabels?: number;
  create(
    createBase: CreateBase,
    schema: Schema,
    options: ValuesOf<S>,
    seed: number,
    snapshot?: Snapshot,
    createDetector?: CreatePart<OwnDetector>,
  ): Promise<BaseLearner>;
}

/** Where the wrapper has an option of the same name, the base's `detector` is called `baseDetector`. */
function outerName(key: string, own: OptionSchema): string {
  return Object.hasOwn(own, key) ? `base${key[0].toUpperCase()}${key.slice(1)}` : key;
}

function splitOptions(given: OptionValues, own: OptionSchema): { ofWrapper: OptionValues; ofBase: OptionValues } {
  const innerNames = new Map(Object.keys(own).map((key) => [outerName(key, own), key]));
  const [ofWrapper, ofBase]: OptionValues[] = [{}, {}];
  for (const [key, value] of Object.entries(given)) {
    if (Object.hasOwn(own, key)) ofWrapper[key] = value;
    else ofBase[innerNames.get(key) ?? key] = value;
  }
  return { ofWrapper, ofBase };
}

function around(
  wrapper: Wrapper<OptionSchema>,
  own: OptionSchema,
  base: LearnerDefinition,
  createDetector?: CreatePart<OwnDetector>,
): LearnerDefinition {
  const { name, summary, variants, tuning } = wrapper;
  const { caveat, tasks, residents, choosesRows, hash, view, wantsHashedColumns, givesProbabilities } = base;
  const inherited = Object.entries(base.options ?? {}).map(([key, option]): [string, Option] => [
    outerName(key, own),
    option,
  ]);
  const baseOptions = (given: OptionValues): OptionValues => {
    const { ofBase } = splitOptions(given, own);
    return base.options ? resolveOptions(base.name, base.options, ofBase) : ofBase;
  };
  return {
    ...{ name, summary, variants, tuning, caveat, tasks, residents, choosesRows, hash },
    ...{ view, wantsHashedColumns, givesProbabilities },
    takesTokens: (given) => base.takesTokens?.(baseOptions(given)) ?? false,
    options: base.options && { ...own, ...Object.fromEntries(inherited) },
    defaultLabels: wrapper.defaultLabels ?? base.defaultLabels,
    readsHiddenLabels: (given) => base.readsHiddenLabels?.(baseOptions(given)) ?? false,
    memory: (schema, given, protocol) => base.memory?.(schema, baseOptions(given), protocol) ?? 0,
    create(schema, given, seed, snapshot, workers) {
      const options = resolveOptions(name, own, splitOptions(given, own).ofWrapper);
      const createBase: CreateBase = (current, saved) => base.create(current, baseOptions(given), seed, saved, workers);
      return wrapper.create(createBase, schema, options, seed, snapshot, createDetector);
    },
  };
}

/** The wrapper around its default base. `wrap` gives it around another, with the options of both. */
export function defineWrapper<S extends OptionSchema>(typed: Wrapper<S>): LearnerDefinition {
  const wrapper = typed as unknown as Wrapper<OptionSchema>;
  const base = textOption(
    wrapper.defaultBase.name,
    'a learner',
    'The learner that is wrapped; its options can be set too',
  );
  const own = { base, ...wrapper.options };
  const wrap: LearnerDefinition['wrap'] = (other, createDetector) => around(wrapper, own, other, createDetector);
  return { ...around(wrapper, own, wrapper.defaultBase), options: own, wrap };
}
