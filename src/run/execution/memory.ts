/** Refuses a learner that could run out of memory, before it starts. */
import type { LearnerDefinition } from '../../core/learners/definition.js';
import { LEARNERS } from '../../core/learners/registry.js';
import { type Feature, oneHotWidth, type Schema } from '../../core/schema.js';
import { type OptionValues, resolveOptions } from '../../core/settings/options.js';
import { UserError } from '../../core/support/errors.js';
import type { ChosenLearner } from './learner.js';

/** WebAssembly addresses 4 GB, and half of that leaves room for a batch and for copies. */
const LEARNER_BYTES_LIMIT = 2 * 2 ** 30;

interface Load {
  batchSize: number;
  partitions: number;
}

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`;

function bytesOf(definition: LearnerDefinition, options: OptionValues, schema: Schema, load: Load): number {
  return definition.memory?.(schema, options, load) ?? 0;
}

function learnersThatFit(schema: Schema, load: Load): string[] {
  const fits = (one: LearnerDefinition): boolean =>
    !one.wrap && bytesOf(one, resolveOptions(one.name, one.options ?? {}), schema, load) <= LEARNER_BYTES_LIMIT;
  return LEARNERS.filter(fits).map(({ name }) => name);
}

export function checkMemory({ definition, record }: ChosenLearner, stream: string, schema: Schema, load: Load): void {
  const bytes = bytesOf(definition, record.options, schema, load);
  if (bytes <= LEARNER_BYTES_LIMIT) return;
  throw new UserError(
    `${record.name} could need ${gigabytes(bytes)} for ${stream}, with at least ${oneHotWidth(schema)} inputs ` +
      `after one-hot expansion and ${schema.classes.length} classes. The limit is ${gigabytes(LEARNER_BYTES_LIMIT)}.`,
    `--ignore the widest columns, lower --partitions or --batch-size, or choose a --learner that fits: ${learnersThatFit(schema, load).join(', ')}`,
  );
}

/** Refuses features that are too many for every one of the learners, even with two classes and the smallest batches. */
export function checkWidth(learners: ChosenLearner[], stream: string, features: Feature[]): void {
  const schema = { features, classes: ['0', '1'] };
  const load = { batchSize: 1, partitions: 1 };
  const fits = ({ definition, record }: ChosenLearner): boolean =>
    bytesOf(definition, record.options, schema, load) <= LEARNER_BYTES_LIMIT;
  if (!learners.some(fits)) checkMemory(learners[0], stream, schema, load);
}
