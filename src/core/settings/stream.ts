/** What is derived from the table of stream options. */
import { flagName } from './setting.js';
import { STREAM_TABLE, type StreamOption } from './stream-table.js';
import { duration, type ValueType } from './values.js';

type Table = typeof STREAM_TABLE;
type ItemOf<Option> = Option extends { type: ValueType<infer T> } ? T : never;
type ValueOf<Option> = Option extends { list: string } ? ItemOf<Option>[] : ItemOf<Option>;

export type StreamOptions = { -readonly [Key in keyof Table]?: ValueOf<Table[Key]> };

/** A stream as the user names it, with its options. Plain data that a result records. */
export interface StreamRequest extends StreamOptions {
  /** A dataset name, a generator name, a path, or "-" for standard input. */
  source: string;
}

/** A declaration with its names: `key` in a result, and `name` as a flag or a config key. */
export interface NamedStreamOption extends StreamOption {
  key: keyof Table;
  name: string;
}

export const STREAM_OPTIONS: readonly NamedStreamOption[] = Object.entries(STREAM_TABLE).map(([key, option]) => ({
  ...option,
  key: key as keyof Table,
  name: flagName(key),
}));

/** The options of a request that are given and meet a condition. */
export function optionsWhere(request: StreamOptions, holds: (option: NamedStreamOption) => unknown): StreamOptions {
  const kept = STREAM_OPTIONS.filter((option) => request[option.key] !== undefined && holds(option));
  return Object.fromEntries(kept.map(({ key }) => [key, request[key]]));
}

/** The options among flags or config keys, which go by their names. */
export function streamOptionsIn(named: Record<string, unknown>): StreamOptions {
  const entries = STREAM_OPTIONS.map(({ key, name }) => [key, named[name] ?? named[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * The part of a request that decides which rows are read. Requests that agree in it share one table. `--positive` is
 * part of it, since it may declare a class.
 */
export function readingRequest(request: StreamRequest): StreamRequest {
  return { source: request.source, ...optionsWhere(request, ({ affects, key }) => !affects || key === 'positive') };
}

/** `--label-deadline` in milliseconds. */
export function deadlineOf({ labelDeadline }: StreamOptions): number | undefined {
  return labelDeadline === undefined ? undefined : 1000 * (duration(1).parse(labelDeadline) as number);
}
