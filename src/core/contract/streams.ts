import type { MemoryStream } from '../protocol/memory-source.js';
import { NO_LABEL, numericSchema } from '../schema.js';
import { Random } from '../support/random.js';

const WIDTH = 4;
const CLASSES = ['a', 'b', 'c'];

export const BATCH_SIZE = 120;

/** Three overlapping clouds that move and swap classes halfway. By default ten batches and a short one. */
export function driftingStream(rows = 10 * BATCH_SIZE + 7, seed = 1): MemoryStream {
  const random = new Random(seed, 'contract');
  const features = new Float32Array(rows * WIDTH);
  const labels = new Int16Array(rows);
  for (let row = 0; row < rows; row++) {
    const cloud = random.below(CLASSES.length);
    const drifted = row < rows / 2 ? 0 : 1;
    for (let column = 0; column < WIDTH; column++) {
      features[row * WIDTH + column] = random.normal() + (column === cloud ? 3 : 0) + 5 * drifted;
    }
    labels[row] = (cloud + drifted) % CLASSES.length;
  }
  return { schema: numericSchema(WIDTH, CLASSES), features, labels };
}

/** The same clouds without a drift. The last feature is mostly 0, and in one class always, as amounts and counts are. */
export function steadyStream(): MemoryStream {
  const { schema, features, labels } = driftingStream(20 * BATCH_SIZE);
  const rows = labels.length / 2;
  const stream = { schema, features: features.slice(0, rows * WIDTH), labels: labels.slice(0, rows) };
  return withFeatures(stream, (value, row, column) =>
    column < WIDTH - 1 ? value : Math.sign(labels[row]) * Math.max(0, value),
  );
}

export function withLabels(stream: MemoryStream, change: (label: number, row: number) => number): MemoryStream {
  return { ...stream, labels: stream.labels.map(change) };
}

export function withFeatures(
  stream: MemoryStream,
  change: (value: number, row: number, column: number) => number,
): MemoryStream {
  return { ...stream, features: stream.features.map((value, at) => change(value, Math.floor(at / WIDTH), at % WIDTH)) };
}

export function otherClass(label: number): number {
  return (label + 1) % CLASSES.length;
}

/** Two nominal features, one with gaps and a category that comes late, and one with a single category. */
function nominalStream(stream: MemoryStream): MemoryStream {
  const [, second, , fourth] = stream.schema.features;
  const { features } = withFeatures(stream, (value, row, column) => {
    if (column === 2) return 0;
    if (column !== 0) return value;
    return row % 11 === 0 ? Number.NaN : +(value > 1.5) + +(value > 6.5);
  });
  const schema = {
    classes: CLASSES,
    features: [
      { name: 'size', kind: 'nominal' as const, categories: ['small', 'medium', 'large', 'never seen'] },
      second,
      { name: 'origin', kind: 'nominal' as const, categories: ['here'] },
      fourth,
    ],
  };
  return { schema, features, labels: stream.labels };
}

/** Difficult cases from real data, each made by changing an ordinary stream. */
export const AWKWARD_STREAMS: Record<string, (stream: MemoryStream) => MemoryStream> = {
  'constant features': (stream) => withFeatures(stream, (_value, _row, column) => 7 * column),
  'all-missing features': (stream) => withFeatures(stream, () => Number.NaN),
  'partly missing features': (stream) =>
    withFeatures(stream, (value, row, column) => (column === 3 || (row + column) % 5 === 0 ? Number.NaN : value)),
  'huge features': (stream) => withFeatures(stream, (value) => 1e38 * Math.tanh(value - 2)),
  'huge features after ordinary ones': (stream) =>
    withFeatures(stream, (value, row) => (row > 2 * BATCH_SIZE && row % 9 === 0 ? 1e38 * Math.sign(value - 2) : value)),
  'nominal features': nominalStream,
  'two classes': (stream) => ({
    ...withLabels(stream, (label) => label % 2),
    schema: { ...stream.schema, classes: CLASSES.slice(0, 2) },
  }),
  'one class': (stream) => withLabels(stream, () => 1),
  'a late class': (stream) => withLabels(stream, (label, row) => (row < 3 * BATCH_SIZE ? label % 2 : label)),
  'a partly labelled stream': (stream) =>
    withLabels(stream, (label, row) => (row % 3 === 0 && Math.floor(row / BATCH_SIZE) % 3 !== 0 ? label : NO_LABEL)),
};
