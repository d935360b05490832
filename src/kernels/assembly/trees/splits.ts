// The information gain of the splits that a node's statistics offer. Weights are taken as fractions of a feature's total.
import {
  BEST_GAIN,
  BEST_POSITION,
  BEST_THRESHOLD,
  BRANCHES,
  BY_CATEGORY,
  CANDIDATE_BYTES,
  CELLS,
  CENTRE,
  CHILDREN,
  COUNTS,
  DENSITIES,
  DENSITY_BYTES,
  ENTRY_BYTES,
  ENTRY_CELLS,
  ENTRY_TABLE,
  FALLBACK,
  GAINS,
  HIGHEST,
  LOWEST,
  MOMENT_BYTES,
  MOMENT_WEIGHT,
  NUMERIC_FEATURES,
  SCALE,
  SECOND_GAIN,
  SEEN,
  SPAN,
  STATISTICS,
  TABLE_WEIGHT,
  TEST,
  THRESHOLD,
  WEIGHT,
  WEIGHT_AT_ATTEMPT,
} from '../../trees/fields';
import { laneSum, loadNarrow, logarithm, logOf, normalBelow } from './functions';
import { classBlock, classes, firstEntry, firstMoments, nodeBytes } from './shape';
import { entriesEnd } from './statistics';

/** A split needs two branches with more than this fraction of the weight. */
const SMALLEST_BRANCH: f32 = 0.01;
/** One category against the rest must beat a branch for each category by more than rounding can. */
const ROUNDING_ERROR: f32 = 1e-5;

// A candidate starts with a threshold for each of four features. These vectors follow.
const SIZE_BELOW = 16;
const SIZE_ABOVE = 32;
const CLASS_TERMS = 48;
const CLASS_BELOW = 64;

/** In bits: the entropy of the node's classes. */
let entropyBefore: f32 = 0;

function timesLog(x: v128): v128 {
  return f32x4.mul(x, inline.always(logarithm(x)));
}

/** The fraction of a class that lies at or below a threshold, for four features. */
function fractionUpTo(threshold: v128, moments: usize, densities: usize): v128 {
  const normal = inline.always(
    normalBelow(f32x4.mul(f32x4.sub(threshold, v128.load(densities, CENTRE)), v128.load(densities, SCALE))),
  );
  const within = v128.and(normal, f32x4.ge(threshold, v128.load(moments, LOWEST)));
  return v128.bitselect(f32x4.splat(1), within, f32x4.ge(threshold, v128.load(moments, HIGHEST)));
}

/** The entropy that two-way splits leave, in nats, or infinity where a branch is too small. */
function entropyLeft(firstSize: v128, secondSize: v128, classTerms: v128): v128 {
  const entropy = f32x4.sub(
    f32x4.add(inline.always(timesLog(firstSize)), inline.always(timesLog(secondSize))),
    classTerms,
  );
  const isLarge = f32x4.gt(f32x4.pmin(firstSize, secondSize), f32x4.splat(SMALLEST_BRANCH));
  return v128.bitselect(entropy, f32x4.splat(Infinity), isLarge);
}

function offer(found: usize, position: usize, entropy: f32, threshold: f32): void {
  const gain = entropyBefore - entropy * f32(Math.LOG2E);
  store<f32>(found + position * 4, gain, GAINS);
  if (gain > load<f32>(found, BEST_GAIN)) {
    store<f32>(found, load<f32>(found, BEST_GAIN), SECOND_GAIN);
    store<f32>(found, gain, BEST_GAIN);
    store<usize>(found, position, BEST_POSITION);
    store<f32>(found, threshold, BEST_THRESHOLD);
  } else if (gain > load<f32>(found, SECOND_GAIN)) store<f32>(found, gain, SECOND_GAIN);
}

/** Divides one class at each candidate. It has two loops, as the processor overlaps short chains of steps better. */
function addClass(weight: v128, moments: usize, densities: usize, candidates: usize, end: usize): void {
  for (let at = candidates; at < end; at += CANDIDATE_BYTES) {
    v128.store(at, f32x4.mul(weight, inline.always(fractionUpTo(v128.load(at), moments, densities))), CLASS_BELOW);
  }
  for (let at = candidates; at < end; at += CANDIDATE_BYTES) {
    const below = v128.load(at, CLASS_BELOW);
    const above = f32x4.sub(weight, below);
    const terms = f32x4.add(inline.always(timesLog(below)), inline.always(timesLog(above)));
    v128.store(at, f32x4.add(v128.load(at, SIZE_BELOW), below), SIZE_BELOW);
    v128.store(at, f32x4.add(v128.load(at, SIZE_ABOVE), above), SIZE_ABOVE);
    v128.store(at, f32x4.add(v128.load(at, CLASS_TERMS), terms), CLASS_TERMS);
  }
}

/** Tries `points` evenly spaced thresholds on four features. `blocks` to `end` lists the classes seen. */
function searchNumeric(vector: usize, features: usize, points: i32, blocks: usize, end: usize, found: usize): void {
  const momentOffset = firstMoments + vector * MOMENT_BYTES;
  const densityOffset = vector * DENSITY_BYTES + DENSITIES;
  let lowest = f32x4.splat(Infinity);
  let highest = f32x4.splat(-Infinity);
  let total = f32x4.splat(0);
  for (let at = blocks; at < end; at += 32) {
    const moments = load<usize>(at) + momentOffset;
    lowest = f32x4.pmin(lowest, v128.load(moments, LOWEST));
    highest = f32x4.pmax(highest, v128.load(moments, HIGHEST));
    v128.store(at, loadNarrow(moments + MOMENT_WEIGHT), 16);
    total = f32x4.add(total, v128.load(at, 16));
  }
  for (let at = blocks; at < end; at += 32) v128.store(at, f32x4.div(v128.load(at, 16), total), 16);

  let least = f32x4.splat(Infinity);
  let best = f32x4.splat(0);
  if (v128.any_true(f32x4.lt(lowest, highest))) {
    const candidates = end + 32;
    const candidatesEnd = candidates + usize(points) * CANDIDATE_BYTES;
    for (let point = 1, at = candidates; point <= points; point++, at += CANDIDATE_BYTES) {
      const part = f32(point) / f32(points + 1);
      v128.store(at, f32x4.add(f32x4.mul(lowest, f32x4.splat(1 - part)), f32x4.mul(highest, f32x4.splat(part))));
      v128.store(at, f32x4.splat(0), SIZE_BELOW);
      v128.store(at, f32x4.splat(0), SIZE_ABOVE);
      v128.store(at, f32x4.splat(0), CLASS_TERMS);
    }
    for (let at = blocks; at < end; at += 32) {
      const block = load<usize>(at);
      addClass(v128.load(at, 16), block + momentOffset, block + densityOffset, candidates, candidatesEnd);
    }
    for (let at = candidates; at < candidatesEnd; at += CANDIDATE_BYTES) {
      const entropy = inline.always(
        entropyLeft(v128.load(at, SIZE_BELOW), v128.load(at, SIZE_ABOVE), v128.load(at, CLASS_TERMS)),
      );
      best = v128.bitselect(v128.load(at), best, f32x4.lt(entropy, least));
      least = f32x4.pmin(least, entropy);
    }
  }
  v128.store(end, least);
  v128.store(end, best, 16);
  for (let position = vector * 4, at = end; position < features && at < end + 16; position++, at += 4) {
    offer(found, position, load<f32>(at), load<f32>(at, 16));
  }
}

/** Tries each category against the rest, and a branch for each category if there may be that many. */
function searchNominal(
  entry: usize,
  position: usize,
  mostBranches: f64,
  blocks: usize,
  end: usize,
  found: usize,
): void {
  const offset = load<usize>(entry, ENTRY_TABLE);
  let total: f64 = 0;
  let span: usize = 0;
  for (let at = blocks; at < end; at += 32) {
    total += load<f64>(load<usize>(at) + offset, TABLE_WEIGHT);
    span = max(span, load<usize>(load<usize>(at) + offset, SPAN));
  }
  const scale = f32x4.splat(f32(1 / total));
  let multiway = f32x4.splat(0);
  let largeBranches = 0;
  let least: f32 = Infinity;
  let best: f32 = 0;
  for (let first: usize = 0; first < span; first += 4) {
    let size = f32x4.splat(0);
    let restSize = size;
    let terms = size;
    let restTerms = size;
    for (let at = blocks; at < end; at += 32) {
      const table = load<usize>(at) + offset;
      const own = f32x4.mul(loadNarrow(table + CELLS + first * 8), scale);
      const rest = f32x4.abs(f32x4.sub(f32x4.mul(f32x4.splat(f32(load<f64>(table, TABLE_WEIGHT))), scale), own));
      size = f32x4.add(size, own);
      restSize = f32x4.add(restSize, rest);
      terms = f32x4.add(terms, inline.always(timesLog(own)));
      restTerms = f32x4.add(restTerms, inline.always(timesLog(rest)));
    }
    multiway = f32x4.add(multiway, f32x4.sub(inline.always(timesLog(size)), terms));
    largeBranches += popcnt(i32x4.bitmask(f32x4.gt(size, f32x4.splat(SMALLEST_BRANCH))));
    v128.store(end, inline.always(entropyLeft(size, restSize, f32x4.add(terms, restTerms))));
    for (let lane: usize = 0; lane < 4; lane++) {
      if (load<f32>(end + lane * 4) >= least) continue;
      least = load<f32>(end + lane * 4);
      best = f32(first + lane);
    }
  }
  const mayBranch = largeBranches >= 2 && f64(load<i32>(entry, ENTRY_CELLS)) <= mostBranches;
  if (mayBranch && laneSum(multiway) <= least + ROUNDING_ERROR) offer(found, position, laneSum(multiway), -1);
  else offer(found, position, least, best);
}

/**
 * Writes each feature's best gain to `found`, and the best of all. Returns one more than the node's highest class, or 0
 * if it has under two classes, in which case nothing is written. `scratch` has 32 bytes for each class, 32 more,
 * and CANDIDATE_BYTES for each point.
 */
export function searchSplits(node: usize, points: i32, mostBranches: f64, found: usize, scratch: usize): usize {
  const statistics = load<usize>(node, STATISTICS);
  let end = scratch;
  let present = 0;
  let classSpan: usize = 0;
  let entropy: f32 = 0;
  for (let label: usize = 0; label < classes; label++) {
    const fraction = load<f64>(node + label * 8, COUNTS) / load<f64>(node, WEIGHT);
    if (!(fraction > 0)) continue;
    present++;
    classSpan = label + 1;
    entropy -= f32(fraction) * logOf(fraction);
    store<usize>(end, classBlock(statistics, label));
    if (load<i32>(classBlock(statistics, label), SEEN)) end += 32;
  }
  if (present < 2) return 0;
  entropyBefore = entropy * f32(Math.LOG2E);
  store<f32>(found, -Infinity, BEST_GAIN);
  store<f32>(found, -Infinity, SECOND_GAIN);
  let position = load<usize>(statistics, NUMERIC_FEATURES);
  for (let vector: usize = 0; vector * 4 < position; vector++)
    searchNumeric(vector, position, points, scratch, end, found);
  for (let entry = statistics + firstEntry; entry < entriesEnd(statistics); entry += ENTRY_BYTES) {
    searchNominal(entry, position++, mostBranches, scratch, end, found);
  }
  return classSpan;
}

function addCount(child: usize, label: usize, count: f64): void {
  store<f64>(child + label * 8, count, COUNTS);
  store<f64>(child, load<f64>(child, WEIGHT) + count, WEIGHT);
}

function divideNumeric(node: usize, block: usize, position: usize, label: usize, scratch: usize): void {
  const moments = block + firstMoments + (position >> 2) * MOMENT_BYTES;
  const densities = block + DENSITIES + (position >> 2) * DENSITY_BYTES;
  v128.store(scratch, inline.always(fractionUpTo(v128.load32_splat(node, THRESHOLD), moments, densities)));
  const weight = load<f64>(moments + (position & 3) * 8, MOMENT_WEIGHT);
  const below = weight * f64(load<f32>(scratch + (position & 3) * 4));
  addCount(load<usize>(node, CHILDREN), label, below);
  addCount(load<usize>(node, CHILDREN) + nodeBytes, label, weight - below);
}

function divideNominal(node: usize, table: usize, label: usize): void {
  const children = load<usize>(node, CHILDREN);
  if (load<i32>(node, TEST) === BY_CATEGORY) {
    for (let category: usize = 0; category < load<usize>(table, SPAN); category++) {
      addCount(children + category * nodeBytes, label, load<f64>(table + category * 8, CELLS));
    }
    return;
  }
  const own = load<f64>(table + usize(i32(load<f32>(node, THRESHOLD))) * 8, CELLS);
  addCount(children, label, own);
  addCount(children + nodeBytes, label, max(0, load<f64>(table, TABLE_WEIGHT) - own));
}

/** Gives the empty children of a new split the class counts that its statistics expect, and sets its FALLBACK. */
export function fillBranches(node: usize, position: usize, scratch: usize): void {
  const statistics = load<usize>(node, STATISTICS);
  const numeric = load<usize>(statistics, NUMERIC_FEATURES);
  for (let label: usize = 0; label < classes; label++) {
    const block = classBlock(statistics, label);
    if (!load<i32>(block, SEEN)) continue;
    if (position < numeric) divideNumeric(node, block, position, label, scratch);
    else
      divideNominal(
        node,
        block + load<usize>(statistics + firstEntry + (position - numeric) * ENTRY_BYTES, ENTRY_TABLE),
        label,
      );
  }
  let heaviest: f64 = -1;
  for (let branch: usize = 0; branch < load<usize>(node, BRANCHES); branch++) {
    const child = load<usize>(node, CHILDREN) + branch * nodeBytes;
    const weight = load<f64>(child, WEIGHT);
    store<f64>(child, weight, WEIGHT_AT_ATTEMPT);
    if (weight > heaviest) store<usize>(node, branch, FALLBACK);
    heaviest = max(heaviest, weight);
    // A branch that no row has taken predicts as its parent did. Its weight stays 0, which marks the counts as borrowed.
    if (weight === 0) memory.copy(child + COUNTS, node + COUNTS, classes * 8);
  }
}
