import { type InputStatistics, QUARTERS, type Segment } from '../../../../kernels/wescatternet/quarter-sums.js';
import { addInto, sum } from '../../../support/arrays.js';
import type { Detector } from '../../parts/detectors/detector.js';
import { twoSampleBound } from '../../parts/hoeffding-bound.js';

/** A stream that brings no labels keeps only this many segments. */
const MOST_SEGMENTS = 256;

export interface InputDriftState {
  /** The segments since the last test, and the ranges of all rows so far. */
  untested?: InputStatistics;
}

export interface BatchInputs {
  /** One for each partition. */
  parts: readonly InputStatistics[];
  /** False while small batches are still gathering labels. The test then waits. */
  isReview: boolean;
}

function join(segments: readonly Segment[]): Segment {
  if (segments.length === 1) return segments[0];
  const sums = new Float64Array(segments[0].sums.length);
  for (const segment of segments) addInto(sums, segment.sums);
  return { rows: sum(segments.map(({ rows }) => rows)), sums };
}

/** Adds one batch, given as its partitions' statistics, to those of the rows that have not been tested yet. */
function addBatch(untested: InputStatistics | undefined, parts: readonly InputStatistics[]): InputStatistics {
  const ranges = (untested ?? parts[0]).ranges.slice();
  const stride = ranges.length / 2;
  for (const part of parts) {
    for (let at = 0; at < stride; at++) {
      ranges[at] = Math.min(ranges[at], part.ranges[at]);
      ranges[stride + at] = Math.max(ranges[stride + at], part.ranges[stride + at]);
    }
  }
  const quarters = parts[0].segments.map((_, quarter) => join(parts.map((part) => part.segments[quarter])));
  return { ranges, segments: [...(untested?.segments ?? []), ...quarters].slice(-MOST_SEGMENTS) };
}

/**
 * Equation 8: whether some input's mean differs, in either direction, across a cut at 25, 50 or 75%.
 * `delta` is shared out over all these comparisons, so more features do not bring more false alarms.
 * Inputs after the first `numeric` are constant or one-hot, with range 1.
 */
function meansDiffer({ segments, ranges }: InputStatistics, numeric: number, delta: number): boolean {
  const whole = join(segments);
  const inputs = whole.sums.length;
  const level = delta / (2 * (QUARTERS - 1) * (inputs - 1));
  const perQuarter = segments.length / QUARTERS;
  for (let quarter = 1; quarter < QUARTERS; quarter++) {
    const early = join(segments.slice(0, quarter * perQuarter));
    const lateRows = whole.rows - early.rows;
    const bound = twoSampleBound(1, early.rows, lateRows, level);
    for (let input = 0; input < inputs; input++) {
      const range = input < numeric ? ranges[ranges.length / 2 + input] - ranges[input] : 1;
      const gap = early.sums[input] / early.rows - (whole.sums[input] - early.sums[input]) / lateRows;
      if (range > 0 && Math.abs(gap) > range * bound) return true;
    }
  }
  return false;
}

/** WeScatterNet's drift detector. It watches inputs and not errors, and after an alarm it goes on with its state. */
export function inputDrift(numeric: number, delta: number): Detector<InputDriftState, BatchInputs> {
  return {
    start: () => ({}),
    update(state, { parts, isReview }) {
      const untested = addBatch(state.untested, parts);
      state.untested = isReview ? { ranges: untested.ranges, segments: [] } : untested;
      return isReview && meansDiffer(untested, numeric, delta) ? 'drift' : 'stable';
    },
  };
}
