import { numericSchema } from '../../src/core/schema.js';

/** A stream whose only feature is the row's number. */
export function numberedStream(labels, classes = ['a', 'b']) {
  return {
    schema: numericSchema(1, classes),
    features: Float32Array.from(labels, (_, row) => row),
    labels: Int16Array.from(labels),
  };
}

/** A learner for a numbered stream that buys all it can, records each call, and scores a row by `scoresOf(row)`. */
export function spy(scoresOf = (_row) => [1, 0]) {
  const calls = [];
  return {
    calls,
    async predict(batch) {
      const rows = [...batch.features()];
      calls.push({ call: 'predict', rows });
      return Float32Array.from(rows.flatMap(scoresOf));
    },
    async learn(batch, oracle) {
      const rows = [...batch.features()];
      calls.push({ call: 'learn', rows, bought: [...oracle.draw().rows].map((row) => rows[row]) });
      return {};
    },
  };
}

/** The same, and it observes. */
export function observingSpy(scoresOf = undefined) {
  const learner = spy(scoresOf);
  return { ...learner, observe: (batch) => void learner.calls.push({ call: 'observe', rows: [...batch.features()] }) };
}

/** Such as ["learn 0,1", "predict 2,3"]. */
export const callsOf = (learner) => learner.calls.map(({ call, rows }) => `${call} ${rows}`);

/** The rows that each call of `learn` bought. */
export const purchasesOf = (learner) => learner.calls.flatMap(({ bought }) => (bought ? [bought] : []));
