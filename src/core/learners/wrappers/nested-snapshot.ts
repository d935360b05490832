import { pack, type Snapshot, unpack } from '../../support/snapshot.js';

const VERSION = 1;

/** The layout of a wrapper's snapshot. The base's state is kept as JSON text, so that `unpack` leaves it as it is. */
interface StoredWrapper<State> {
  state: State;
  base: Omit<Snapshot, 'state'> & { json: string };
}

export function packWithBase<State>(state: State, { version, arrays, state: ofBase }: Snapshot): Snapshot {
  const stored: StoredWrapper<State> = { state, base: { version, arrays, json: JSON.stringify(ofBase ?? null) } };
  return pack(VERSION, stored);
}

export function unpackWithBase<State>(snapshot: Snapshot): { state: State; base: Snapshot } {
  const { state, base } = unpack<StoredWrapper<State>>(VERSION, snapshot);
  return { state, base: { version: base.version, arrays: base.arrays, state: JSON.parse(base.json) } };
}
