import type { z } from 'zod';
import type { resultSchema } from './result/schema.js';

export { CHART_KINDS, RESULT_FORMAT } from './result/constants.js';

/**
 * The one document that every table and chart is rendered from. Two equal experiments differ only under keys named
 * `timing` and `environment`.
 *
 * @example
 * const { runs } = await readResult('results/compare.json');
 * for (const { learner, summary } of runs) console.log(learner.name, summary.accuracy);
 */
export type Result = z.infer<typeof resultSchema>;

/** One learner on one stream, with one seed and one value of every setting. */
export type RunResult = Result['runs'][number];
export type RunSummary = RunResult['summary'];
export type BatchRecord = RunResult['batches'][number];
export type WindowRecord = RunResult['windows'][number];
export type LearnerRecord = RunResult['learner'];
export type ProtocolRecord = RunResult['protocol'];
export type View = NonNullable<Result['view']>;
export type Environment = Result['environment'];

/** A learner's name in tables. */
export function columnName({
  name,
  alias,
  variant,
}: Pick<LearnerRecord, 'name' | 'alias'> & { variant?: string }): string {
  return `${alias ?? name}${variant ? `/${variant}` : ''}`;
}

/** Whether the user means this learner: by its column, its alias, its name or its variant. */
export function answersTo(learner: Parameters<typeof columnName>[0], text: string): boolean {
  const names = [columnName(learner), learner.alias, learner.name, learner.variant];
  return names.some((name) => name && name.toLowerCase() === text.toLowerCase());
}

/** The column that the user means. An exact column name wins over a match by alias, learner or variant. */
export function findColumn(learners: Parameters<typeof columnName>[0][], text: string): string | undefined {
  const found = learners.find((one) => columnName(one) === text) ?? learners.find((one) => answersTo(one, text));
  return found && columnName(found);
}
