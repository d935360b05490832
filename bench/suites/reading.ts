import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { SILENT } from '../../src/core/support/feedback.js';
import { openStream } from '../../src/data/stream.js';
import { withEngines } from '../../src/run/hosts/engines.js';
import { dataFile, HOME, type Measured, measure, SCRATCH, target, wescatter } from '../measure.js';

const HIGGS = readFileSync(dataFile('HIGGS.sample.csv.gz'));
const KDD = readFileSync(dataFile('kddcup.data_10_percent.gz'));
/** Copies of the 83,356 HIGGS rows that make a million. */
const MILLION = 12;
process.env.WESCATTER_HOME = HOME;

function repeated(name: string, contents: Buffer, times: number): string {
  const path = join(SCRATCH, name);
  for (let copy = 0; copy < times; copy++) appendFileSync(path, contents);
  return path;
}

const clearCache = (): void => rmSync(HOME, { recursive: true, force: true });

/** From the file to its table, the start of the workers included. */
function read(source: string, label: string, workers: number): Promise<{ rows: number; seconds: number }> {
  return withEngines({ workers }, async ({ local }) => {
    const started = performance.now();
    const { table } = await (await openStream({ source, target: label }, local, SILENT)).table(1);
    return { rows: table.rows, seconds: (performance.now() - started) / 1000 };
  });
}

/** The median of three readings. */
async function timeReading(what: string, source: string, label: string, workers: number): ReturnType<typeof read> {
  const readings = [];
  for (let repeat = 0; repeat < 3; repeat++) {
    clearCache();
    readings.push(await read(source, label, workers));
  }
  const { rows, seconds } = readings.sort((a, b) => a.seconds - b.seconds)[1];
  const speed = (rows / seconds / 1e6).toFixed(2);
  console.log(`${what}, ${workers} worker(s): ${rows} rows in ${seconds.toFixed(2)} s, ${speed}M rows/s`);
  return { rows, seconds };
}

async function plainText(): Promise<void> {
  const higgs = repeated('higgs.csv', gunzipSync(HIGGS), 3 * MILLION);
  await timeReading('HIGGS rows repeated, text', higgs, 'first', 1);
  const { rows, seconds } = await timeReading('HIGGS rows repeated, text', higgs, 'first', 2);
  target('million rows/s from text on 2 workers', rows / seconds / 1e6, { atLeast: 1.3 });
  target('milliseconds to open the cached table', 1000 * (await read(higgs, 'first', 2)).seconds, { atMost: 10 });
  rmSync(higgs);
  await timeReading('KDD 10% repeated, text', repeated('kdd.csv', gunzipSync(KDD), 6), 'last', 2);
}

async function gzipped(small: string): Promise<void> {
  const { seconds } = await timeReading('HIGGS rows repeated, gzip', small, 'first', 2);
  const alone = measure('sh', ['-c', 'gzip -dc "$0" > /dev/null', small]).seconds;
  target('times as fast as gzip -dc alone', alone / seconds, { atLeast: 1.3 });
}

/** A whole run that reads and shuffles, with the learner that costs least. */
function shuffledRun(source: string): Measured & { rows: number } {
  clearCache();
  const flags = ['--target', 'first', '--shuffle', '--learner', 'majority', '--setting', 'large', '--workers', '2'];
  const run = wescatter('run', source, ...flags);
  const { rows } = run.result.runs[0].stream;
  console.log(`Read and shuffled ${rows} rows in ${run.seconds.toFixed(1)} s and ${run.peakMegabytes.toFixed(0)} MB`);
  return { ...run, rows };
}

function growth(smallFile: string): void {
  const small = shuffledRun(smallFile);
  const large = shuffledRun(repeated('higgs-11m.csv.gz', HIGGS, 11 * MILLION));
  target('peak MB at 11M rows', large.peakMegabytes, { atMost: 600 });
  target('peak memory at 11M rows over that at 1M', large.peakMegabytes / small.peakMegabytes, { atMost: 1.25 });
  target('time per row at 11M rows over that at 1M', large.seconds / large.rows / (small.seconds / small.rows), {
    atMost: 1.25,
  });
}

await plainText();
const small = repeated('higgs-1m.csv.gz', HIGGS, MILLION);
await gzipped(small);
growth(small);
