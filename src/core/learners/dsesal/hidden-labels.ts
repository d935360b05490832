import type { LabelOracle, Revealed } from '../../learner.js';
import type { OptionValues } from '../../settings/options.js';
import { Failure } from '../../support/errors.js';

/** These two values exist only to study the paper's figures. The protocol marks every result that uses one. */
export function readsHiddenLabels({ guard, teacher }: OptionValues): boolean {
  return guard === 'oracle' || teacher === 'oracle';
}

/** How many of the labels are the true ones. */
export function countTrue(oracle: LabelOracle, { rows, labels }: Revealed): number {
  if (oracle.countCorrect) return oracle.countCorrect(rows, labels);
  throw new Failure('guard=oracle and teacher=oracle need a protocol that lets the learner read hidden labels.');
}

/** The same rows with their true labels. A row without a true label keeps its pseudo-label. */
export function corrected(oracle: LabelOracle, { rows, labels }: Revealed, classes: number): Revealed {
  const truths = labels.map((guess, at) => {
    for (let label = 0; label < classes; label++) {
      if (countTrue(oracle, { rows: rows.subarray(at, at + 1), labels: Uint16Array.of(label) }) > 0) return label;
    }
    return guess;
  });
  return { rows, labels: truths };
}
