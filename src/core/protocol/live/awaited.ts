/** Rows without a label that wait for a later line with their id. Each has a slot, which is reused once it has left. */
import { copyCells } from '../../../kernels/memory/copy.js';
import { NO_LABEL } from '../../schema.js';
import { concatenate } from '../../support/arrays.js';
import { keepTokens, keptTokens, type TokenSlots, type Tokens } from '../../tokens.js';
import { resizeScores } from '../growth.js';

const NONE = -1;

/** What became of a row when it arrived, as bits. */
export const ARRIVAL = { predicted: 1, scored: 2, asked: 4 };

/** Rows whose labels have come after their batch was learned. */
export interface LateRows {
  /** Each row's place in the stream. */
  places: number[];
  features: Float32Array;
  tokens?: Tokens;
  /** From when the rows arrived; 0 for a row that was not predicted. */
  scores: Float32Array;
  labels: Int16Array;
  /** The same, with -1 for a row that is not scored, and for one whose label may not be learned. */
  scoredLabels: Int16Array;
  labelsOnOffer: Int16Array;
  /** How many of them were predicted before the first labels were due. */
  rowsBeforeLabels: number;
}

/** Plain data. The arrays go by slot. */
export interface AwaitedState {
  ids: string[];
  rows: number[];
  times: number[];
  arrivals: number[];
  features: Float32Array;
  tokens: TokenSlots;
  scores: Float32Array;
  classes: number;
  /** The waiting rows form a list, linked both ways. */
  older: number[];
  newer: number[];
  oldest: number;
  newest: number;
  freeSlots: number[];
  /** Rows that have their label, and wait to be learned. */
  late: { slot: number; label: number }[];
  givenUp: number;
}

export function newAwaitedState(classes: number): AwaitedState {
  const slots = { ids: [], rows: [], times: [], arrivals: [], older: [], newer: [], freeSlots: [], late: [] };
  const values = { features: new Float32Array(0), tokens: [], scores: new Float32Array(0), classes };
  return { ...slots, ...values, oldest: NONE, newest: NONE, givenUp: 0 };
}

function withRoom(values: Float32Array, length: number): Float32Array {
  return length <= values.length ? values : concatenate([values, new Float32Array(length)]);
}

export class AwaitedLabels {
  private readonly slots = new Map<string, number>();

  /** `state` is changed in place. Beyond `most` waiting rows, the oldest is given up. */
  constructor(
    readonly state: AwaitedState,
    private readonly width: number,
    private readonly most: number,
  ) {
    for (let slot = state.oldest; slot !== NONE; slot = state.newer[slot]) this.slots.set(state.ids[slot], slot);
  }

  get count(): number {
    return this.slots.size;
  }

  has(id: string): boolean {
    return this.slots.has(id);
  }

  /** The id of the oldest waiting row, if that arrived by `time`. */
  oldestBy(time: number): string | undefined {
    const { oldest, times, ids } = this.state;
    return oldest !== NONE && times[oldest] <= time ? ids[oldest] : undefined;
  }

  /** Keeps row `at` of a piece. An older row with the same id is given up. */
  add(
    { id, row, time, arrival }: { id: string; row: number; time: number; arrival: number },
    at: number,
    { features, tokens, scores }: { features: Float32Array; tokens?: Tokens; scores?: Float32Array },
  ): void {
    const { state, width, slots } = this;
    const { classes } = state;
    const namesake = slots.get(id);
    if (namesake !== undefined) this.giveUp(namesake);
    while (slots.size >= this.most) this.giveUp(state.oldest);
    const slot = state.freeSlots.pop() ?? state.rows.length;
    state.features = withRoom(state.features, (slot + 1) * width);
    state.scores = withRoom(state.scores, (slot + 1) * classes);
    copyCells(state.features, slot * width, features, at * width, width);
    if (scores) copyCells(state.scores, slot * classes, scores, at * classes, classes);
    if (tokens) keepTokens(state.tokens, slot, tokens, at);
    state.ids[slot] = id;
    state.rows[slot] = row;
    state.times[slot] = time;
    state.arrivals[slot] = arrival;
    state.older[slot] = state.newest;
    state.newer[slot] = NONE;
    if (state.newest === NONE) state.oldest = slot;
    else state.newer[state.newest] = slot;
    state.newest = slot;
    slots.set(id, slot);
  }

  /**
   * Takes a label, and returns its row, or undefined if no row with that id waits. A row before `firstOpenRow` has left
   * its batch, so it is kept for `takeLate`.
   */
  deliver(id: string, label: number, firstOpenRow: number): number | undefined {
    const { rows, late, freeSlots } = this.state;
    const slot = this.slots.get(id);
    if (slot === undefined) return undefined;
    this.unlink(slot);
    if (rows[slot] < firstOpenRow) late.push({ slot, label });
    else freeSlots.push(slot);
    return rows[slot];
  }

  /** The late rows since the last call, in the order in which their labels came. */
  takeLate(): LateRows | undefined {
    const { state, width } = this;
    const { late, classes, arrivals } = state;
    if (late.length === 0) return undefined;
    state.late = [];
    const [features, scores] = [width, classes].map((cells) => new Float32Array(late.length * cells));
    const [labels, scoredLabels, labelsOnOffer] = [0, 1, 2].map(() => new Int16Array(late.length).fill(NO_LABEL));
    let rowsBeforeLabels = 0;
    late.forEach(({ slot, label }, at) => {
      const arrival = arrivals[slot];
      copyCells(features, at * width, state.features, slot * width, width);
      if (arrival & ARRIVAL.predicted) copyCells(scores, at * classes, state.scores, slot * classes, classes);
      labels[at] = label;
      if (arrival & ARRIVAL.asked) labelsOnOffer[at] = label;
      if (arrival & ARRIVAL.scored) scoredLabels[at] = label;
      else if (arrival & ARRIVAL.predicted) rowsBeforeLabels++;
      state.freeSlots.push(slot);
    });
    const slots = late.map(({ slot }) => slot);
    const places = slots.map((slot) => state.rows[slot]);
    return {
      places,
      features,
      tokens: keptTokens(state.tokens, slots),
      scores,
      labels,
      scoredLabels,
      labelsOnOffer,
      rowsBeforeLabels,
    };
  }

  addClasses(classes: number): void {
    const { state } = this;
    state.scores = resizeScores(state.scores, state.classes, classes);
    state.classes = classes;
  }

  private unlink(slot: number): void {
    const { state } = this;
    const [older, newer] = [state.older[slot], state.newer[slot]];
    if (older === NONE) state.oldest = newer;
    else state.newer[older] = newer;
    if (newer === NONE) state.newest = older;
    else state.older[newer] = older;
    this.slots.delete(state.ids[slot]);
    state.ids[slot] = '';
  }

  private giveUp(slot: number): void {
    this.unlink(slot);
    this.state.freeSlots.push(slot);
    this.state.givenUp++;
  }
}
