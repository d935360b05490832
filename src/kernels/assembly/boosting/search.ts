import { Candidate, candidateAt } from './histogram';
import { statisticBytes } from './loss';
import { sumLanes } from './softmax';
import { addVectors } from './tree';

/** A leaf of the tree that is growing, with the best split found for it. */
export class Leaf {
  /** The stretch of the sample that lists its rows. */
  first: usize;
  end: usize;
  histogram: usize;
  /** The field of an earlier split that leads here. */
  link: usize;
  gain: f32;
  candidate: usize;
  low: usize;
  high: usize;
}

/** The estimate of a score is far nearer to it than this fraction. */
const NEARLY: f32 = 0.9999;
/** The last vector of some statistics has two residuals, the curvature and the rows. */
const RESIDUAL_LANES = memory.data<i32>([-1, -1, 0, 0], 16);
const FILLED_BINS = memory.data(256);

let l2: f32 = 1;
let fewestRows: f32 = 1;
/** The statistics of the whole leaf, and of the bins that would move. */
let total: usize = 0;
let moving: usize = 0;

/** `scratch` has room for the statistics of two bins. */
export function setSearch(penalty: f32, rows: f32, scratch: usize): void {
  l2 = penalty;
  fewestRows = rows;
  total = scratch;
  moving = scratch + statisticBytes();
}

/** Squared residuals over curvature, summed over both sides of a split: twice the fall in loss. */
function splitScore(part: usize, bytes: usize): f32 {
  const moved = v128.load(part + bytes - 16);
  const stayed = f32x4.sub(v128.load(total + bytes - 16), moved);
  const movedScale = f32x4.splat(1 / (f32x4.extract_lane(moved, 2) + l2));
  const stayedScale = f32x4.splat(1 / (abs<f32>(f32x4.extract_lane(stayed, 2)) + l2));
  let movedSquares = v128.and(f32x4.mul(moved, moved), v128.load(RESIDUAL_LANES));
  let stayedSquares = v128.and(f32x4.mul(stayed, stayed), v128.load(RESIDUAL_LANES));
  for (let at: usize = 0; at < bytes - 16; at += 16) {
    const own = v128.load(part + at);
    const rest = f32x4.sub(v128.load(total + at), own);
    movedSquares = f32x4.add(movedSquares, f32x4.mul(own, own));
    stayedSquares = f32x4.add(stayedSquares, f32x4.mul(rest, rest));
  }
  const both = f32x4.add(f32x4.mul(movedSquares, movedScale), f32x4.mul(stayedSquares, stayedScale));
  return f32x4.extract_lane(inline.always(sumLanes(both)), 0);
}

function choose(leaf: Leaf, gain: f32, candidate: usize, low: usize, high: usize): void {
  leaf.gain = gain;
  leaf.candidate = candidate;
  leaf.low = low;
  leaf.high = high;
}

/** Tries moving each bin on its own. */
function searchCategories(leaf: Leaf, index: usize, histogram: usize, bins: usize): void {
  const bytes = statisticBytes();
  const mostRows = load<f32>(total + bytes - 4) - fewestRows;
  for (let bin: usize = 0; bin < bins; bin++) {
    const rows = load<f32>(histogram + (bin + 1) * bytes - 4);
    if (rows < fewestRows || rows > mostRows) continue;
    const gain = splitScore(histogram + bin * bytes, bytes);
    if (gain > leaf.gain) choose(leaf, gain, index, bin, bin);
  }
}

/** Lists the bins from `low` on that have rows, but for the last bin. Returns the end of the list. */
function listFilledBins(histogram: usize, low: usize, bins: usize, bytes: usize): usize {
  let end = FILLED_BINS;
  for (let bin = low, rows = histogram + (low + 1) * bytes - 4; bin < bins - 1; bin++, rows += bytes) {
    store<u8>(end, bin);
    end += usize(load<f32>(rows) !== 0);
  }
  return end;
}

/**
 * Tries moving the bins from `low` up to each threshold. It estimates each score without a division, and works out only
 * those that may be the best so far.
 */
function searchThresholds(leaf: Leaf, index: usize, histogram: usize, low: usize, bins: usize): void {
  const bytes = statisticBytes();
  const last = bytes - 16;
  const sums = moving;
  const totals = total;
  const lastTotal = v128.load(totals + last);
  const mostRows = f32x4.extract_lane(lastTotal, 3) - fewestRows;
  const penalty = f32x4.splat(l2);
  const residualLanes = v128.load(RESIDUAL_LANES);
  let moved = f32x4.splat(0);
  let bar = leaf.gain * NEARLY;
  for (let at: usize = 0; at < last; at += 16) v128.store(sums + at, moved);
  for (
    let entry = FILLED_BINS, end = inline.always(listFilledBins(histogram, low, bins, bytes));
    entry < end;
    entry++
  ) {
    const bin = usize(load<u8>(entry));
    const cells = histogram + bin * bytes;
    moved = f32x4.add(moved, v128.load(cells + last));
    const stayed = f32x4.sub(lastTotal, moved);
    let movedSquares = v128.and(f32x4.mul(moved, moved), residualLanes);
    let stayedSquares = v128.and(f32x4.mul(stayed, stayed), residualLanes);
    for (let at: usize = 0; at < last; at += 16) {
      const own = f32x4.add(v128.load(sums + at), v128.load(cells + at));
      const rest = f32x4.sub(v128.load(totals + at), own);
      v128.store(sums + at, own);
      movedSquares = f32x4.add(movedSquares, f32x4.mul(own, own));
      stayedSquares = f32x4.add(stayedSquares, f32x4.mul(rest, rest));
    }
    const movedCurvature = f32x4.add(v128.shuffle<f32>(moved, moved, 2, 2, 2, 2), penalty);
    const stayedCurvature = f32x4.add(f32x4.abs(v128.shuffle<f32>(stayed, stayed, 2, 2, 2, 2)), penalty);
    const scaled = f32x4.add(f32x4.mul(movedSquares, stayedCurvature), f32x4.mul(stayedSquares, movedCurvature));
    const curvatures = f32x4.extract_lane(f32x4.mul(movedCurvature, stayedCurvature), 0);
    if (f32x4.extract_lane(inline.always(sumLanes(scaled)), 0) < bar * curvatures) continue;
    const rows = f32x4.extract_lane(moved, 3);
    if (rows > mostRows) return;
    if (rows < fewestRows) continue;
    v128.store(sums + last, moved);
    const gain = inline.always(splitScore(sums, bytes));
    if (gain > leaf.gain) choose(leaf, gain, index, low, bin);
    bar = leaf.gain * NEARLY;
  }
}

/** `searchThresholds` for a single output, in registers and without dividing. */
function searchSingleOutput(leaf: Leaf, index: usize, histogram: usize, low: usize, bins: usize): void {
  const penalty = l2;
  const fewest = fewestRows;
  const allResiduals = load<f32>(total);
  const allCurvature = load<f32>(total, 8) + 2 * penalty;
  const mostRows = load<f32>(total, 12) - fewest;
  let residuals: f32 = 0;
  let curvature = penalty;
  let rows: f32 = 0;
  let best = leaf.gain;
  for (let bin = low; bin < bins - 1; bin++) {
    residuals += load<f32>(histogram + bin * 16);
    curvature += load<f32>(histogram + bin * 16, 8);
    rows += load<f32>(histogram + bin * 16, 12);
    const restResiduals = allResiduals - residuals;
    const restCurvature = allCurvature - curvature;
    const scaledGain = residuals * residuals * restCurvature + restResiduals * restResiduals * curvature;
    if (scaledGain > best * (curvature * restCurvature) && rows >= fewest && rows <= mostRows) {
      best = scaledGain / (curvature * restCurvature);
      choose(leaf, best, index, low, bin);
    }
  }
}

function searchColumn(leaf: Leaf, index: usize, candidate: Candidate): void {
  const bytes = statisticBytes();
  const histogram = leaf.histogram + candidate.offset;
  if (candidate.nominal) {
    searchCategories(leaf, index, histogram, candidate.bins);
    return;
  }
  // Missing values, in bin 0, go with the low values or with the high ones.
  const hasMissing = load<f32>(histogram + bytes - 4) > 0;
  for (let low = usize(!hasMissing); low < 2; low++) {
    if (bytes === 16) searchSingleOutput(leaf, index, histogram, low, candidate.bins);
    else searchThresholds(leaf, index, histogram, low, candidate.bins);
  }
}

/** Finds the leaf's best split. Its gain is 0 if there is none. */
export function searchLeaf(leaf: Leaf, candidates: usize, count: usize): void {
  const bytes = statisticBytes();
  leaf.gain = 0;
  if (f32((leaf.end - leaf.first) / 4) < 2 * fewestRows) return;
  memory.fill(total, 0, 2 * bytes);
  for (let bin: usize = 0; bin < candidateAt(candidates, 0).bins; bin++) {
    addVectors(total, leaf.histogram + bin * bytes, bytes);
  }
  const unsplit = splitScore(moving, bytes);
  leaf.gain = unsplit;
  for (let index: usize = 0; index < count; index++) searchColumn(leaf, index, candidateAt(candidates, index));
  leaf.gain -= unsplit;
}
