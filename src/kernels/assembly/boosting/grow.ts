import {
  Candidate,
  candidateAt,
  countRows,
  packBins,
  packedBytes,
  setHistogramMemory,
  subtractVectors,
  TABLE_BYTES,
} from './histogram';
import { copyFlagged, prepareShuffles } from './lists';
import { statisticBytes } from './loss';
import { uniform } from './random';
import { Leaf, searchLeaf, setSearch } from './search';
import { mostLeaves, Split, splitAt } from './tree';

/** Below this, a gain is rounding error or not worth a leaf. */
const SMALLEST_GAIN: f32 = 0.01;
/** A sample is thin if it has less than one row in so many. */
const THIN_SAMPLE: usize = 4;

let bins: usize = 0;
let stride: usize = 0;
let columns: usize = 0;
let columnCount: usize = 0;
let statistics: usize = 0;
/** Room for the bins of a thin sample. */
let sampleBins: usize = 0;
let flags: usize = 0;
let spareRows: usize = 0;
let candidates: usize = 0;
let candidateCount: usize = 0;
let leaves: usize = 0;
let histograms: usize = 0;
let histogramBytes: usize = 0;

/** The tree that is growing, and its number of leaves. */
let tree: usize = 0;
let leafTotal: usize = 0;
/** The leaf whose histogram is to be counted, and the other side of its split, which is 0 for the root. */
let pending = changetype<Leaf>(0);
let sibling = changetype<Leaf>(0);

/**
 * Names the data for the trees to come, and returns how many bytes of `workspace` growing them needs.
 * `columnTable` holds two bytes for each column: its number of bins, and 1 if it is nominal.
 */
export function setGrowth(
  binMatrix: usize,
  columnStride: usize,
  columnTable: usize,
  count: usize,
  rowStatistics: usize,
  l2: f32,
  fewestRows: f32,
  workspace: usize,
): usize {
  bins = binMatrix;
  stride = columnStride;
  columns = columnTable;
  columnCount = count;
  prepareShuffles();
  const table = workspace;
  const packedBins = table + TABLE_BYTES;
  const searchScratch = packedBins + packedBytes(count, stride);
  setHistogramMemory(rowStatistics, stride, table, packedBins);
  setSearch(l2, fewestRows, searchScratch);
  statistics = rowStatistics;
  sampleBins = searchScratch + 2 * statisticBytes();
  flags = sampleBins + (count * stride) / THIN_SAMPLE;
  spareRows = flags + stride;
  candidates = spareRows + stride * 4 + 16;
  leaves = candidates + count * offsetof<Candidate>();
  histograms = leaves + mostLeaves * offsetof<Leaf>();
  let allBins: usize = 256;
  for (let column: usize = 0; column < count; column++) allBins += load<u8>(columns + column * 2);
  return histograms + mostLeaves * allBins * statisticBytes() - workspace;
}

function leafAt(index: usize): Leaf {
  return changetype<Leaf>(leaves + index * offsetof<Leaf>());
}

function addCandidate(index: usize, column: usize): void {
  const candidate = candidateAt(candidates, index);
  candidate.column = column;
  candidate.values = bins + column * stride;
  candidate.offset = histogramBytes;
  candidate.bins = load<u8>(columns + column * 2);
  candidate.nominal = load<u8>(columns + column * 2, 1);
}

/** Draws `count` of the columns at random. */
function drawCandidates(count: usize): void {
  candidateCount = 0;
  histogramBytes = 0;
  for (let column: usize = 0; column < columnCount; column++) {
    if (uniform() * f32(columnCount - column) >= f32(count - candidateCount)) continue;
    addCandidate(candidateCount, column);
    histogramBytes += candidateAt(candidates, candidateCount++).bins * statisticBytes();
  }
}

/** Gives `moved` the rows that the leaf's split moves. Both lists stay ascending, and nothing branches. */
function partition(leaf: Leaf, moved: Leaf): void {
  const values = candidateAt(candidates, leaf.candidate).values;
  const low = leaf.low;
  const span = leaf.high - low;
  const first = leaf.first;
  const end = leaf.end;
  const count = (end - first) / 4;
  const moves = flags;
  let at: usize = 0;
  for (; at + 4 <= count; at += 4) {
    const four = first + at * 4;
    store<u8>(moves + at, load<u8>(values + load<u32>(four)));
    store<u8>(moves + at, load<u8>(values + load<u32>(four, 4)), 1);
    store<u8>(moves + at, load<u8>(values + load<u32>(four, 8)), 2);
    store<u8>(moves + at, load<u8>(values + load<u32>(four, 12)), 3);
  }
  for (; at < count; at++) store<u8>(moves + at, load<u8>(values + load<u32>(first + at * 4)));
  for (let sixteen = moves; sixteen < moves + count; sixteen += 16) {
    const inside = i8x16.le_u(i8x16.sub(v128.load(sixteen), i8x16.splat(i8(low))), i8x16.splat(i8(span)));
    v128.store(sixteen, i8x16.abs(inside));
  }
  const movedEnd = copyFlagged(first, count, moves, 1, spareRows);
  const stayedEnd = copyFlagged(first, count, moves, 0, first);
  memory.copy(stayedEnd, spareRows, movedEnd - spareRows);
  moved.first = stayedEnd;
  moved.end = end;
  leaf.end = stayedEnd;
}

function recordSplit(from: usize, index: usize): void {
  const leaf = leafAt(from);
  const split = splitAt(tree, index);
  split.column = candidateAt(candidates, leaf.candidate).column;
  split.from = u8(from);
  split.low = u8(leaf.low);
  split.span = u8(leaf.high - leaf.low);
  store<u8>(leaf.link, index);
  leaf.link = changetype<usize>(split) + offsetof<Split>('afterStay');
  leafAt(index).link = changetype<usize>(split) + offsetof<Split>('afterMove');
}

/** Only the smaller side's histogram will be counted; the other is what is left of the parent's. */
function divide(leaf: Leaf, moved: Leaf, slot: usize): void {
  partition(leaf, moved);
  const movedFewer = moved.end - moved.first < leaf.end - leaf.first;
  pending = movedFewer ? moved : leaf;
  sibling = movedFewer ? leaf : moved;
  sibling.histogram = leaf.histogram;
  pending.histogram = histograms + slot * histogramBytes;
}

/** Moves the sampled rows together, so that the others cost no time and no cache. The tree gets the same bits. */
function closeUpSample(sample: usize, rows: usize): void {
  for (let index: usize = 0; index < candidateCount; index++) {
    const candidate = candidateAt(candidates, index);
    const values = candidate.values;
    const target = sampleBins + index * rows;
    for (let at: usize = 0; at < rows; at++) store<u8>(target + at, load<u8>(values + load<u32>(sample + at * 4)));
    candidate.values = target;
  }
  const bytes = statisticBytes();
  for (let at: usize = 0; at < rows; at++) {
    const source = statistics + usize(load<u32>(sample + at * 4)) * bytes;
    for (let lane: usize = 0; lane < bytes; lane += 16)
      v128.store(statistics + at * bytes + lane, v128.load(source + lane));
    store<u32>(sample + at * 4, at);
  }
}

function startTree(target: usize, sample: usize, rows: usize): void {
  const isThin = THIN_SAMPLE * rows < stride;
  if (isThin) closeUpSample(sample, rows);
  packBins(candidates, candidateCount, isThin ? rows : stride);
  tree = target;
  leafTotal = 1;
  sibling = changetype<Leaf>(0);
  pending = leafAt(0);
  pending.first = sample;
  pending.end = sample + rows * 4;
  pending.link = tree + offsetof<Split>('afterStay');
  pending.histogram = histograms;
}

/** Makes the best split of any leaf. Returns whether there is another histogram to count. */
function advanceTree(): bool {
  searchLeaf(pending, candidates, candidateCount);
  if (leafTotal > 1) {
    subtractVectors(sibling.histogram, pending.histogram, histogramBytes);
    searchLeaf(sibling, candidates, candidateCount);
  }
  let best: usize = 0;
  for (let index: usize = 1; index < leafTotal; index++) if (leafAt(index).gain > leafAt(best).gain) best = index;
  const splits = leafAt(best).gain > SMALLEST_GAIN;
  if (splits) recordSplit(best, leafTotal++);
  splitAt(tree, 0).column = leafTotal;
  if (!splits || leafTotal === mostLeaves) return false;
  divide(leafAt(best), leafAt(leafTotal - 1), leafTotal - 1);
  return true;
}

/** Grows a tree's splits in zeroed memory, best first, on the sampled rows and `drawn` random columns. */
export function growTree(target: usize, sample: usize, rows: usize, drawn: usize): void {
  drawCandidates(drawn);
  startTree(target, sample, rows);
  do countRows(pending.histogram, candidates, candidateCount, pending.first, pending.end);
  while (advanceTree());
}
