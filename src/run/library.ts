import { z } from 'zod';
import type { Result, View } from '../core/result.js';
import type { OptionValue, OptionValues } from '../core/settings/options.js';
import type { FlagName, SettingsByName } from '../core/settings/protocol.js';
import type { StreamOptions } from '../core/settings/stream.js';
import { UserError } from '../core/support/errors.js';
import { SILENT } from '../core/support/feedback.js';
import { saveResult } from '../store/results.js';
import { gridOf, readConfig } from './grid/config.js';
import { configSchema, validKeys, withFlagNames } from './grid/config-schema.js';
import { runGrid } from './grid/run-grid.js';

type OneOrMore<T> = T | T[];
type ListedSettings = { [Name in keyof SettingsByName]?: OneOrMore<NonNullable<SettingsByName[Name]>> };
/** A stream's options, also under the names of their flags. */
type StreamKeys = StreamOptions & { [Key in keyof StreamOptions as FlagName<Key>]: StreamOptions[Key] };

/** A config as an object, with the keys of the YAML file. */
export interface Experiment extends Omit<View, 'reference'>, ListedSettings, Omit<StreamKeys, 'alias'> {
  streams: OneOrMore<string | ({ source: string } & StreamKeys)>;
  learners: OneOrMore<string | { name: string; alias?: string; variant?: string; set?: OptionValues }>;
  set?: OptionValues;
  sweep?: Record<string, OptionValue[]>;
  seeds?: number;
  timed?: boolean;
  reference?: OneOrMore<string>;
}

/** None of them changes a figure other than time. */
export interface ExperimentOptions {
  /** Default: one per core. */
  workers?: number;
  /** The folder for the result's JSON and for each finished run. Without it, neither is written. */
  out?: string;
  /** Do only the runs that `out` does not hold. */
  resume?: boolean;
  /** The folder for a file of each run's predictions. */
  predictions?: string;
  /** Never download a dataset. */
  offline?: boolean;
  /** Gets what the command line would print after "Note:". */
  onNotice?(text: string): void;
}

const optionsSchema = z
  .strictObject({
    workers: z.int().min(1).max(256).optional(),
    out: z.string().min(1).optional(),
    resume: z.boolean().optional(),
    predictions: z.string().min(1).optional(),
    offline: z.boolean().optional(),
    onNotice: z
      .custom<(text: string) => void>((value) => typeof value === 'function', 'Expected a function')
      .optional(),
  })
  .refine(({ out, resume }) => out || !resume, { path: ['resume'], error: 'It needs out' });

function checked<T>(what: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UserError(`runExperiment cannot take ${what}:\n${z.prettifyError(parsed.error)}`);
}

/**
 * Runs a grid, as `wescatter reproduce` does. Text is the path of a config or the name of a shipped one.
 * Runs that fail are listed under `failures`; it throws if the experiment is wrong or all of them fail.
 *
 * @example
 * const { runs } = await runExperiment({ streams: 'sea', learners: ['boost', 'linear'], labels: '10%', seeds: 3 });
 */
export async function runExperiment(experiment: Experiment | string, options: ExperimentOptions = {}): Promise<Result> {
  const {
    workers,
    out,
    resume,
    offline,
    predictions,
    onNotice: notice = SILENT.notice,
  } = checked('these options', optionsSchema, options);
  const request =
    typeof experiment === 'string'
      ? readConfig(experiment)
      : gridOf(checked('this experiment', configSchema, withFlagNames(experiment, validKeys())));
  const result = await runGrid(
    request,
    { engine: { workers }, out, resume, offline, predictions },
    { ...SILENT, notice },
  );
  if (out !== undefined) saveResult(result, out);
  return result;
}
