import { wasm } from '../generated/gather.js';
import { Heap } from '../memory/heap.js';

/** The export of `assembly/gather.ts`, where it is described. */
interface GatherKernels {
  gatherRows(
    piece: number,
    start: number,
    end: number,
    rowBytes: number,
    chosen: number,
    first: number,
    count: number,
    target: number,
  ): number;
}

let heap: Heap<GatherKernels> | undefined;

/** Collects chosen rows from pieces of consecutive rows that pass by in order. */
export class RowGather {
  /** How many of the chosen rows it has. */
  done = 0;
  private readonly heap: Heap<GatherKernels>;
  private readonly places: number;
  private readonly store: number;

  /** Ends every gather, and reuses their memory. */
  static releaseAll(): void {
    heap?.reset();
  }

  /** `chosen` ascends. */
  constructor(
    private readonly chosen: Uint32Array,
    private readonly width: number,
  ) {
    heap ??= new Heap(wasm);
    this.heap = heap;
    this.places = heap.put(chosen);
    this.store = heap.allocate(4 * chosen.length * width + 16);
  }

  /**
   * Has `fill` write `count` rows from row `start` on, and keeps the chosen ones, unless one before them was missed.
   * Returns the piece, which is valid until the next call.
   */
  take(start: number, count: number, fill: (piece: Float32Array) => void): Float32Array {
    const { heap, width, chosen, done } = this;
    const address = heap.allocate(4 * count * width);
    heap.top = address;
    const piece = heap.f32(address, count * width);
    fill(piece);
    if (chosen[done] >= start) {
      this.done = heap.kernels.gatherRows(
        address,
        start,
        start + count,
        4 * width,
        this.places,
        done,
        chosen.length,
        this.store,
      );
    }
    return piece;
  }

  /** Copies `count` of the collected rows, from row `start` on, to the beginning of `target`. */
  read(target: Float32Array, start: number, count: number): void {
    this.heap.copyOut(target, 0, this.store + 4 * start * this.width, count * this.width);
  }

  /** Ends this gather, which must be the latest. */
  release(): void {
    this.heap.top = this.places;
  }
}
