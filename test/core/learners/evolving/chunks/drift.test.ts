import { describe, expect, test, vi } from 'vitest';
import { testFirstCut, testQuarters } from '../../../../../src/core/learners/evolving/chunks/drift-detector.js';
import { handleDrift, newDriftState } from '../../../../../src/core/learners/evolving/chunks/drift-handling.js';
import { Random } from '../../../../../src/core/support/random.js';
import { context } from '../support.js';

const LEVELS = { driftLevel: 0.001, warningLevel: 0.005 };
const NONE = new Float32Array(0);

/** 200 zeros and ones, with the ones spread evenly. */
const ones = (count) =>
  Float32Array.from({ length: 200 }, (_, at) => Math.floor(((at + 1) * count) / 200) - Math.floor((at * count) / 200));
const signal = (kind, ...parts) => ({ kind, values: Float32Array.from(parts.flatMap((p) => [...p])), columns: 1 });

describe('the test by quarters', () => {
  // Between two samples of 200 the bound is sqrt(ln(1 / level) / 200): 32.6 rows for a warning, 37.2 for a drift.
  test.each([
    [32, 'stable'],
    [33, 'warning'],
    [37, 'warning'],
    [38, 'drift'],
  ])('%i more errors in 200 rows are %s, between chunks and inside one', (more, verdict) => {
    expect(testQuarters(signal('errors', ones(20 + more)), ones(20), LEVELS)).toBe(verdict);
    expect(testQuarters(signal('errors', ones(20), ones(20 + more)), NONE, LEVELS)).toBe(verdict);
  });

  test('a fall is a drift in the inputs, but not in the errors', () => {
    expect(testQuarters(signal('inputs', ones(20)), ones(100), LEVELS)).toBe('drift');
    expect(testQuarters(signal('errors', ones(20)), ones(100), LEVELS)).toBe('stable');
  });

  test('inputs that move in opposite directions do not cancel out', () => {
    const pairs = (values) => Float32Array.from([...values].flatMap((value) => [value, 1 - value]));
    expect(testQuarters({ kind: 'inputs', values: pairs(ones(150)), columns: 2 }, pairs(ones(20)), LEVELS)).toBe(
      'drift',
    );
  });

  test('fair coins raise fewer false alarms than its four cuts allow', () => {
    const random = new Random(1, 'coins');
    const coins = () => Float32Array.from({ length: 200 }, () => random.below(2));
    const verdicts = Array.from({ length: 2000 }, () => testQuarters(signal('errors', coins()), coins(), LEVELS));
    expect(verdicts.filter((verdict) => verdict === 'drift').length).toBeLessThanOrEqual(2000 * 4 * 0.001);
  });
});

describe("the authors' test", () => {
  test('sees errors that fall, and misses errors that rise', () => {
    expect(testFirstCut(signal('errors', Array(200).fill(1), ones(0), ones(0), ones(0)), LEVELS)).toBe('drift');
    expect(testFirstCut(signal('errors', ones(0), ones(200)), LEVELS)).toBe('stable');
  });

  test('calls a constant chunk stable', () => {
    expect(testFirstCut(signal('inputs', ones(0)), LEVELS)).toBe('stable');
  });
});

describe('warnings', () => {
  /** Feeds chunks with so many errors each. A chunk's only label is its number. */
  function feed(...errors) {
    const [drift, responses] = [newDriftState(context(LEVELS).options), { drift: vi.fn(), stable: vi.fn() }];
    errors.forEach((count, at) => {
      const chunk = { inputs: Float32Array.of(0), labels: Uint16Array.of(at) };
      handleDrift(drift, chunk, signal('errors', ones(count)), context(LEVELS), responses);
    });
    return {
      stable: responses.stable.mock.calls.length,
      drifts: responses.drift.mock.calls.map(([c]) => [...c.labels]),
    };
  }

  test('train nothing, and a drift that follows gets their rows', () => {
    expect(feed(10, 45, 80, 180)).toEqual({ stable: 1, drifts: [[1, 2, 3]] });
  });

  test('are forgotten after a stable chunk', () => {
    expect(feed(10, 45, 45, 180)).toEqual({ stable: 2, drifts: [[3]] });
  });
});
