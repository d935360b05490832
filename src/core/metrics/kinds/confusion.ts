import { countPairs } from '../../../kernels/scoring/index.js';
import { addInto, mean, sum } from '../../support/arrays.js';
import { defineMetric } from '../metric.js';

/** Per class: its rows, the rows predicted as it, and the rows that are both. */
export function classTotals(
  confusion: Float64Array,
  classes: number,
): Record<'support' | 'predicted' | 'hits', number[]> {
  const [support, predicted, hits] = [0, 1, 2].map((): number[] => Array(classes).fill(0));
  for (let actual = 0; actual < classes; actual++) {
    for (let guess = 0; guess < classes; guess++) {
      support[actual] += confusion[actual * classes + guess];
      predicted[guess] += confusion[actual * classes + guess];
    }
    hits[actual] = confusion[actual * classes + actual];
  }
  return { support, predicted, hits };
}

/** Accuracy above a baseline's, as a fraction of what the baseline leaves to gain. */
export function kappaOver(baseline: number, accuracy: number): number {
  return (accuracy - baseline) / (1 - baseline);
}

/** The confusion matrix, actual class by predicted class, and the figures that follow from it. */
export const confusion = defineMetric({
  figures: {
    accuracy: { name: 'accuracy', heading: 'Accuracy', unit: 'share' },
    balancedAccuracy: { name: 'balanced-accuracy', heading: 'Balanced accuracy', unit: 'share' },
    macroF1: { name: 'macro-f1', heading: 'Macro-F1', unit: 'share' },
    gMean: { name: 'g-mean', heading: 'G-mean', unit: 'share' },
    kappa: { name: 'kappa', heading: 'Kappa', unit: 'share' },
    precision: { name: 'precision', heading: 'Precision', unit: 'share' },
    positiveRecall: { name: 'recall', heading: 'Recall', unit: 'share' },
    f1: { name: 'f1', heading: 'F1', unit: 'share' },
  },
  empty: ({ classes }): Float64Array => new Float64Array(classes * classes),
  add: (matrix, { labels, predicted }, { classes }) => countPairs(predicted, labels, classes, matrix),
  merge: (matrix, other) => addInto(matrix, other),
  widen(matrix, classes, wanted) {
    const wider = new Float64Array(wanted * wanted);
    for (let row = 0; row < classes; row++)
      wider.set(matrix.subarray(row * classes, (row + 1) * classes), row * wanted);
    return wider;
  },
  /** A class that no row has is left out of the recalls, and out of macro-F1 unless it was predicted. */
  values(matrix, { classes, positive }) {
    const { support, predicted, hits } = classTotals(matrix, classes);
    const rows = sum(support);
    const accuracy = sum(hits) / rows;
    const chance = sum(support.map((count, label) => count * predicted[label])) / (rows * rows);
    const recalls = hits.map((hit, label) => hit / support[label]).filter(Number.isFinite);
    const f1 = hits.map((hit, label) => (2 * hit) / (support[label] + predicted[label]));
    return {
      accuracy,
      balancedAccuracy: mean(recalls),
      macroF1: mean(f1.filter(Number.isFinite)),
      gMean: Math.exp(mean(recalls.map(Math.log))),
      kappa: kappaOver(chance, accuracy),
      precision: hits[positive] / predicted[positive],
      positiveRecall: hits[positive] / support[positive],
      f1: f1[positive] ?? Number.NaN,
    };
  },
});
