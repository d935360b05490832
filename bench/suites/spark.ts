// What Spark costs, on a standalone cluster on this machine. `npm run bench -- spark PART` runs one of its parts.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine, Job } from '../../src/core/engine.js';
import { momentsTask } from '../../src/core/features/scaler.js';
import { sum } from '../../src/core/support/arrays.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { partitionRanges } from '../../src/core/task.js';
import { openStream, type StreamTable } from '../../src/data/stream.js';
import { featureFile } from '../../src/data/table/table.js';
import { SparkEngine } from '../../src/engines/spark/engine.js';
import { withEngines } from '../../src/run/engines.js';
import { chooseLearner, planRun } from '../../src/run/execution/plan.js';
import { performRun } from '../../src/run/execution/table-run.js';
import { descendantsOf, SparkCluster, WORKERS } from '../../test/support/spark-cluster.js';
import { HOME, measure, TOOLS, target } from '../measure.js';

const FEATURES = 28;
/** Each side of the overhead ratio runs this many Spark jobs, so that their JVMs are equally warm. */
const JOBS = 40;
const SMALL_BATCH = 1000;
const ROWS = 4_000_000;
/** Rows and partitions of a batch. */
const SHAPES = [
  [166_667, 8],
  [1_000_000, 16],
  [1_000_000, 1000],
];
const WIDE = 200;
const MANY = 200;
/** Linux counts a process's time in hundredths of a second. */
const TICKS = 100;

const milliseconds = (seconds: number): string => `${(seconds * 1000).toFixed(1)} ms`;
const middle = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median seconds of a batch but the first, which is not tested; and the mean seconds of a batch's two parts. */
async function perBatch(
  rows: StreamTable,
  engine: Engine | undefined,
  batchSize: number,
  partitions: number,
  name = 'wescatternet',
): Promise<{ seconds: number; inTasks: number; serial: number }> {
  const plan = await planRun(rows, await chooseLearner({ name }), { seed: 1, batchSize, partitions });
  const { batches, timing } = await performRun(plan, { engine });
  return {
    seconds: middle(batches.slice(1).map((batch) => batch.timing.trainSeconds + batch.timing.testSeconds)),
    inTasks: timing.parallelSeconds / batches.length,
    serial: (timing.seconds - timing.parallelSeconds) / batches.length,
  };
}

function withRows<T>(
  count: number,
  use: (rows: StreamTable, threads: Engine) => Promise<T>,
  features = FEATURES,
): Promise<T> {
  return withEngines({ workers: WORKERS }, async ({ local }) => {
    const stream = await openStream({ source: `hyperplane:features=${features},rows=${count}` }, local, SILENT);
    return use(await stream.table(1), local).finally(() => stream.close());
  });
}

async function withSpark<T>(master: string, use: (spark: SparkEngine) => Promise<T>): Promise<T> {
  const started = performance.now();
  const spark = await SparkEngine.start({ master, conf: {} }, WORKERS);
  console.log(`Start-up: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  return use(spark).finally(() => spark.close());
}

function emptyJob(master: string, ...conf: string[]): number {
  const script = ['bench/spark-empty-job.py', String(WORKERS), String(JOBS)];
  return Number(measure('spark-submit', ['--master', master, ...conf, ...script]).stdout);
}

/** A batch of WeScatterNet is two Spark jobs: one tests and one trains. */
async function overhead(master: string): Promise<void> {
  const plain = emptyJob(master);
  console.log(`Empty Spark job: ${milliseconds(plain)}`);
  const added = await withRows((SMALL_BATCH * JOBS) / 2, (rows) =>
    withSpark(master, async (spark) => {
      const onSpark = await perBatch(rows, spark, SMALL_BATCH, WORKERS);
      return onSpark.seconds - (await perBatch(rows, undefined, SMALL_BATCH, WORKERS)).seconds;
    }),
  );
  console.log(`Spark adds ${milliseconds(added)} to a batch of ${SMALL_BATCH} rows`);
  target('overhead per batch / empty Spark job', added / plain, { atMost: 1.5 });
  const tuned = emptyJob(master, '--conf', 'spark.python.unix.domain.socket.enabled=true');
  console.log(`Empty Spark job with Unix sockets, which the engine turns on: ${milliseconds(tuned)}`);
  target('overhead per job / that job', added / 2 / tuned, { atMost: 1.5 });
}

/** Processor time of Spark's driver so far: its JVM and its Python. */
function driverSeconds(): number {
  const drivers = descendantsOf(process.pid).filter(({ command }) => command.includes('wescatter_spark_driver.py'));
  const ticks = drivers.flatMap(({ pid }) => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return fields.slice(11, 13).map(Number);
  });
  return sum(ticks) / TICKS;
}

/** A job of many tiny tasks shows what one more core costs the driver. */
async function taskCost(rows: StreamTable, spark: SparkEngine): Promise<void> {
  const span = { file: featureFile(rows.table), width: FEATURES, batchStart: 0 };
  const shares: Job[][] = partitionRanges(MANY, MANY).map((part) => [
    { name: momentsTask.name, input: null, rows: { ...span, part } },
  ]);
  const [driverBefore, started] = [driverSeconds(), performance.now()];
  await spark.runShares(shares);
  const waited = milliseconds((performance.now() - started) / 1000 / MANY);
  const inDriver = milliseconds((driverSeconds() - driverBefore) / MANY);
  console.log(`Each task of a job of ${MANY}: ${waited} on ${WORKERS} cores; driver's processor time ${inDriver}`);
}

/** The terms of the projections in docs/guide/spark.md. */
async function costs(master: string): Promise<void> {
  await withRows(ROWS, (rows, threads) =>
    withSpark(master, async (spark) => {
      console.log(`Table: ${statSync(featureFile(rows.table)).size / ROWS} bytes of features per row`);
      await taskCost(rows, spark);
      for (const [batchSize, partitions] of SHAPES) {
        console.log(`Batches of ${batchSize} rows in ${partitions} partitions`);
        const [bytesBefore, driverBefore] = [spark.bytesThroughDriver, driverSeconds()];
        for (const engine of [threads, spark]) {
          const { seconds, inTasks, serial } = await perBatch(rows, engine, batchSize, partitions);
          const parts = `${milliseconds(inTasks)} in tasks and ${milliseconds(serial)} in the command line`;
          console.log(`  ${engine.name}: median ${milliseconds(seconds)}; mean ${parts}`);
        }
        const batches = Math.ceil(ROWS / batchSize);
        const megabytes = ((spark.bytesThroughDriver - bytesBefore) / batches / 1e6).toFixed(1);
        console.log(
          `  driver: ${megabytes} MB and ${milliseconds((driverSeconds() - driverBefore) / batches)} a batch`,
        );
      }
    }),
  );
}

/** How much of each learner's time a cluster could share out. Measured on threads. */
async function learners(): Promise<void> {
  const [batchSize, partitions] = SHAPES[0];
  const perRow = (seconds: number): string => `${((seconds / batchSize) * 1e6).toFixed(2)} µs`;
  async function report(names: string[], rows: StreamTable, threads: Engine): Promise<void> {
    for (const name of names) {
      const pass = () => perBatch(rows, threads, batchSize, partitions, name);
      // The first pass only lets the threads start and compile.
      const { inTasks, serial } = await pass().then(pass);
      const parts = `${perRow(inTasks * WORKERS)} of a core in tasks and ${perRow(serial)} in the command line`;
      console.log(`${name}, ${rows.record.features} features, per row: ${parts}`);
    }
  }
  const partitioned = ['wescatternet', 'linear', 'scalable-panfis', 'boost'];
  await withRows(4 * batchSize, (rows, threads) => report(partitioned, rows, threads));
  await withRows(3 * batchSize, (rows, threads) => report(['wescatternet'], rows, threads), WIDE);
}

const [chosen] = process.argv.slice(3);
const isChosen = ({ name }: { name: string }): boolean => (chosen ?? name) === name;
process.env.WESCATTER_HOME = HOME;
if (isChosen(learners)) await learners();
const onCluster = [overhead, costs].filter(isChosen);
if (onCluster.length > 0) {
  const cluster = await new SparkCluster(join(TOOLS, 'spark')).start();
  Object.assign(process.env, cluster.env);
  for (const part of onCluster) await part(cluster.url);
  cluster.stop();
}
