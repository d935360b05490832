import { describe, expect, test } from 'vitest';
import { LabelAsker, newAskerState } from '../../../src/core/protocol/labels/asker.js';
import { plainSettings } from '../../../src/core/protocol/memory-source.js';
import { QUERY_STRATEGIES } from '../../../src/core/protocol/queries/index.js';
import { numericSchema } from '../../../src/core/schema.js';
import { mean, sum } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';
import { pack, unpack } from '../../../src/core/support/snapshot.js';

const ROWS = 3000;
/** From this row on, there is a third class. */
const GROWN_AT = 1300;
const random = new Random(1, 'asker');
/** The one feature is uniform on [-1, 1), and its size is the margin. */
const features = Float32Array.from({ length: ROWS }, () => 2 * random.uniform() - 1);
const schemaAt = (row) => numericSchema(1, row < GROWN_AT ? ['a', 'b'] : ['a', 'b', 'c']);
const scoresAt = (row) => [features[row], 0, -2].slice(0, schemaAt(row).classes.length);

/** Asks in pieces of `size` rows. With `restarts`, each piece gets a new asker from a saved state. */
function asked(request, size, restarts = false) {
  const settings = plainSettings({ labels: new Int16Array(ROWS) }, { labels: 0.1, ...request });
  let state = newAskerState();
  let asker = new LabelAsker(schemaAt(0), settings, state);
  const marks = [];
  for (let start = 0; start < ROWS; start += size) {
    if (start === GROWN_AT) asker.grow(schemaAt(start));
    if (restarts) {
      state = unpack(1, pack(1, state));
      asker = new LabelAsker(schemaAt(start), settings, state);
    }
    const scores = Float32Array.from(Array.from({ length: size }, (_, at) => scoresAt(start + at)).flat());
    marks.push(...asker.ask(features.subarray(start, start + size), scores));
  }
  return marks;
}

describe.each(['random', ...Object.keys(QUERY_STRATEGIES)])('asking by %s', (query) => {
  test('gives the same rows in pieces of any size, and across restarts', () => {
    expect(asked({ query }, 50, true)).toEqual(asked({ query }, 1));
  });

  test('uses nearly the whole budget, and at no row more than it has earned', () => {
    const marks = asked({ query }, 100);
    let count = 0;
    for (const [row, mark] of marks.entries()) {
      count += mark;
      expect(count).toBeLessThanOrEqual((row + 1) / 10);
    }
    expect(count).toBeGreaterThanOrEqual(0.09 * ROWS);
  });

  test.skipIf(query === 'random')('prefers rows with small margins', () => {
    const marks = asked({ query }, 100);
    expect(mean(features.filter((_, row) => marks[row]).map(Math.abs))).toBeLessThan(0.45);
  });
});

test('a count for each batch is spread over its rows', () => {
  const count = sum(asked({ labels: undefined, labelsPerBatch: 5, batchSize: 100 }, 100));
  expect(count).toBeOneOf([149, 150]);
});
