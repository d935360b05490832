import { wasm } from '../generated/mixture.js';
import { Heap } from '../memory/heap.js';

const MEMBER_BYTES = 24;

/** A classifier's values for row `r` are those from `at[r]` on, one per class, in both tables. */
export interface MixtureComponent {
  at: Int32Array;
  probabilities: Float32Array;
  losses: Float64Array;
}

/** One entry per row. These are views of the kernel's memory, which the next mixture overwrites. */
export interface Mixture {
  /** The likeliest class. The first wins a tie. */
  labels: Uint16Array;
  /** Its probability. */
  tops: Float64Array;
  /** The sum of the squared probabilities of all classes. */
  squares: Float64Array;
  /** The sum over the members of the squared weight times the loss for the likeliest class. */
  losses: Float64Array;
}

interface Kernels {
  mix(
    members: number,
    count: number,
    classes: number,
    rows: number,
    length: number,
    starts: number,
    labels: number,
    tops: number,
    squares: number,
    losses: number,
  ): void;
}

let shared: Heap<Kernels> | undefined;

/** Mixes the members' class probabilities by weight, and summarises the result for each of the given rows. */
export function mix(members: MixtureComponent[], weights: number[], classes: number, rows: Uint32Array): Mixture {
  shared ??= new Heap(wasm);
  const heap = shared;
  heap.reset();
  const { length } = rows;
  const addresses = members.map(({ at, probabilities, losses }) => [
    heap.put(at),
    heap.put(probabilities),
    heap.put(losses),
  ]);
  const [records, starts] = [heap.allocate(MEMBER_BYTES * members.length), heap.allocate(4 * members.length)];
  const [labels, tops, squares, losses] = [2, 8, 8, 8].map((bytes) => heap.allocate(bytes * length));
  const [doubles, words] = [heap.f64(records, 3 * members.length), heap.u32(records, 6 * members.length)];
  for (let member = 0; member < members.length; member++) {
    doubles[3 * member] = weights[member];
    words.set(addresses[member], 6 * member + 2);
  }
  heap.kernels.mix(records, members.length, classes, heap.put(rows), length, starts, labels, tops, squares, losses);
  return {
    labels: heap.u16(labels, length),
    tops: heap.f64(tops, length),
    squares: heap.f64(squares, length),
    losses: heap.f64(losses, length),
  };
}
