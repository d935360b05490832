import type { BinnedColumn } from '../../../../kernels/boosting/bins.js';
import { padded } from '../../../../kernels/memory/heap.js';
import { sortFloats } from '../../../../kernels/sorting/index.js';
import type { Schema } from '../../../schema.js';
import { gatherRows, indices } from '../../../support/arrays.js';

/** Edges come from at most this many rows, evenly spread, and from at most this many of their values. */
const VISITED_ROWS = 8192;
const SORTED_VALUES = 2048;
const VALUES_PER_BIN = 33;
/** A bin is one byte, and bin 0 is for missing values. */
const MOST_CATEGORIES = 254;

/** Scratch for one column at a time. */
const sample = new Float32Array(VISITED_ROWS);
/** It begins with a 0. */
const runEnds = new Int32Array(SORTED_VALUES + 1);

/** Writes to `runEnds` where each run of equal values ends in an ascending array, and returns their number. */
function findRuns(sorted: Float32Array): number {
  let runs = 0;
  for (let end = 1; end < sorted.length; end++) {
    runEnds[runs + 1] = end;
    runs += +(sorted[end - 1] !== sorted[end]);
  }
  runEnds[runs + 1] = sorted.length;
  return runs + 1;
}

/** Quantiles, in which no value counts for more than one bin: a column that is mostly 0 keeps its bins for the rest. */
export function quantileEdges(sorted: Float32Array, bins: number): number[] {
  const runs = findRuns(sorted);
  const cap = runs <= bins ? 1 : sorted.length / bins;
  let total = 0;
  for (let run = 1; run <= runs; run++) total += Math.min(runEnds[run] - runEnds[run - 1], cap);
  const edges: number[] = [];
  for (let run = 1, mass = 0, bin = 0; run < runs; run++) {
    const end = runEnds[run];
    mass += Math.min(end - runEnds[run - 1], cap);
    const next = Math.floor((mass * bins) / total);
    if (next === bin) continue;
    bin = next;
    const middle = Math.fround((sorted[end - 1] + sorted[end]) / 2);
    edges.push(middle < sorted[end] ? middle : sorted[end - 1]);
  }
  return edges;
}

/** The rows that edges come from, copied together so that reading them column by column stays in the cache. */
function visitedRows(features: Float32Array, width: number): Float32Array {
  const rows = features.length / width;
  if (rows <= VISITED_ROWS) return features;
  return gatherRows(
    features,
    width,
    indices(VISITED_ROWS).map((at) => Math.floor((at * rows) / VISITED_ROWS)),
  );
}

/** Repeats of the value before are passed over, so the rare values of a sparse column survive the thinning. */
function sampleColumn(
  features: Float32Array,
  width: number,
  feature: number,
  most: number,
): { sorted: Float32Array; gaps: boolean } {
  let count = 0;
  let gaps = false;
  let previous = Number.NaN;
  for (let at = feature; at < features.length; at += width) {
    const value = features[at];
    if (Number.isNaN(value)) gaps = true;
    else if (value !== previous) {
      sample[count++] = value;
      previous = value;
    }
  }
  const kept = Math.min(count, most);
  for (let at = 0; at < kept && kept < count; at++) sample[at] = sample[Math.floor((at * count) / kept)];
  return { sorted: sortFloats(sample.subarray(0, kept)), gaps };
}

function numericColumn(features: Float32Array, width: number, feature: number, bins: number): BinnedColumn | undefined {
  const { sorted, gaps } = sampleColumn(features, width, feature, Math.min(SORTED_VALUES, bins * VALUES_PER_BIN));
  const edges = quantileEdges(sorted, bins);
  if (edges.length === 0 && (sorted.length === 0 || !gaps)) return undefined;
  const table = new Float32Array(padded(edges.length, 2)).fill(Number.POSITIVE_INFINITY);
  table.set(edges);
  return { feature, nominal: false, bins: edges.length + 2, table };
}

/** The most frequent categories get a bin each. */
function nominalColumn(
  features: Float32Array,
  width: number,
  feature: number,
  categories: number,
): BinnedColumn | undefined {
  const counts = new Map<number, number>();
  for (let at = feature; at < features.length; at += width)
    counts.set(features[at], (counts.get(features[at]) ?? 0) + 1);
  if (counts.size < 2) return undefined;
  counts.delete(Number.NaN);
  const mostFrequent = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_CATEGORIES);
  const table = new Float32Array(categories);
  for (const [rank, [category]] of mostFrequent.entries()) table[category] = rank + 1;
  return { feature, nominal: true, bins: mostFrequent.length + 1, table };
}

/** Bins for the features that vary over these rows. Every fit draws its own, so they follow a range that moves. */
export function planColumns(schema: Schema, features: Float32Array, bins: number): BinnedColumn[] {
  const width = schema.features.length;
  const visited = visitedRows(features, width);
  return schema.features.flatMap(
    (feature, at) =>
      (feature.kind === 'nominal'
        ? nominalColumn(features, width, at, feature.categories.length)
        : numericColumn(visited, width, at, bins)) ?? [],
  );
}

/** The most bins that `planColumns` can make. */
export function mostBins({ features }: Schema, bins: number): number {
  const binsOf = features.map((feature) =>
    feature.kind === 'nominal' ? Math.min(feature.categories.length, MOST_CATEGORIES) : bins,
  );
  return binsOf.reduce((total, count) => total + count + 1, 0);
}
