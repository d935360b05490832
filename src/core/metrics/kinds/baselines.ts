import { defineMetric } from '../metric.js';
import { kappaOver } from './confusion.js';

/** 1 if two labels are equal. A comparison would compile to a branch, which mixed classes mispredict. */
const same = (one: number, other: number): number => (((one ^ other) & 0xffff) - 1) >>> 31;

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
    let [rows, learner, majority, noChange, previous] = [0, 0, 0, 0, previousLabel];
    for (let row = 0; row < labels.length; row++) {
      const label = labels[row];
      if (label < 0) continue;
      rows++;
      learner += same(label, predicted[row]);
      majority += same(label, commonest[row]);
      noChange += same(label, previous);
      previous = label;
    }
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
