import { concatenate, mean } from '../../../support/arrays.js';
import type { Detector, Verdict } from '../../parts/detectors/detector.js';
import { hoeffdingBound, twoSampleBound } from '../../parts/hoeffding-bound.js';
import type { ChunkOptions } from '../options.js';

type SignificanceLevels = Pick<ChunkOptions, 'driftLevel' | 'warningLevel'>;

/** The significance level with which the authors' detector places its cut. */
const CUT_LEVEL = 0.001;

/** What a detector watches in one chunk: the inputs, or the model's 0/1 error. */
export interface Signal {
  kind: 'inputs' | 'errors';
  /** Rows x columns. */
  values: Float32Array;
  columns: number;
}

/** The sums and ranges of a signal up to each row, so that any cut can be tested without another pass. */
class PrefixSums {
  readonly rows: number;
  /** At n, the range of the first n rows, averaged over the columns. */
  readonly ranges: Float64Array;
  private readonly sums: Float64Array;

  constructor(
    values: Float32Array,
    private readonly columns: number,
  ) {
    this.rows = values.length / columns;
    const ranges = new Float64Array(this.rows + 1);
    const sums = new Float64Array(values.length + columns);
    const [lows, highs] = [values.slice(0, columns), values.slice(0, columns)];
    let range = 0;
    for (let row = 0, at = 0; row < this.rows; row++) {
      for (let column = 0; column < columns; column++, at++) {
        const value = values[at];
        sums[at + columns] = sums[at] + value;
        if (value >= lows[column] && value <= highs[column]) continue;
        range += Math.max(lows[column] - value, value - highs[column]);
        (value < lows[column] ? lows : highs)[column] = value;
      }
      ranges[row + 1] = range / columns;
    }
    this.ranges = ranges;
    this.sums = sums;
  }

  /** Per column, over the rows from `from` up to `to`. */
  means(from: number, to: number): Float64Array {
    const { sums, columns } = this;
    return sums
      .slice(to * columns, (to + 1) * columns)
      .map((total, at) => (total - sums[from * columns + at]) / (to - from));
  }

  /** Per column, the mean from `cut` to the end less the mean from `from` up to `cut`. */
  shifts(from: number, cut: number): Float64Array {
    const before = this.means(from, cut);
    return this.means(cut, this.rows).map((after, at) => after - before[at]);
  }
}

function verdictOf(exceeds: (level: number) => boolean, { driftLevel, warningLevel }: SignificanceLevels): Verdict {
  if (exceeds(driftLevel)) return 'drift';
  return exceeds(warningLevel) ? 'warning' : 'stable';
}

/**
 * Hoeffding's two-sample test on the chunk cut at each quarter, and on the previous chunk against this one.
 * Shifts and ranges are averaged over the columns. Of errors, only a rise counts.
 */
export function testQuarters(
  { kind, values, columns }: Signal,
  previous: Float32Array,
  levels: SignificanceLevels,
): Verdict {
  const prefixes = new PrefixSums(concatenate([previous, values]), columns);
  const { rows, ranges } = prefixes;
  const start = previous.length / columns;
  const quarters = [1, 2, 3].map((quarter) => [start, start + Math.floor((quarter * (rows - start)) / 4)]);
  const splits = [[0, start], ...quarters].filter(([from, cut]) => cut > from);
  const gaps = splits
    .map(([from, cut]) => prefixes.shifts(from, cut))
    .map((shifts) => mean(kind === 'errors' ? shifts : shifts.map(Math.abs)));
  return verdictOf(
    (level) => splits.some(([from, cut], at) => gaps[at] > twoSampleBound(ranges[rows], cut - from, rows - cut, level)),
    levels,
  );
}

/** The authors' test: one cut, at the first row where the early part's upper bound reaches the whole chunk's. */
export function testFirstCut({ kind, values, columns }: Signal, levels: SignificanceLevels): Verdict {
  const prefixes = new PrefixSums(values, columns);
  const { rows, ranges } = prefixes;
  const bound = (size: number, level: number): number => hoeffdingBound(1, size, level);
  const whole = mean(prefixes.means(0, rows));
  for (let cut = 2; cut < rows; cut++) {
    const slack = bound(cut, CUT_LEVEL) * (kind === 'inputs' ? Math.sqrt(1 - cut / rows) : 1);
    if (mean(prefixes.means(0, cut)) + ranges[cut] * slack < whole + ranges[rows] * slack) continue;
    const gap = mean(prefixes.shifts(0, cut).map(Math.abs));
    const range =
      kind === 'inputs' ? new PrefixSums(values.subarray(cut * columns), columns).ranges[rows - cut] : ranges[rows];
    return verdictOf((level) => gap > range * bound(cut, level), levels);
  }
  return 'stable';
}

export interface ChunkDetectorState {
  /** The signal of the last chunk. */
  previous: Float32Array;
}

/** The detector of the systems that learn chunk by chunk. Its input is the signal of a whole chunk. */
export function chunkDetector(
  options: SignificanceLevels & Pick<ChunkOptions, 'detector'>,
): Detector<ChunkDetectorState, Signal> {
  return {
    start: () => ({ previous: new Float32Array(0) }),
    update(state, signal) {
      const { previous } = state;
      state.previous = signal.values;
      return options.detector === 'quarters' ? testQuarters(signal, previous, options) : testFirstCut(signal, options);
    },
  };
}
