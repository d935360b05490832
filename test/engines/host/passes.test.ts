import { expect, onTestFinished, test, vi } from 'vitest';
import { buyLabels, testBatch, testTask, trainBatch, trainTask } from '../../../src/core/passes.js';
import { Evaluation } from '../../../src/core/protocol/evaluate.js';
import { evaluateInMemory, plainSettings } from '../../../src/core/protocol/memory-source.js';
import { Random } from '../../../src/core/support/random.js';
import { writeTable } from '../../../src/data/table/writer.js';
import { runJob } from '../../../src/engines/host/host.js';
import { TableSource } from '../../../src/engines/table-source.js';
import { scratchFolder, stable } from '../../support/cli.js';

const ROWS = 7003;

/** The first feature is the row's number. `gaps` leaves scattered rows, and one long stretch, without a label. */
function streamOf(classes, gaps) {
  const random = new Random(1, 'rows');
  const labels = Int16Array.from({ length: ROWS }, (_, row) =>
    gaps && (random.below(5) === 0 || (row > 2900 && row < 4700)) ? -1 : random.below(classes),
  );
  const features = Float32Array.from({ length: 3 * ROWS }, (_, at) => (at % 3 === 0 ? at / 3 : random.normal()));
  const schema = {
    features: ['row', 'a', 'b'].map((name) => ({ name, kind: 'numeric', offset: 0 })),
    classes: ['x', 'y', 'z'].slice(0, classes),
  };
  return { schema, features, labels };
}

function readAll(rows) {
  const values = new Float32Array(rows.count * rows.width);
  rows.read(values, 0, rows.count);
  return values;
}

const guess = testTask('guess', (classes, rows, predictions) => {
  const piece = new Float32Array(3 * 100);
  for (let start = 0; start < rows.count; start += 100) {
    const count = Math.min(100, rows.count - start);
    rows.read(piece, start, count);
    const scores = Float32Array.from({ length: count * classes }, (_, at) =>
      Math.sin(piece[3 * Math.floor(at / classes) + 1] * (1 + (at % classes))),
    );
    predictions.add(
      count,
      scores,
      Int16Array.from({ length: count }, (_, row) => (piece[3 * row + 2] > 0 ? 1 : -1)),
    );
  }
});

const report = trainTask('report', (_input, { labelled, pseudoLabelled }) =>
  [labelled, pseudoLabelled].map((rows) => ({
    features: readAll(rows),
    labels: rows.labels,
    bytes: rows.labels.buffer.byteLength,
  })),
);

/** A learner that learns nothing, and keeps all that its train passes were given. */
function witness(classes) {
  let tested = undefined as never;
  let predicted = {};
  const learner = {
    scoresOnHosts: true,
    given: [],
    labelsOnHosts: [],
    async predict(batch) {
      predicted = batch;
      tested = await testBatch(batch, guess, { input: classes, classes, pseudoRows: 7 });
      return tested.scores;
    },
    async learn(batch, oracle) {
      if (batch !== predicted) await learner.predict(batch);
      const purchase = buyLabels(batch, oracle, tested);
      learner.labelsOnHosts.push(!purchase.revealed);
      learner.given.push(await trainBatch(batch, report, { input: null, purchase, pseudoRows: 7 }));
      return { pseudoLabels: purchase.pseudoLabels };
    },
  };
  return learner;
}

/** Three hosts on this thread, which remembers one share only. So all but one must read their rows again to train. */
const threeHosts = {
  workers: 3,
  smallestBatch: 0,
  run: async (jobs) => jobs.map((job) => runJob(job.name === 'guess' ? guess : report, job)),
};

async function evaluateOnDisk(stream, learner, request, engine, observer) {
  vi.stubEnv('WESCATTER_HOME', scratchFolder());
  const table = await writeTable({ schema: stream.schema }, [stream]);
  const source = new TableSource(table, engine);
  onTestFinished(() => {
    source.close();
    vi.unstubAllEnvs();
  });
  const evaluation = new Evaluation(source, learner, plainSettings(stream, request), {
    labelledRows: table.labelledRows,
    observer,
  });
  await evaluation.run();
  return evaluation.finish();
}

const CASES = [
  { classes: 2, gaps: false, labels: 0.25 },
  { classes: 2, gaps: true, labels: 0.3, window: 777, threshold: 0.2 },
  { classes: 2, gaps: true, labels: 0, window: 5500 },
  { classes: 3, gaps: true, labels: 1, window: 50 },
  { classes: 3, gaps: false, labels: 1, window: 1500 },
].flatMap((request) => [
  { ...request, hosts: 1 },
  { ...request, hosts: 3 },
]);

test.each(CASES)('hosts give the figures and the training rows of the general path: %j', async (request) => {
  const { classes, gaps, hosts, ...settings } = { ...request, batchSize: 1500, partitions: 5 };
  const stream = streamOf(classes, gaps);
  const [hosted, general] = [witness(classes), witness(classes)];
  const found = await evaluateOnDisk(stream, hosted, settings, hosts > 1 ? threeHosts : undefined);
  expect(stable(found)).toEqual(stable(await evaluateInMemory(stream, general, settings)));
  expect(hosted.labelsOnHosts).toEqual(Array(5).fill(true));
  expect(general.labelsOnHosts).toEqual(Array(5).fill(false));
  expect(JSON.stringify(hosted.given)).toBe(JSON.stringify(general.given));
});

test.each([{}, { delay: 1 }, { delayRows: 400 }, { delay: 2, warmup: 1500 }])(
  "hosts give each row's scores and bought labels as the general path does: %j",
  async (delay) => {
    const stream = streamOf(3, true);
    const settings = { labels: 0.3, batchSize: 1500, partitions: 5, ...delay };
    const [hosted, general] = [witness(3), witness(3)];
    const [fromHosts, expected] = [[], []];
    const found = await evaluateOnDisk(stream, hosted, settings, threeHosts, {
      onSettled: (one) => fromHosts.push(one),
    });
    const plain = await evaluateInMemory(stream, general, settings, { onSettled: (one) => expected.push(one) });
    expect(stable(found)).toEqual(stable(plain));
    expect(JSON.stringify([fromHosts, hosted.given])).toBe(JSON.stringify([expected, general.given]));
    expect(hosted.labelsOnHosts.slice(1)).not.toContain(false);
    expect(fromHosts.at(-1).scores.length).toBeGreaterThan(0);
  },
);

test('a train pass gets the labels that were paid for, and no memory that holds others', async () => {
  const stream = streamOf(2, false);
  const learner = witness(2);
  const { summary } = await evaluateOnDisk(stream, learner, { labels: 0.1, batchSize: 1500, partitions: 2 });
  const parts = learner.given.flat().map(([labelled]) => labelled);
  expect(parts.flatMap(({ labels }) => [...labels])).toHaveLength(700);
  expect(summary.labelsUsed).toBe(700);
  for (const { features, labels, bytes } of parts) {
    expect([...labels]).toEqual([...labels].map((_, at) => stream.labels[features[3 * at]]));
    expect(bytes).toBe(2 * labels.length);
  }
});

test('hosts give no label to a train pass before it is bought', async () => {
  const learner = { ...witness(2), learn: (batch) => batch.hosts.train(report, null) };
  await expect(evaluateOnDisk(streamOf(2, false), learner, { batchSize: 1500 })).rejects.toThrow(
    'labels that were bought',
  );
});
