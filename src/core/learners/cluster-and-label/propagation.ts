import { sum } from '../../support/arrays.js';
import type { MicroClusters } from './micro-clusters.js';

function squaredDistance({ centres: { columns }, sizes }: MicroClusters, first: number, second: number): number {
  let total = 0;
  for (let start = 0; start < columns.length; start += sizes.length) {
    const gap = columns[start + first] - columns[start + second];
    total += gap * gap;
  }
  return total;
}

/**
 * The class probabilities of each cluster (clusters x classes). A cluster without labels takes those of another. As in
 * Prim's algorithm, the shortest link to a labelled cluster is always used next. So labels spread along chains of close
 * clusters before they cross a gap.
 */
export function propagateLabels(clusters: MicroClusters): Float32Array {
  const { labelCounts, sizes } = clusters;
  const classes = labelCounts.length / sizes.length;
  const probabilities = new Float32Array(labelCounts.length).fill(1 / classes);
  const labelled: number[] = [];
  const waiting: { cluster: number; source: number; distance: number }[] = [];
  for (let cluster = 0; cluster < clusters.centres.rows; cluster++) {
    const counts = labelCounts.subarray(cluster * classes, (cluster + 1) * classes);
    const total = sum(counts);
    if (total === 0) waiting.push({ cluster, source: cluster, distance: Infinity });
    else {
      labelled.push(cluster);
      for (let label = 0; label < classes; label++) probabilities[cluster * classes + label] = counts[label] / total;
    }
  }
  const linkTo = (source: number): void => {
    for (const link of waiting) {
      const distance = squaredDistance(clusters, source, link.cluster);
      if (distance < link.distance) Object.assign(link, { source, distance });
    }
  };
  labelled.forEach(linkTo);
  while (waiting.length > 0) {
    const shortest = waiting.reduce((best, link, at) => (link.distance < waiting[best].distance ? at : best), 0);
    const [{ cluster, source }] = waiting.splice(shortest, 1);
    probabilities.copyWithin(cluster * classes, source * classes, (source + 1) * classes);
    linkTo(cluster);
  }
  return probabilities;
}
