import { appending, widenVector } from '../../features/widening.js';
import { sum } from '../../support/arrays.js';
import { pack, unpack } from '../../support/snapshot.js';
import { defineLearner } from '../definition.js';

const STATE_VERSION = 1;

/** Unlike the majority rate beside every score, this control knows only the labels that the budget buys. */
export const majority = defineLearner({
  name: 'majority',
  summary: 'Control: the commonest class among the labels bought so far',
  options: {},
  defaultLabels: 0.25,
  create({ classes }, _options, _seed, snapshot) {
    let counts = snapshot ? unpack<Float64Array>(STATE_VERSION, snapshot) : new Float64Array(classes.length);
    return {
      predict({ rows }) {
        const total = sum(counts);
        const scores = new Float32Array(rows * counts.length);
        for (let label = 0; label < counts.length; label++) {
          const share = total > 0 ? counts[label] / total : 1 / counts.length;
          for (let at = label; at < scores.length; at += counts.length) scores[at] = share;
        }
        return scores;
      },
      learn(_batch, oracle) {
        for (const label of oracle.draw().labels) counts[label]++;
        return {};
      },
      grow(schema) {
        counts = widenVector(counts, appending(counts.length, schema.classes.length));
      },
      snapshot: async () => pack(STATE_VERSION, counts),
    };
  },
});
