import {
  FEATURE_KINDS,
  neighbourVotes,
  newStoredRows,
  type StoredRows,
  storeRow,
} from '../../../kernels/neighbours/index.js';
import type { Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { integerOption } from '../../settings/options.js';
import { concatenate } from '../../support/arrays.js';
import { pack, unpack } from '../../support/snapshot.js';
import { andThen, type Task } from '../../task.js';
import { defineLearner } from '../definition.js';

const STATE_VERSION = 1;

/** The latest labelled rows, in a ring. This is also the layout of a snapshot. */
interface LabelledWindow {
  stored: StoredRows;
  labels: Uint16Array;
  /** Where the next row goes. */
  next: number;
}

const predictTask: Task<{ window: LabelledWindow; classes: number; k: number }, Float32Array> = {
  name: 'knn.predict',
  run: ({ window, classes, k }, features) => neighbourVotes(window.stored, window.labels, classes, k, features),
};

function newWindow({ features }: Schema, capacity: number): LabelledWindow {
  const kinds = Uint8Array.from(
    features,
    ({ kind }) => FEATURE_KINDS[kind === 'nominal' ? 'nominal' : 'scaledByRange'],
  );
  return { stored: newStoredRows(kinds, capacity), labels: new Uint16Array(capacity), next: 0 };
}

function addRows(window: LabelledWindow, features: Float32Array, { rows, labels }: Revealed): void {
  const { stored } = window;
  const capacity = window.labels.length;
  for (let at = Math.max(0, rows.length - capacity); at < rows.length; at++) {
    storeRow(stored, window.next, features, rows[at] * stored.kinds.length);
    window.labels[window.next] = labels[at];
    window.next = (window.next + 1) % capacity;
  }
  stored.rows = Math.min(capacity, stored.rows + rows.length);
}

/**
 * k nearest neighbours over a sliding window of labelled rows (Bifet, Pfahringer, Read and Holmes 2013). As in MOA,
 * each numeric feature is scaled by its range in the window, and rows that tie with the kth neighbour vote too.
 *
 *     wescatter run sea --learner knn --set k=5
 */
export const knn = defineLearner({
  name: 'knn',
  summary: 'k nearest neighbours among the latest labelled rows',
  options: {
    k: integerOption(10, [1, 1000], 'The number of neighbours that vote'),
    window: integerOption(1000, [1, 1_000_000], 'The number of labelled rows that are kept'),
  },
  defaultLabels: 1,
  tasks: [predictTask],
  tuning: { k: [3, 10, 30] },
  memory: ({ features }, { window }, { partitions }) =>
    4 * (window + 48) * (features.length + 4) * (2 * partitions + 1),
  create(schema, options, _seed, snapshot) {
    const window = snapshot ? unpack<LabelledWindow>(STATE_VERSION, snapshot) : newWindow(schema, options.window);
    const input = { window, classes: schema.classes.length, k: options.k };
    return {
      predict(batch) {
        const { classes } = input;
        if (window.stored.rows === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
        return andThen(
          batch.map(predictTask, () => input),
          concatenate,
        );
      },
      learn(batch, oracle) {
        const revealed = oracle.draw();
        if (revealed.rows.length > 0) addRows(window, batch.features(), revealed);
        return {};
      },
      grow({ classes }) {
        input.classes = classes.length;
      },
      snapshot: async () => pack(STATE_VERSION, window),
    };
  },
});
