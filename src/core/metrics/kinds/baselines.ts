import { compareLabels } from '../../../kernels/scoring/index.js';
import { NO_LABEL } from '../../schema.js';
import { defineMetric } from '../metric.js';
import { kappaOver } from './confusion.js';

/** How many rows have the label of the labelled row before them. */
function countRepeats(labels: Int16Array, labelled: number, previousLabel: number): number {
  if (labelled === 0) return 0;
  const known = labelled === labels.length ? labels : labels.filter((label) => label !== NO_LABEL);
  return +(known[0] === previousLabel) + compareLabels(known.subarray(0, -1), known.subarray(1)).correct;
}

/** How often the two trivial baselines are right, and the learner's gain over each. */
export const baselines = defineMetric({
  figures: {
    kappaM: { name: 'kappa-m', heading: 'Kappa-M', unit: 'share' },
    kappaT: { name: 'kappa-t', heading: 'Kappa-T', unit: 'share' },
    /** Predicts the commonest true class of earlier batches. */
    majority: { name: 'majority', heading: 'Majority', unit: 'share' },
    /** Predicts the previous row's true label. */
    noChange: { name: 'no-change', heading: 'No change', unit: 'share' },
  },
  empty: () => ({ rows: 0, learner: 0, majority: 0, noChange: 0 }),
  add(sums, { labels, predicted, majority: commonest, previousLabel }) {
    const { checked: rows, correct: learner } = compareLabels(predicted, labels);
    const majority = compareLabels(commonest, labels).correct;
    const noChange = countRepeats(labels, rows, previousLabel);
    this.merge(sums, { rows, learner, majority, noChange });
  },
  merge(sums, other) {
    sums.rows += other.rows;
    sums.learner += other.learner;
    sums.majority += other.majority;
    sums.noChange += other.noChange;
  },
  values: ({ rows, learner, majority, noChange }) => ({
    kappaM: kappaOver(majority / rows, learner / rows),
    kappaT: kappaOver(noChange / rows, learner / rows),
    majority: majority / rows,
    noChange: noChange / rows,
  }),
});
