import { expect, test } from 'vitest';
import { GROWTH_CHECKS } from '../../../src/core/contract/growth.js';
import { PROPERTIES } from '../../../src/core/contract/properties.js';
import { naiveBayes } from '../../../src/core/learners/trees/single/naive-bayes.js';
import { pack, unpack } from '../../../src/core/support/snapshot.js';
import { MemoryBatch } from '../../../src/core/task.js';
import { THIS_THREAD } from '../../../src/core/workers.js';
import { hostTemporarily } from '../../../src/engines/host/temporary.js';

/** A sound learner that counts labels. `fault` gets it and its state, and returns the methods to replace. */
function learnerWith(fault, definition = {}) {
  const create = (schema, _options, _seed, snapshot) => {
    const width = schema.classes.length;
    const state = snapshot ? unpack(1, snapshot) : { counts: new Float64Array(width), extra: 0 };
    const sound = {
      predict: async ({ rows }) =>
        Float32Array.from({ length: rows * width }, (_, at) => state.counts[at % width] + state.extra),
      async learn(_batch, oracle) {
        for (const label of oracle.draw().labels) state.counts[label]++;
        return {};
      },
      snapshot: async () => pack(1, state),
    };
    return { ...sound, ...fault(sound, state, schema) };
  };
  return { definition: { name: 'faulty', create, ...definition }, options: {} };
}

/** Adds to every score what `term` makes of the batch and the state. */
const scoring = (term, definition = {}) =>
  learnerWith(
    (sound, state, schema) => ({
      async predict(batch) {
        const added = await term(batch, state, schema);
        return (await sound.predict(batch)).map((score) => score + added);
      },
    }),
    definition,
  );

/** Calls `step` before it learns. */
const learning = (step, definition = {}) =>
  learnerWith(
    (sound, state) => ({
      async learn(batch, oracle) {
        step(batch, oracle, state);
        return sound.learn(batch, oracle);
      },
    }),
    definition,
  );

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const column = (batch, at) => batch.features().filter((_, place) => place % 4 === at);
const range = (values) => Math.max(...values) - Math.min(...values);
const sharedCounter = { name: 'count', run: (input) => ++input.count };
const countInTasks = async (batch) => {
  const input = { count: 0 };
  return total(await batch.map(sharedCounter, () => input));
};
const squaring = scoring((batch) => total(batch.features().map((value) => value * value)));
const logOfCounts = scoring((_batch, { counts }) => total(counts.map(Math.log)));

/** It claims not to read its scores, but reports how many there were. */
const readsOwnScores = {
  definition: {
    ...naiveBayes,
    async create(...given) {
      const sound = await naiveBayes.create(...given);
      let rules = 0;
      return {
        ...sound,
        async predict(batch) {
          const scores = await sound.predict(batch);
          rules = scores.length;
          return scores;
        },
        learn: async (batch, oracle) => ({ ...(await sound.learn(batch, oracle)), rules }),
      };
    },
  },
  options: {},
  hostStream: hostTemporarily,
};

/** Naive Bayes over a schema with room to spare. `fault` changes the features that it sees and the scores that it gives. */
function roomy(fault) {
  const create = async (first, options, seed, snapshot) => {
    const widen = (feature) => (feature.categories ? { ...feature, categories: Array(80).fill('') } : feature);
    const sound = await naiveBayes.create(
      { features: first.features.map(widen), classes: Array(40).fill('') },
      options,
      seed,
      snapshot,
    );
    const known = { first, schema: first, growths: 0 };
    return {
      async predict(batch) {
        const classes = known.schema.classes.length;
        const features = batch.features().map((value, at) => fault.feature?.(value, at % 4, known) ?? value);
        const scores = await sound.predict(new MemoryBatch(batch.index, batch.rows, features));
        return scores.filter((_, at) => at % 40 < classes).map((score, at) => fault.score(score, at % classes, known));
      },
      learn: (batch, oracle) => sound.learn(batch, oracle),
      snapshot: () => sound.snapshot(),
      grow: (schema) => void Object.assign(known, { schema, growths: known.growths + 1 }),
    };
  };
  return { definition: { name: 'faulty', create }, options: {} };
}
const same = (score) => score;
/** As if a learner could see which stream it is on: each has a number of its own. */
const instances = [];
const numberOf = (known) => (instances.includes(known) ? instances.indexOf(known) : instances.push(known) - 1);

const FAULTY = {
  "a feature's unit does not matter": [
    roomy({ score: same, feature: (value) => (Math.abs(value) < 1e-5 ? 0 : value) }),
    /was 9.%, and 3.% with the features times 1e-6/,
  ],
  'a late class is learned': [
    roomy({ score: (score, label, { first }) => (label > first.classes.length ? 0 : score) }),
    /got 0% of such rows right, but (9.|100)%/,
  ],
  'a late category is learned': [
    roomy({ score: same, feature: (value, column, { growths }) => (column === 3 && growths ? Number.NaN : value) }),
    /got [45].% of such rows/,
  ],
  'going on from a snapshot after growth equals an unbroken run': [
    roomy({ score: (score, _label, { growths }) => score + growths }),
    /after going on/,
  ],
  'later categories cannot change an earlier prediction': [
    roomy({ score: (score, _label, known) => score + numberOf(known) }),
    /further categories/,
  ],
  'scores stay finite when every row brings a category or a class': [
    roomy({ score: (score, _label, { growths }) => score / Math.max(0, 50 - growths) }),
    /not finite/,
  ],
  'it completes an ordinary run': [learnerWith(() => ({ predict: async () => new Float32Array(1) })), /gave 1 scores/],
  'the same seed gives the same result': [scoring(Math.random), /batch 2, row 1 .* in a second run/],
  'hidden labels cannot change a prediction': [
    learning(
      (_batch, oracle, state) => {
        const rows = oracle.available();
        state.extra += oracle.countCorrect(rows, new Uint16Array(rows.length));
      },
      { readsHiddenLabels: () => true },
    ),
    /did not buy/,
  ],
  'later rows cannot change an earlier prediction': [scoring((batch) => total(batch.features())), /batch 4, row 1 /],
  'the budget is never exceeded': [learning((_batch, oracle) => oracle.draw(5)), /asked for 5 labels/],
  'predicting changes nothing observable': [scoring((_batch, state) => state.extra++), /predicted other rows/],
  'predicting a batch in pieces gives the scores of predicting it whole': [scoring(({ rows }) => rows), /in pieces/],
  'it leaves the features unchanged': [learning((batch) => batch.features().fill(0)), /changed the features/],
  'it predicts before it has learned': [logOfCounts, /not finite/],
  'it learns from labels that are delayed by rows': [
    learnerWith((sound, state) => ({
      observe({ rows }) {
        state.rows = rows;
      },
      learn: (batch, oracle) =>
        batch.rows === state.rows ? sound.learn(batch, oracle) : Promise.reject(new Error('other rows')),
    })),
    /other rows/,
  ],
  'other workers give the same result': [scoring(countInTasks, { tasks: [sharedCounter] }), /on copies/],
  'keeping rows and labels on the hosts gives the same figures': [readsOwnScores, /batch 2 were others on the hosts/],
  'going on from a snapshot equals an unbroken run': [
    learnerWith((_sound, { counts }) => ({ snapshot: async () => pack(1, { counts, extra: 1 }) })),
    /after going on/,
  ],
  'scores stay finite on constant features': [scoring((batch) => 1 / range(column(batch, 0))), /not finite/],
  'scores stay finite on all-missing features': [scoring((batch) => batch.features()[1]), /not finite/],
  'scores stay finite on partly missing features': [scoring((batch) => total(batch.features())), /not finite/],
  'scores stay finite on huge features': [squaring, /not finite/],
  'scores stay finite on huge features after ordinary ones': [squaring, /not finite/],
  'scores stay finite on nominal features': [scoring((_b, _s, { features }) => features[0].offset), /not finite/],
  'scores stay finite on two classes': [scoring((_batch, { counts }) => counts[2]), /not finite/],
  'scores stay finite on one class': [logOfCounts, /not finite/],
  'scores stay finite on a late class': [logOfCounts, /not finite/],
  'scores stay finite on a partly labelled stream': [
    learning((_batch, oracle) => oracle.ask(Uint32Array.of(0))),
    /no label to buy/,
  ],
  'scores stay finite with no labels': [logOfCounts, /not finite/],
  'scores stay finite on batches of one row': [scoring(({ rows }) => 1 / (rows - 1)), /not finite/],
};

for (const { name, check } of PROPERTIES) {
  test(`"${name}" passes a sound learner and catches a faulty one`, async () => {
    await check(learnerWith(() => ({})));
    if (name in GROWTH_CHECKS) expect(await check(roomy({ score: same }))).toBeUndefined();
    const [subject, message] = FAULTY[name];
    await expect(check(subject)).rejects.toThrow(message);
    if (name !== PROPERTIES[0].name) await PROPERTIES[0].check(subject);
  });
}

test.each([
  [
    'the same seed gives the same result',
    /second run/,
    (_batch, state) => Object.assign(state, { extra: Math.random() }),
  ],
  ['it leaves the features unchanged', /changed the features/, (batch) => batch.features().fill(0)],
  [
    'going on from a snapshot equals an unbroken run',
    /after going on/,
    (_batch, state, calls) => Object.assign(state, { extra: calls }),
  ],
])('"%s" catches a fault in observe', async (property, message, step) => {
  const { check } = PROPERTIES.find(({ name }) => name === property);
  const observing = (act) =>
    learnerWith((_sound, state) => {
      let calls = 0;
      return { observe: (batch) => void act(batch, state, ++calls) };
    });
  await check(observing((_batch, state) => state.extra++));
  await expect(check(observing(step))).rejects.toThrow(message);
});

test('a task that the definition does not list is named', async () => {
  const { check } = PROPERTIES.find(({ name }) => name.startsWith('other workers'));
  await expect(check(scoring(countInTasks))).rejects.toThrow('"count" is not listed');
});

test('a resident that shares an object with its caller, or is not listed, is caught', async () => {
  const { check } = PROPERTIES.find(({ name }) => name.startsWith('other workers'));
  const counter = { name: 'counter', create: () => ({ add: (state) => state.extra++ }) };
  const subject = (residents) => {
    const create = (schema, options, seed, snapshot, workers = THIS_THREAD) => {
      const kept = workers.keep(counter, [0]);
      const { definition } = scoring(async (_batch, state) => (await kept.call('add', () => state))[0]);
      return definition.create(schema, options, seed, snapshot);
    };
    return { definition: { name: 'faulty', create, residents }, options: {} };
  };
  await expect(check(subject([counter]))).rejects.toThrow('on copies');
  await expect(check(subject([]))).rejects.toThrow('"counter" is not listed');
});
