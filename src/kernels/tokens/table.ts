import { wasm } from '../generated/token-model.js';
import { copyCells } from '../memory/copy.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/token-model.ts`, where each is described. */
interface Kernels {
  score(model: number, rows: number, asProbabilities: number, scores: number): void;
  learn(model: number, rows: number, firstRow: number, labels: number, count: number): void;
}

/** Rows as their features, and as tokens: row `i` has those from `ends[i - 1]`, or 0, up to `ends[i]`. */
export interface TokenRows {
  rows: number;
  features: Float32Array;
  tokens: { ends: Uint32Array; hashes: Uint32Array; values: Float32Array } | undefined;
}

/** What the rows look like, and how their numbers are binned. */
export interface TokenShape {
  classes: number;
  width: number;
  /** How many of each row's first tokens stand for nominal columns. */
  categoryTokens: number;
  binned: { column: number; mean: number; scale: number }[];
}

export interface TableSettings {
  /** It has 2^bits weights. */
  bits: number;
  /** A weight moves by rate x gradient / sqrt(firstSquares + the sum of its squared gradients). */
  rate: number;
  firstSquares: number;
  /** The value of a pair of tokens. Default 0.5. */
  pairValue?: number;
}

/** The blocks of a table that are not 0: where each is, and its four cells. Plain data. */
export interface StoredBlocks {
  places: Uint32Array;
  cells: Float32Array;
}

/** Rows are copied into the kernel's memory in pieces of about this many values, which stay in the second-level cache. */
const PIECE_VALUES = 16_384;
/** The pairs among twelve tokens, the constant, and the tokens of the earlier rows of the kernel's group. */
const MOST_EXTRA_TOKENS = 66 + 1 + 256;
/** The fields of the kernel's record, and the first of those that point to the rows. */
const RECORD_FIELDS = 15;
const FEATURES_FIELD = 11;

/** The weights of hashed tokens in a heap of their own, with the kernels that score and learn rows. */
export class TokenTable {
  private readonly heap = new Heap<Kernels>(wasm);
  private readonly blocks: number;
  private readonly table: number;
  private readonly record: number;
  private readonly shapeStart: number;
  private pieceStart = 0;
  private learningAt = 0;
  private words: Uint32Array = new Uint32Array(0);

  constructor(
    private readonly settings: TableSettings,
    private shape: TokenShape,
    stored?: StoredBlocks,
  ) {
    const { heap } = this;
    this.blocks = 2 ** (settings.bits - 1);
    // A new heap holds zeros, and pages that are never touched cost no memory.
    this.table = heap.allocate(16 * this.blocks);
    this.record = heap.allocate(4 * RECORD_FIELDS);
    this.shapeStart = heap.top;
    const cells = heap.f32(this.table, 4 * this.blocks);
    stored?.places.forEach((place, at) => {
      copyCells(cells, 4 * place, stored.cells, 4 * at, 4);
    });
    this.setShape(shape);
  }

  setShape(shape: TokenShape): void {
    const { heap } = this;
    const { classes, width, categoryTokens, binned } = shape;
    heap.top = this.shapeStart;
    const bins = heap.put(Float32Array.from(binned.flatMap(({ mean, scale }) => [0, mean, scale])));
    this.learningAt = heap.put(
      Float32Array.of(
        this.settings.rate,
        this.settings.firstSquares,
        this.settings.pairValue ?? 0.5,
        ...new Array(classes).fill(1),
      ),
    );
    const madeBytes = 4 * (categoryTokens + binned.length + MOST_EXTRA_TOKENS);
    const scratch = [heap.allocate(madeBytes), heap.allocate(madeBytes), heap.allocate(4 * (classes + 1))];
    const words = this.wordView();
    for (const [at, { column }] of binned.entries()) words[bins / 4 + 3 * at] = column;
    words.set(
      [this.table, this.blocks - 1, classes, this.learningAt, width, categoryTokens, bins, binned.length, ...scratch],
      this.record / 4,
    );
    this.shape = shape;
    this.pieceStart = heap.top;
  }

  /** Writes rows x classes sums of weights, or their softmax, to `scores` from its row `firstRow` on. */
  score(given: TokenRows, asProbabilities: boolean, scores: Float32Array, firstRow: number): void {
    const { heap } = this;
    const { classes } = this.shape;
    for (let from = 0; from < given.rows; ) {
      const to = this.pieceEnd(given, from);
      this.load(given, from, to);
      const address = heap.allocate(4 * ((to - from) * classes + 1));
      heap.kernels.score(this.record, to - from, +asProbabilities, address);
      heap.copyOut(scores, (firstRow + from) * classes, address, (to - from) * classes);
      from = to;
    }
  }

  /** Learns the chosen rows one by one, in their order, which must be ascending. */
  learn(given: TokenRows, rows: Uint32Array, labels: Uint16Array, classWeights?: Float32Array): void {
    const { heap } = this;
    if (classWeights) heap.copyFloats(this.learningAt + 12, classWeights, 0, classWeights.length);
    else heap.fillFloats(this.learningAt + 12, 1, this.shape.classes);
    for (let first = 0, end = 0; first < rows.length; first = end) {
      const to = this.pieceEnd(given, rows[first]);
      while (end < rows.length && rows[end] < to) end++;
      const count = end - first;
      this.load(given, rows[first], rows[end - 1] + 1);
      const [rowsAt, labelsAt] = [heap.allocate(4 * count), heap.allocate(2 * count)];
      copyCells(this.wordView(), rowsAt / 4, rows, first, count);
      heap.copyLabels(labelsAt, labels, first, count);
      heap.kernels.learn(this.record, rowsAt, rows[first], labelsAt, count);
    }
  }

  save(): StoredBlocks {
    const all = this.heap.f32(this.table, 4 * this.blocks);
    const used: number[] = [];
    for (let at = 0; at < all.length; at += 4)
      if (all[at] || all[at + 1] || all[at + 2] || all[at + 3]) used.push(at / 4);
    const cells = new Float32Array(4 * used.length);
    for (let at = 0; at < used.length; at++) copyCells(cells, 4 * at, all, 4 * used[at], 4);
    return { places: Uint32Array.from(used), cells };
  }

  /** The row after the last of the piece that begins at `from`. */
  private pieceEnd({ rows, tokens }: TokenRows, from: number): number {
    const { width, classes } = this.shape;
    let to = Math.min(rows, from + Math.ceil(PIECE_VALUES / (width + classes)));
    const first = from > 0 && tokens ? tokens.ends[from - 1] : 0;
    while (tokens && to > from + 1 && tokens.ends[to - 1] - first > PIECE_VALUES) to = (from + to) >> 1;
    return to;
  }

  /** Copies rows into the heap, in place of the last piece. */
  private load({ features, tokens }: TokenRows, from: number, to: number): void {
    const { heap } = this;
    const { width, binned } = this.shape;
    const rows = to - from;
    const first = from > 0 && tokens ? tokens.ends[from - 1] : 0;
    const count = tokens ? tokens.ends[to - 1] - first : 0;
    heap.top = this.pieceStart;
    const featuresAt = heap.allocate(4 * rows * width);
    const endsAt = heap.allocate(4 * (rows + 1));
    const hashesAt = heap.allocate(4 * count);
    const valuesAt = heap.allocate(4 * count);
    const words = this.wordView();
    const fields = this.record / 4 + FEATURES_FIELD;
    words[fields] = featuresAt;
    words[fields + 1] = endsAt;
    words[fields + 2] = hashesAt;
    words[fields + 3] = valuesAt;
    if (binned.length > 0) heap.copyFloats(featuresAt, features, from * width, rows * width);
    if (tokens) {
      words[endsAt / 4] = first;
      copyCells(words, endsAt / 4 + 1, tokens.ends, from, rows);
      copyCells(words, hashesAt / 4, tokens.hashes, first, count);
      heap.copyFloats(valuesAt, tokens.values, first, count);
    } else heap.fillFloats(endsAt, 0, rows + 1);
  }

  /** The heap up to its top. */
  private wordView(): Uint32Array {
    if (4 * this.words.length < this.heap.top) this.words = this.heap.u32(0, this.heap.top / 4);
    return this.words;
  }
}
