// The properties of a learner that has `grow`, and the streams that they use.
import type { MemoryStream } from '../protocol/memory-source.js';
import { type Feature, numericSchema, schemaOfSize } from '../schema.js';
import { Failure } from '../support/errors.js';
import { Random } from '../support/random.js';
import { restarts } from './disturbances.js';
import { BATCH_SIZE, withFeatures } from './streams.js';
import { accuracyOf, expectSameRun, expectSameScores, percent, type Subject, type Trace, trace } from './trace.js';

const SHOP = 3;
const WIDTH = SHOP + 1;
const LATE_CLASS = 2;
const FIRST_LATE_SHOP = 2;
const LATE_BATCH = 6;
const LATE_ROW = LATE_BATCH * BATCH_SIZE + 50;
/** A learner has learned some rows if it gets this fraction of them right. */
const LEARNED = 0.7;
const CANNOT_GROW = 'it has no method grow';

const names = (count: number): string[] => Array.from({ length: count }, (_, at) => `n${at}`);

/** It starts with one class, and with a nominal feature that has no category. */
function growing(features: Float32Array, labels: Int16Array, shops: number, classes: number): MemoryStream {
  const shop: Feature = { name: 'shop', kind: 'nominal', categories: names(shops) };
  const schema = { features: [...numericSchema(SHOP, []).features, shop], classes: names(classes) };
  return { schema, firstSchema: schemaOfSize(schema, { categories: [0, 0, 0, 0], classes: 1 }), features, labels };
}

/**
 * Each class is a cloud, and two shops say nothing. The first rows have one class and no shop. From `lateRow` on, a
 * third class comes, and so do rows of two new shops, where the shop alone decides the class.
 */
export function growingStream(rows = 24 * BATCH_SIZE, lateRow = LATE_ROW): MemoryStream {
  const random = new Random(1, 'contract growth');
  const features = new Float32Array(rows * WIDTH);
  const labels = new Int16Array(rows);
  for (let row = 0; row < rows; row++) {
    const isEarly = row < lateRow / 5;
    const isNewShop = row >= lateRow && random.below(5) < 2;
    const label = isEarly ? 0 : random.below(row < lateRow || isNewShop ? 2 : 3);
    for (let column = 0; column < SHOP; column++) {
      features[row * WIDTH + column] = 0.4 * random.normal() + (column === label && !isNewShop ? 3 : 0);
    }
    const shop = isNewShop ? FIRST_LATE_SHOP + label : random.below(FIRST_LATE_SHOP);
    features[row * WIDTH + SHOP] = isEarly ? Number.NaN : shop;
    labels[row] = label;
  }
  return growing(features, labels, FIRST_LATE_SHOP + 2, LATE_CLASS + 1);
}

/** The accuracy on the chosen rows in the last quarter of a stream. */
function finalAccuracy({ settled }: Trace, isChosen: (row: number) => boolean): number {
  return accuracyOf(settled.slice(-settled.length / 4), isChosen);
}

/** The check that a learner gets some late rows right, unless it also fails on them when they come from the start. */
function learnsLate(isLate: (stream: MemoryStream, row: number) => boolean) {
  return async (subject: Subject): Promise<string | undefined> => {
    const stream = growingStream();
    const grown = await trace(subject, stream, { labels: 1 });
    if (grown.growths === 0) return CANNOT_GROW;
    const accuracy = finalAccuracy(grown, (row) => isLate(stream, row));
    if (accuracy >= LEARNED) return undefined;
    const steady = { ...growingStream(stream.labels.length - LATE_ROW, 0), firstSchema: undefined };
    const possible = finalAccuracy(await trace(subject, steady, { labels: 1 }), (row) => isLate(steady, row));
    if (possible < LEARNED) return 'it does not learn such rows from the start either';
    throw new Failure(
      `In the end it got ${percent(accuracy)} of such rows right, but ${percent(possible)} when they came from the start.`,
    );
  };
}

const SHORT_ROWS = (LATE_BATCH + 4) * BATCH_SIZE;

async function continuesFromSnapshot(subject: Subject): Promise<string | undefined> {
  const stream = growingStream(SHORT_ROWS);
  for (const settings of [{}, { delay: 2 }]) {
    const unbroken = await trace(subject, stream, settings);
    if (unbroken.growths === 0) return CANNOT_GROW;
    let count = 0;
    const disturbance = restarts([1, 2, LATE_BATCH, LATE_BATCH + 1], () => count++);
    const broken = await trace(subject, stream, settings, disturbance);
    if (count === 0) return 'it has no snapshot';
    expectSameRun(unbroken, broken, 'after going on from a snapshot');
  }
  return undefined;
}

async function ignoresLaterCategories(subject: Subject): Promise<string | undefined> {
  const stream = growingStream(SHORT_ROWS);
  const original = await trace(subject, stream);
  if (original.growths === 0) return CANNOT_GROW;
  const { features, labels } = withFeatures(stream, (value, row, column) =>
    row >= LATE_ROW && column === SHOP ? row % 40 : value,
  );
  const changed = await trace(subject, growing(features, labels, 40, LATE_CLASS + 1));
  expectSameScores(original, changed, 'once later rows had further categories', LATE_ROW);
  return undefined;
}

async function growsInEveryRow(subject: Subject): Promise<string | undefined> {
  const rows = 80;
  const stream = withFeatures(growingStream(rows, 0), (value, row, column) => (column === SHOP ? row : value));
  const labels = stream.labels.map((_, row) => (row % 2) * (row >> 1));
  const { growths } = await trace(subject, growing(stream.features, labels, rows, rows / 2), {
    batchSize: 1,
    labels: 1,
  });
  return growths === 0 ? CANNOT_GROW : undefined;
}

/** Each check throws if the learner breaks its property, and where that does not apply, returns why. */
export const GROWTH_CHECKS: Record<string, (subject: Subject) => Promise<string | undefined>> = {
  'a late class is learned': learnsLate(({ labels }, row) => labels[row] === LATE_CLASS),
  'a late category is learned': learnsLate(({ features }, row) => features[row * WIDTH + SHOP] >= FIRST_LATE_SHOP),
  'going on from a snapshot after growth equals an unbroken run': continuesFromSnapshot,
  'later categories cannot change an earlier prediction': ignoresLaterCategories,
  'scores stay finite when every row brings a category or a class': growsInEveryRow,
};
