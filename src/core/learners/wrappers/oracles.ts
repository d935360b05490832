import type { LabelOracle, Revealed } from '../../learner.js';
import { BatchOracle, countLabelled } from '../../protocol/labels/oracle.js';
import { NO_LABEL } from '../../schema.js';

/** Passes a base's purchases on to `oracle`, and keeps them in `bought`, which has one entry per row. */
export function recordPurchases(oracle: LabelOracle, rows: number): { oracle: LabelOracle; bought: Int16Array } {
  const bought = new Int16Array(rows).fill(NO_LABEL);
  const record = (revealed: Revealed): Revealed => {
    for (let at = 0; at < revealed.rows.length; at++) bought[revealed.rows[at]] = revealed.labels[at];
    return revealed;
  };
  const recording: LabelOracle = {
    get remaining() {
      return oracle.remaining;
    },
    available: () => oracle.available(),
    draw: (count) => record(oracle.draw(count)),
    ask: (wanted) => record(oracle.ask(wanted)),
    countCorrect: oracle.countCorrect?.bind(oracle),
  };
  return { oracle: recording, bought };
}

/** Gives away labels that the wrapper already holds: bought ones or pseudo-labels. It has no hidden ones. */
export function freeOracle(labels: Int16Array, seed: number, batch: number): LabelOracle {
  return new BatchOracle(labels, { allowance: countLabelled(labels), seed, batch, readsHiddenLabels: true });
}
