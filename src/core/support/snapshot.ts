import type { NumberArray } from './arrays.js';
import { UserError } from './errors.js';

/** Saved state: versioned JSON plus named typed arrays. */
export interface Snapshot {
  version: number;
  state: unknown;
  arrays: Record<string, NumberArray>;
}

function mapValues(value: object, change: (item: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, change(item)]));
}

/** Copies plain data (objects, arrays, typed arrays, strings, booleans, null and any number) into a snapshot. */
export function pack(version: number, data: unknown): Snapshot {
  const arrays: Record<string, NumberArray> = {};
  let count = 0;
  const visit = (value: unknown): unknown => {
    if (ArrayBuffer.isView(value)) {
      const name = `a${count++}`;
      arrays[name] = (value as NumberArray).slice();
      return { $array: name };
    }
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    return typeof value === 'object' && value !== null ? mapValues(value, visit) : value;
  };
  return { version, state: visit(data), arrays };
}

/** Keyed by version: each function turns the state of that version into the state of the next. */
export type Migrations = Record<number, (state: never) => unknown>;

/** A fresh copy of the data that `pack` was given, migrated step by step to `version`, which the caller can read. */
export function unpack<T>(version: number, snapshot: Snapshot, migrations: Migrations = {}): T {
  const visit = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if ('$array' in value) return snapshot.arrays[String(value.$array)].slice();
    return '$number' in value ? Number(value.$number) : mapValues(value, visit);
  };
  let state = visit(snapshot.state);
  let reached = snapshot.version;
  while (reached < version && migrations[reached]) state = migrations[reached++](state as never);
  if (reached === version) return state as T;
  throw new UserError(
    `The saved state has version ${snapshot.version}, and this release reads version ${version}.`,
    'upgrade wescatter',
  );
}

/** The bytes of its arrays, and of its state as JSON. */
export function snapshotBytes({ state, arrays }: Snapshot): number {
  return Object.values(arrays).reduce((bytes, array) => bytes + array.byteLength, JSON.stringify(state ?? null).length);
}
