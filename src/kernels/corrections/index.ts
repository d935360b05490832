import { wasm } from '../generated/corrections.js';
import { copyCells } from '../memory/copy.js';
import { Heap, padded } from '../memory/heap.js';
import * as at from './fields.js';

/** The exports of `assembly/corrections.ts`, where they are described. */
interface Kernels {
  setShape(
    classes: number,
    numbers: number,
    counted: number,
    recordBytes: number,
    countTable: number,
    tableBytes: number,
    changeModel: number,
    changeRate: number,
    padding: number,
    scratch: number,
  ): void;
  correctRows(records: number, count: number, stacker: number, running: number): void;
  learnRows(records: number, count: number, alone: number, inOrder: number, running: number): void;
}

export interface CorrectionShape {
  classes: number;
  /** Features in a row, and those whose changes are followed. */
  width: number;
  numeric: number[];
  /** How many of each row's first tokens have counts of their own. */
  counted: number;
  /** Whether there are inputs from earlier rows. */
  usesOrder: boolean;
}

/** What the stackers start from: the weights of the base and of the token scores, and the gate. */
export interface StackerStart {
  base: number;
  tokens: number;
  gate: number;
}

/** Consecutive rows, with rows x classes probabilities from the base and scores from the token model. */
export interface RowInputs {
  rows: number;
  features: Float32Array;
  base: Float32Array;
  tokenScores?: Float32Array;
  tokens?: { ends: Uint32Array; hashes: Uint32Array; values: Float32Array };
}

/** Plain data. A further class adds to the end of an array. */
interface Models {
  alone: Float64Array;
  inOrder: Float64Array;
  changes: Float32Array;
  running: Float32Array;
}

export interface CorrectionState extends Models {
  /** The cells of the count table that are not 0. */
  counts: { places: Uint32Array; values: Float32Array };
}

/**
 * How rows are taken: each by itself, as the next rows of the stream, or as those that follow the rows of the last call.
 */
export type Sequence = 'alone' | 'next' | 'further';

const PIECE_VALUES = 16_384;
/** The count table has room for the classes of a category in its last cell. */
const MOST_CLASSES = 2 ** 15;
const TABLE_CELLS = at.COUNT_CELLS + MOST_CLASSES;
/** A token score is held within this of the row's highest. */
const SCORE_RANGE = 30;
const CHANGE_RATE = 0.6;

/** The float32 in the record of one row. */
export function recordLength({ classes, numeric, counted }: CorrectionShape): number {
  const lines = at.FIRST_COUNT_LINE + counted + 1 + at.RESIDUALS;
  return at.FIRST_LINE / 4 + lines * padded(classes, 4) + 2 * padded(numeric.length, 4) + padded(counted, 4);
}

function newStacker(inputs: number, { base, tokens, gate }: StackerStart): Float64Array {
  const stacker = new Float64Array(at.WEIGHTS / 8 + inputs + inputs * inputs);
  stacker[at.GATE / 8] = gate;
  stacker.set([base, tokens], at.WEIGHTS / 8);
  return stacker;
}

/** The stackers, the change model, the residuals and the counts, in a heap of their own. */
export class CorrectionKernels {
  private readonly heap = new Heap<Kernels>(wasm);
  private readonly table: number;
  private readonly modelsStart: number;
  private places = { alone: 0, inOrder: 0, changes: 0, running: 0, trial: 0, records: 0 };
  private lengths = { alone: 0, inOrder: 0, changes: 0, running: 0, record: 0, line: 0 };
  private pieceRows = 0;
  private queued = 0;
  private floats: Float32Array = new Float32Array(0);
  private doubles: Float64Array = new Float64Array(0);

  constructor(
    private shape: CorrectionShape,
    start: StackerStart,
    state?: CorrectionState,
  ) {
    // A new heap holds zeros, and pages that are never touched cost no memory.
    this.table = this.heap.allocate(shape.counted > 0 ? 8 * TABLE_CELLS : 0);
    this.modelsStart = this.heap.top;
    const inputs = at.FIRST_COUNT_LINE - at.LOG_BASE_LINE + shape.counted;
    const none = new Float32Array(0);
    const [alone, inOrder] = [newStacker(inputs, start), newStacker(inputs + 1 + at.RESIDUALS, start)];
    this.layOut(state ?? { alone, inOrder, changes: none, running: none });
    state?.counts.places.forEach((place, index) => {
      this.floats[this.table / 4 + place] = state.counts.values[index];
    });
  }

  get recordLength(): number {
    return this.lengths.record;
  }

  /** Of late, the fraction of the base's log loss that the stacker for rows in order has saved. */
  get relativeGain(): number {
    const stacker = this.shape.usesOrder ? this.places.inOrder : this.places.alone;
    return this.doubles[(stacker + at.GAIN) / 8] / this.doubles[(stacker + at.BASE_LOSS) / 8];
  }

  /** Records that were made before no longer fit. */
  setClasses(classes: number): void {
    const models = this.models();
    this.shape = { ...this.shape, classes };
    this.layOut(models);
  }

  /** Rows x classes corrected probabilities. */
  correct(inputs: RowInputs, sequence: Sequence): Float32Array {
    const { floats, doubles, places, lengths } = this;
    const { classes, usesOrder } = this.shape;
    const isAlone = sequence === 'alone' || !usesOrder;
    if (sequence === 'next') copyCells(floats, places.trial / 4, floats, places.running / 4, lengths.running);
    const stacker = isAlone ? places.alone : places.inOrder;
    const share = 1 / (1 + Math.exp(-doubles[(stacker + at.GATE) / 8]));
    const scores = new Float32Array(inputs.rows * classes);
    for (let first = 0; first < inputs.rows; first += this.pieceRows) {
      const count = this.complete(inputs, first, stacker, isAlone ? 0 : places.trial);
      let base = (places.records + at.FIRST_LINE) / 4;
      for (let to = first * classes; to < (first + count) * classes; to += classes, base += lengths.record) {
        for (let label = 0; label < classes; label++) {
          scores[to + label] = (1 - share) * floats[base + label] + share * floats[base + lengths.line + label];
        }
      }
    }
    return scores;
  }

  /** Takes the stream's next rows. `keep` is told where each row's record is, until the next call. */
  arrive(inputs: RowInputs, keep: (row: number, values: Float32Array, start: number) => void): void {
    const { places, lengths } = this;
    const [stacker, running] = this.shape.usesOrder ? [places.inOrder, places.running] : [places.alone, 0];
    for (let first = 0; first < inputs.rows; first += this.pieceRows) {
      const count = this.complete(inputs, first, stacker, running);
      for (let row = 0; row < count; row++) keep(first + row, this.floats, places.records / 4 + row * lengths.record);
    }
  }

  /** Queues the record at `values[start]`, whose row came `age` rows ago. Call `learn` before anything else. */
  addLabel(values: Float32Array, start: number, label: number, weight: number, age: number): void {
    const { floats, lengths } = this;
    const record = this.places.records / 4 + this.queued * lengths.record;
    copyCells(floats, record, values, start, lengths.record);
    floats[record + at.LABEL / 4] = label;
    floats[record + at.LABEL_WEIGHT / 4] = weight;
    floats[record + at.AGE / 4] = age;
    if (++this.queued === this.pieceRows) this.learn();
  }

  /** Learns the queued labels in their order. */
  learn(): void {
    const { records, alone, inOrder, running } = this.places;
    this.heap.kernels.learnRows(records, this.queued, alone, inOrder, this.shape.usesOrder ? running : 0);
    this.queued = 0;
  }

  save(): CorrectionState {
    const table = this.floats.subarray(this.table / 4, this.modelsStart / 4);
    const used: number[] = [];
    for (let place = 0; place < table.length; place++) if (table[place] !== 0) used.push(place);
    const counts = { places: Uint32Array.from(used), values: Float32Array.from(used, (place) => table[place]) };
    return { ...this.models(), counts };
  }

  private models(): Models {
    const { heap, places, lengths } = this;
    return {
      alone: heap.f64(places.alone, lengths.alone).slice(),
      inOrder: heap.f64(places.inOrder, lengths.inOrder).slice(),
      changes: heap.f32(places.changes, lengths.changes).slice(),
      running: heap.f32(places.running, lengths.running).slice(),
    };
  }

  private layOut({ alone, inOrder, changes, running }: Models): void {
    const { heap, shape } = this;
    const { classes, numeric, counted } = shape;
    const numbers = padded(numeric.length, 4);
    const lengths = {
      alone: alone.length,
      inOrder: inOrder.length,
      changes: 4 * numbers * classes,
      running: (numbers * at.COLUMNS_BYTES) / 16 + 4 + 4 * classes,
      record: recordLength(shape),
      line: padded(classes, 4),
    };
    const withLength = (values: Float32Array, length: number): number => {
      const address = heap.allocateZeros(4 * length);
      heap.copyFloats(address, values, 0, values.length);
      return address;
    };
    heap.top = this.modelsStart;
    this.lengths = lengths;
    this.pieceRows = Math.ceil(PIECE_VALUES / lengths.record);
    this.places = {
      alone: heap.put(alone),
      inOrder: heap.put(inOrder),
      changes: withLength(changes, lengths.changes),
      running: withLength(running, lengths.running),
      trial: withLength(running, lengths.running),
      records: heap.allocateZeros(4 * lengths.record * this.pieceRows),
    };
    const padding = heap.put(new Float32Array(lengths.line).fill(Number.NEGATIVE_INFINITY, classes));
    const scratch = heap.allocate(4 * lengths.line + 16 * inOrder.length);
    const rate = CHANGE_RATE / Math.sqrt(2 * Math.max(1, numeric.length));
    const [recordBytes, tableBytes] = [4 * lengths.record, 4 * TABLE_CELLS];
    heap.kernels.setShape(
      classes,
      numeric.length,
      counted,
      recordBytes,
      this.table,
      tableBytes,
      this.places.changes,
      rate,
      padding,
      scratch,
    );
    this.floats = heap.f32(0, heap.top / 4);
    this.doubles = heap.f64(0, heap.top / 8);
  }

  /** Makes the records of one piece of rows, from row `first` on, and tells how many they are. */
  private complete(inputs: RowInputs, first: number, stacker: number, running: number): number {
    const count = Math.min(this.pieceRows, inputs.rows - first);
    for (let row = 0; row < count; row++)
      this.load(inputs, first + row, this.places.records / 4 + row * this.lengths.record);
    this.heap.kernels.correctRows(this.places.records, count, stacker, running);
    return count;
  }

  private load({ features, base, tokenScores, tokens }: RowInputs, row: number, record: number): void {
    const { floats } = this;
    const { classes, width, numeric, counted } = this.shape;
    const { line } = this.lengths;
    const lines = record + at.FIRST_LINE / 4;
    copyCells(floats, lines + at.BASE_LINE * line, base, row * classes, classes);
    if (tokenScores) {
      let highest = tokenScores[row * classes];
      for (let label = 1; label < classes; label++) highest = Math.max(highest, tokenScores[row * classes + label]);
      for (let label = 0; label < classes; label++) {
        floats[lines + at.TOKEN_LINE * line + label] =
          Math.max(-SCORE_RANGE, tokenScores[row * classes + label] - highest) || 0;
      }
    }
    const numbers = lines + (at.FIRST_COUNT_LINE + counted + 1 + at.RESIDUALS) * line;
    const room = padded(numeric.length, 4);
    for (let place = 0; place < numeric.length; place++)
      floats[numbers + place] = features[row * width + numeric[place]];
    for (let place = numeric.length; place < room; place++) floats[numbers + place] = 0;
    if (!tokens) return;
    const firstToken = row > 0 ? tokens.ends[row - 1] : 0;
    for (let place = 0; place < counted; place++) {
      const isMissing = tokens.values[firstToken + place] === 0;
      floats[numbers + 2 * room + place] = isMissing ? -1 : tokens.hashes[firstToken + place] & (at.COUNT_CELLS - 1);
    }
  }
}
