import { pack, type Snapshot, unpack } from '../../support/snapshot.js';

const VERSION = 1;

/** A snapshot within another. Its state is kept as JSON text, so that `unpack` leaves it as it is. */
export type NestedSnapshot = Omit<Snapshot, 'state'> & { json: string };

export function nestSnapshot({ version, arrays, state }: Snapshot): NestedSnapshot {
  return { version, arrays, json: JSON.stringify(state ?? null) };
}

export function unnestSnapshot({ version, arrays, json }: NestedSnapshot): Snapshot {
  return { version, arrays, state: JSON.parse(json) };
}

export function packWithBase<State>(state: State, base: Snapshot): Snapshot {
  return pack(VERSION, { state, base: nestSnapshot(base) });
}

export function unpackWithBase<State>(snapshot: Snapshot): { state: State; base: Snapshot } {
  const { state, base } = unpack<{ state: State; base: NestedSnapshot }>(VERSION, snapshot);
  return { state, base: unnestSnapshot(base) };
}
