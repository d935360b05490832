/**
 * Release 0.1.0 counted scores for the AUCs in coarse bins of the margin between two classes' scores. They reach from
 * 2^-26 to 2^30 away from -1, 0 or 1, with 256 to the octave.
 */
import { type Histogram, scoreHistogram } from '../../kernels/scoring/index.js';

const HALF_UNIT = 25 * 256 + 1;
const SIDE = 2 * HALF_UNIT + 56 * 256;
/** A coarse key is its bin shifted by this many bits, plus 1 for a row of the positive class. */
export const COARSE_SHIFT = 12;

/** The middle of a bin that lies so many bins from -1, 0 or 1. */
function distanceOf(bins: number): number {
  return 2 ** ((bins >> 8) - 26) * (1 + ((bins & 255) + 0.5) / 256) - 2 ** -26;
}

function marginOf(bin: number): number {
  if (bin < SIDE) return -marginOf(2 * SIDE - 1 - bin);
  const bins = bin - SIDE;
  if (bins < HALF_UNIT) return distanceOf(bins);
  return bins < 2 * HALF_UNIT ? 1 - distanceOf(2 * HALF_UNIT - 1 - bins) : 1 + distanceOf(bins - 2 * HALF_UNIT);
}

/** Moves the rows of each coarse bin into today's bin of its middle. */
export function fromCoarseBins({ keys, counts }: Histogram, exact: boolean): Histogram {
  const moved = new Map<number, number>();
  keys.forEach((coarse, at) => {
    const half = marginOf(coarse >> COARSE_SHIFT) / 2;
    const row = [Float32Array.of(-half, half), Int16Array.of(coarse & 1)] as const;
    const [key] = scoreHistogram(...row, { classes: 2, positive: 1 }, exact).keys;
    moved.set(key, (moved.get(key) ?? 0) + counts[at]);
  });
  const ascending = Uint32Array.from(moved.keys()).sort();
  return { keys: ascending, counts: Float64Array.from(ascending, (key) => moved.get(key) as number) };
}
