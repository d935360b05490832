import type { EncodedRows } from '../../../../kernels/linear/encoded-rows.js';

const BINS = 10;
/** The bins cover this many deviations to either side of the mean. */
const REACH = 2.5;
/** Enough to place a bin's share within about a point. */
const MOST_ROWS_PER_HALF = 1024;

/**
 * Equation 12: the total variation distance between the two halves of the rows, averaged over features.
 * Two samples of one distribution are some distance apart too, so one and a half times that much is taken off.
 */
export function driftRate(rows: EncodedRows, count: number): number {
  const half = count >> 1;
  if (half === 0) return 0;
  const step = Math.ceil(half / MOST_ROWS_PER_HALF);
  const counted = Math.ceil(half / step);
  const early = rows.histograms(0, half, step, BINS, REACH);
  const late = rows.histograms(count - half, half, step, BINS, REACH);
  let distance = 0;
  let noise = 0;
  for (let bin = 0; bin < early.length; bin++) {
    const share = (early[bin] + late[bin]) / (2 * counted);
    distance += Math.abs(early[bin] - late[bin]) / counted;
    noise += Math.sqrt((4 * share * (1 - share)) / (Math.PI * counted));
  }
  return Math.max(0, distance - 1.5 * noise) / 2 / (rows.encoding.numeric + rows.encoding.nominal);
}

/** exp(-rate), stretched so that the largest possible rate gives `floor`. */
export function forgettingFactor(rate: number, floor: number): number {
  return 1 - ((1 - floor) * Math.expm1(-rate)) / Math.expm1(-1);
}
