import type { SendOrder } from '../protocol/hosted.js';
import { labelsAllowed } from '../protocol/labels/budget.js';
import type { MemoryStream } from '../protocol/memory-source.js';
import { QUERY_STRATEGIES } from '../protocol/queries/index.js';
import { NO_LABEL } from '../schema.js';
import { Failure } from '../support/errors.js';
import {
  checkPredictions,
  extraPredictions,
  inPieces,
  restarts,
  tasksElsewhere,
  watchFeatures,
  workersElsewhere,
} from './disturbances.js';
import { GROWTH_CHECKS, growingStream } from './growth.js';
import {
  AWKWARD_STREAMS,
  BATCH_SIZE,
  driftingStream,
  otherClass,
  steadyStream,
  withFeatures,
  withLabels,
} from './streams.js';
import {
  accuracyOf,
  expectSameFigures,
  expectSameRun,
  expectSameScores,
  percent,
  type Subject,
  trace,
} from './trace.js';

/** Something that holds for every learner. */
export interface Property {
  name: string;
  /** A property that must hold before this one can be judged. */
  restsOn?: Property;
  /** Set if a user's learner may break it: what the user loses by that. */
  ifBroken?: string;
  /** Throws if the learner breaks it. Where it does not apply, returns why. */
  check(subject: Subject): Promise<string | undefined>;
}

function always(name: string, restsOn: Property | undefined, check: (subject: Subject) => Promise<unknown>): Property {
  return { name, restsOn, check: (subject) => check(subject).then(() => undefined) };
}

const shortStream = () => driftingStream(5 * BATCH_SIZE);

const runs = always('it completes an ordinary run', undefined, (subject) =>
  trace(subject, shortStream(), { labels: 1 }),
);

const sameSeed = always('the same seed gives the same result', runs, async (subject) => {
  const stream = driftingStream();
  expectSameRun(await trace(subject, stream), await trace(subject, stream), 'in a second run');
});

const hiddenLabels = always('hidden labels cannot change a prediction', sameSeed, async (subject) => {
  const stream = driftingStream();
  const original = await trace(subject, stream);
  const bought = original.settled.flatMap(({ revealed = [] }) => [...revealed]);
  const changed = withLabels(stream, (label, row) => (bought[row] ? label : otherClass(label)));
  expectSameScores(original, await trace(subject, changed), 'once the labels that it did not buy were changed');
});

const laterRows = always('later rows cannot change an earlier prediction', sameSeed, async (subject) => {
  const stream = shortStream();
  const cut = 3 * BATCH_SIZE + 37;
  const moved = withFeatures(stream, (value, row) => (row < cut ? value : 20 - 4 * value));
  const changed = withLabels(moved, (label, row) => (row < cut ? label : otherClass(label)));
  expectSameScores(await trace(subject, stream), await trace(subject, changed), 'once later rows were changed', cut);
});

const budget = always('the budget is never exceeded', runs, async (subject) => {
  for (const labels of [0.005, 0.29]) {
    let [rows, bought] = [0, 0];
    for (const record of (await trace(subject, shortStream(), { labels })).records) {
      rows += record.rows;
      bought += record.labels;
      if (bought > labelsAllowed(labels, rows)) throw new Failure(`It bought ${bought} of ${rows} labels.`);
    }
  }
});

const purePrediction = always('predicting changes nothing observable', sameSeed, async (subject) => {
  const stream = driftingStream();
  const disturbed = await trace(subject, stream, {}, extraPredictions);
  expectSameRun(await trace(subject, stream), disturbed, 'once it had also predicted other rows');
});

const pieces: Property = {
  ...always('predicting a batch in pieces gives the scores of predicting it whole', purePrediction, async (subject) => {
    const stream = driftingStream();
    const whole = await trace(subject, stream, { partitions: 1 });
    const disturbed = await trace(subject, stream, { partitions: 1 }, inPieces([1, 7, 1, 2, 64, 13]));
    expectSameRun(whole, disturbed, 'when the batch was predicted in pieces');
  }),
  ifBroken:
    'Under `wescatter live`, its predictions will depend on how the rows arrive. Other commands are not affected.',
};

/** Rounding can tip a close decision, and a learner then goes another way. So the accuracies need only be this near. */
const SAME_ACCURACY = 0.03;
const UNITS = [
  [1e-6, 1e-6, 1e-6, 1e-6],
  [1e6, 1e6, 1e6, 1e6],
  [1e-12, 1, 1e12, 1e-9],
];

const units: Property = {
  ...always("a feature's unit does not matter", sameSeed, async (subject) => {
    const stream = steadyStream();
    const accuracyIn = async (unit: number[]): Promise<number> => {
      const scaled = withFeatures(stream, (value, _row, column) => value * unit[column]);
      return accuracyOf((await trace(subject, scaled, { labels: 0.5 })).settled);
    };
    const plain = await accuracyIn([1, 1, 1, 1]);
    for (const unit of UNITS) {
      const accuracy = await accuracyIn(unit);
      if (Math.abs(accuracy - plain) <= SAME_ACCURACY) continue;
      const factors = unit.map((factor) => factor.toExponential()).join(', ');
      throw new Failure(
        `Its accuracy was ${percent(plain)}, and ${percent(accuracy)} with the features times ${factors}.`,
      );
    }
  }),
  ifBroken: 'Its results will depend on the units of the columns. Scale them in the learner.',
};

/** Learners keep a small batch on one thread, and so does the protocol. */
const LARGE_BATCHES = { batchSize: 2100, partitions: 4, labels: 0.05 };

/** Below this, `boost` keeps its scores on the calling thread. */
const HOSTED_BATCHES = { ...LARGE_BATCHES, batchSize: 8400, labels: 0.01 };

function largeStreams({ batchSize } = LARGE_BATCHES): MemoryStream[] {
  const withGaps = withLabels(driftingStream(4 * batchSize), (label, row) => (row % 7 === 3 ? NO_LABEL : label));
  return [withGaps, growingStream(5 * batchSize, 2.5 * batchSize)];
}

const workers: Property = {
  name: 'other workers give the same result',
  restsOn: sameSeed,
  async check(subject) {
    const { tasks = [], residents = [] } = subject.definition;
    const isParallel = tasks.length + residents.length > 0;
    const settings = isParallel ? LARGE_BATCHES : {};
    for (const stream of isParallel ? largeStreams() : [shortStream()]) {
      let calls = 0;
      const count = () => calls++;
      const elsewhere = { ...subject, workers: workersElsewhere(residents, count) };
      const disturbed = await trace(elsewhere, stream, settings, tasksElsewhere(tasks, count));
      if (calls === 0) return 'it works on one thread';
      expectSameRun(await trace(subject, stream, settings), disturbed, 'with its work done elsewhere, on copies');
    }
    return undefined;
  },
};

const hosts: Property = {
  name: 'keeping rows and labels on the hosts gives the same figures',
  restsOn: sameSeed,
  async check(subject) {
    if (!subject.definition.tasks?.length) return 'it runs no tasks';
    if (!subject.hostStream) return 'there are no hosts';
    let orders = 0;
    for (const stream of largeStreams(HOSTED_BATCHES)) {
      const hosted = await subject.hostStream(stream, (hostsOf) => {
        const counted = (start: number, rows: number, partitions: number): SendOrder => {
          const send = hostsOf(start, rows, partitions);
          return (task, input, order) => {
            orders++;
            return send(task, input, order);
          };
        };
        return trace(subject, { ...stream, hostsOf: counted }, HOSTED_BATCHES);
      });
      if (orders === 0) return 'it needs its scores on the calling thread';
      expectSameFigures(await trace(subject, stream, HOSTED_BATCHES), hosted, 'on the hosts');
    }
    return undefined;
  },
};

export const SNAPSHOT_PROPERTY: Property = {
  name: 'going on from a snapshot equals an unbroken run',
  restsOn: sameSeed,
  async check(subject) {
    const stream = driftingStream();
    const query = subject.definition.choosesRows ? 'own' : (Object.keys(QUERY_STRATEGIES).at(-1) ?? 'random');
    for (const settings of [{}, { delay: 2, query }]) {
      let count = 0;
      const disturbance = restarts([1, 4, 8], () => count++);
      const broken = await trace(subject, stream, settings, disturbance);
      if (count === 0) return 'it has no snapshot';
      expectSameRun(await trace(subject, stream, settings), broken, 'after going on from a snapshot');
    }
    return undefined;
  },
};

/** The protocol itself refuses scores that are not finite or have the wrong shape, so some properties only run it. */
export const PROPERTIES: readonly Property[] = [
  runs,
  budget,
  sameSeed,
  hiddenLabels,
  laterRows,
  purePrediction,
  pieces,
  units,
  always('it leaves the features unchanged', runs, (subject) => trace(subject, shortStream(), {}, watchFeatures)),
  always('it predicts before it has learned', runs, (subject) =>
    trace(subject, shortStream(), { delay: 2 }, checkPredictions),
  ),
  always('it learns from labels that are delayed by rows', runs, (subject) =>
    trace(subject, shortStream(), { warmup: 50, delayRows: 170 }),
  ),
  workers,
  hosts,
  SNAPSHOT_PROPERTY,
  ...Object.entries(GROWTH_CHECKS).map(([name, check]) => ({ name, restsOn: sameSeed, check })),
  ...Object.entries(AWKWARD_STREAMS).map(([what, change]) =>
    always(`scores stay finite on ${what}`, runs, (subject) => trace(subject, change(shortStream()))),
  ),
  always('scores stay finite with no labels', runs, (subject) => trace(subject, shortStream(), { labels: 0 })),
  always('scores stay finite on batches of one row', runs, (subject) =>
    trace(subject, driftingStream(80), { batchSize: 1 }),
  ),
];
