import type { LearnerDefinition, Variant } from '../core/learners/definition.js';
import { QUERY_STRATEGIES } from '../core/protocol/queries/index.js';
import { defaultPartitions } from '../core/protocol/settings.js';
import type { LearnerRecord, ProtocolRecord } from '../core/result.js';
import { type Feature, oneHotWidth, type Schema } from '../core/schema.js';
import { inferOptions, type OptionValues, resolveOptions } from '../core/settings/options.js';
import type { StreamRecord } from '../core/stream-record.js';
import { UserError, unknownName } from '../core/support/errors.js';
import type { StreamTable } from '../data/stream.js';
import type { Table } from '../data/table/table.js';
import { findLearner } from '../plugins/find.js';

const SETTING_ROWS = { large: 166_667, small: 55_556 };
/** WebAssembly addresses 4 GB, and half of that leaves room for a batch and for copies. */
const LEARNER_BYTES_LIMIT = 2 * 2 ** 30;

export interface LearnerRequest {
  name: string;
  alias?: string;
  variant?: string;
  /** Values may be text. They override the variant's. */
  options?: OptionValues;
}

/** What the user chose; `planRun` fills in the rest. */
export type ProtocolRequest = Partial<Omit<ProtocolRecord, 'readsHiddenLabels'>> & { seed: number };

/** A run with nothing left open. Plain data, so it can travel to a worker. */
export interface RunPlan {
  table: Table;
  stream: StreamRecord;
  learner: LearnerRecord;
  protocol: ProtocolRecord;
}

export interface ChosenLearner {
  definition: LearnerDefinition;
  variant?: Variant;
  record: LearnerRecord;
}

/** Checks a learner's name, variant and options. It needs no data, so call it before reading any. */
export async function chooseLearner({ name, alias, variant = '', options }: LearnerRequest): Promise<ChosenLearner> {
  const definition = await findLearner(name, { withVariants: variant !== '' });
  const { variants = {}, caveat, hash } = definition;
  if (variant !== '' && !Object.hasOwn(variants, variant)) {
    throw unknownName(`variant of ${definition.name}`, variant, Object.keys(variants));
  }
  const given = { ...variants[variant]?.options, ...options } as OptionValues;
  const values = definition.options ? resolveOptions(definition.name, definition.options, given) : inferOptions(given);
  const record = { name: definition.name, alias, variant, options: values, caveat, hash };
  return { definition, variant: variants[variant], record };
}

/** About 50 batches of a round size, and no larger than the large setting. */
function batchSizeFor(rows: number): number {
  const target = Math.max(1, rows / 50);
  const power = 10 ** Math.floor(Math.log10(target));
  const round = power * ([5, 2].find((step) => step * power <= target) ?? 1);
  return Math.min(round, SETTING_ROWS.large);
}

function chooseBatchSize(
  { record, batchSizes }: StreamTable,
  { batchSize, setting, fromModel }: ProtocolRequest,
): number {
  const ofSetting = setting ? (batchSizes[setting] ?? SETTING_ROWS[setting]) : undefined;
  const size = batchSize ?? ofSetting ?? batchSizes.default ?? batchSizeFor(record.rows);
  if (record.rows > size || fromModel) return size;
  throw new UserError(
    `${record.name} has ${record.rows} rows, which is under two batches of ${size}. The first batch only trains.`,
    record.rows > 1 ? `--batch-size ${batchSizeFor(record.rows)}` : 'a longer stream; no --batch-size splits one row',
  );
}

function chooseQuery(definition: LearnerDefinition, query = 'random'): string {
  if (definition.choosesRows) return 'own';
  const names = ['random', ...Object.keys(QUERY_STRATEGIES)];
  if (!names.includes(query)) throw unknownName('query strategy', query, names);
  return query;
}

function checkMemory(
  { definition, record }: ChosenLearner,
  stream: string,
  schema: Schema,
  protocol: Pick<ProtocolRecord, 'batchSize' | 'partitions'>,
): void {
  const bytes = definition.memory?.(schema, record.options, protocol) ?? 0;
  if (bytes <= LEARNER_BYTES_LIMIT) return;
  const gigabytes = (count: number): string => `${(count / 2 ** 30).toFixed(1)} GB`;
  throw new UserError(
    `${record.name} could need ${gigabytes(bytes)} for ${stream}, with at least ${oneHotWidth(schema)} inputs ` +
      `after one-hot expansion and ${schema.classes.length} classes. The limit is ${gigabytes(LEARNER_BYTES_LIMIT)}.`,
    '--ignore the widest columns, lower --partitions or --batch-size, or choose another --learner',
  );
}

/** Refuses features that are too many for the learner even with two classes and the smallest batches. */
export function checkWidth(chosen: ChosenLearner, stream: string, features: Feature[]): void {
  checkMemory(chosen, stream, { features, classes: ['0', '1'] }, { batchSize: 1, partitions: 1 });
}

export function planRun(rows: StreamTable, chosen: ChosenLearner, request: ProtocolRequest): RunPlan {
  const { table, record: stream } = rows;
  const { definition, variant, record: learner } = chosen;
  const batchSize = chooseBatchSize(rows, request);
  const protocol: ProtocolRecord = {
    labels: request.labels ?? (table.labelledRows < table.rows ? 1 : definition.defaultLabels),
    batchSize,
    partitions: variant?.partitions ?? request.partitions ?? defaultPartitions(batchSize),
    seed: request.seed,
    setting: request.setting ?? null,
    delay: request.delay ?? 0,
    query: chooseQuery(definition, request.query),
    folds: request.folds ?? 0,
    sameChunk: request.sameChunk ?? definition.sameChunk ?? false,
    readsHiddenLabels: definition.readsHiddenLabels?.(learner.options) ?? false,
    fromModel: request.fromModel,
  };
  checkMemory(chosen, stream.name, table.schema, protocol);
  return { table, stream, learner, protocol };
}
