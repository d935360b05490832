/** What the stored samples were made from. Paths count from a release's folder under `test/fixtures/formats`. */
import { shopRows } from '../store/support.js';

export const SAMPLES = 'test/fixtures/formats';

export const CHECKPOINTED_RUN = {
  stream: { source: 'train.csv' },
  learner: { name: 'wescatternet' },
  protocol: { seed: 1, batchSize: 50, partitions: 2, labels: 0.5, delay: 1, query: 'variable-uncertainty' },
  engine: { workers: 1 },
  checkpoints: { folder: '.' },
};

export const LIVE_RUN =
  'live --learner linear --id id --target kind --text note --batch-size 20 --save-model live.model'.split(' ');

/** Two parts of one stream. After the first batch, each label comes on a line of its own, five rows late. */
const rows = shopRows(0, 100).map((row, at) => ({ id: `r${at}`, note: `a ${row.colour} thing`, ...row }));
const labelLine = (at) => (at < 20 ? '' : `${JSON.stringify({ id: rows[at].id, kind: rows[at].kind })}\n`);
const lines = rows.map(
  (row, at) => `${JSON.stringify(at < 20 ? row : { ...row, kind: undefined })}\n${labelLine(at - 5)}`,
);
export const LIVE_LINES = [
  lines.slice(0, 70).join(''),
  [...lines.slice(70), ...[95, 96, 97, 98, 99].map(labelLine)].join(''),
];
