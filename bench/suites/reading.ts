// npm run bench -- reading [PART...]. The part `growth` reads 11 million rows, and runs only when it is named.
import { readFileSync, rmSync } from 'node:fs';
import { Readable } from 'node:stream';
import { SILENT } from '../../src/core/support/feedback.js';
import { readLive } from '../../src/data/formats/live/read-live.js';
import { openStream } from '../../src/data/stream.js';
import type { ReadOptions } from '../../src/data/table/reading.js';
import { withEngines } from '../../src/run/engines.js';
import { PART_NAMES } from '../contest.js';
import { linesOf, repeated } from '../files.js';
import { CURRENT, dataFile, HOME, measure, runParts, runUncached, target } from '../measure.js';

const HIGGS = 'HIGGS.sample.csv.gz';
/** Copies of the 83,356 HIGGS rows that make a million. */
const MILLION = 12;
const PIPE_CHUNK_BYTES = 2 ** 16;
process.env.WESCATTER_HOME = HOME;

interface Timed {
  rows: number;
  seconds: number;
}

/** Prints and returns the median of three repeats. */
async function timed(what: string, countRows: () => Promise<number>): Promise<Timed> {
  const repeats: Timed[] = [];
  for (let repeat = 0; repeat < 3; repeat++) {
    rmSync(HOME, { recursive: true, force: true });
    const started = performance.now();
    repeats.push({ rows: await countRows(), seconds: (performance.now() - started) / 1000 });
  }
  const { rows, seconds } = repeats.sort((a, b) => a.seconds - b.seconds)[1];
  console.log(`${what}: ${rows} rows in ${seconds.toFixed(2)} s, ${(rows / seconds / 1e6).toFixed(2)}M rows/s`);
  return { rows, seconds };
}

/** From the file to its table, the start of the workers included. */
function timeFile(what: string, source: string, label: string, workers: number): Promise<Timed> {
  return timed(`${what}, ${workers} worker(s)`, () =>
    withEngines({ workers }, async ({ local }) => {
      const stream = await openStream({ source, target: label }, local, SILENT);
      const { table } = await stream.table(1);
      await stream.close();
      return table.rows;
    }),
  );
}

async function text(): Promise<void> {
  const higgs = repeated('higgs.csv', linesOf(HIGGS), 2 * MILLION);
  await timeFile('HIGGS rows repeated, text', higgs, 'first', 1);
  const { rows, seconds } = await timeFile('HIGGS rows repeated, text', higgs, 'first', 2);
  target('million rows/s from text on 2 workers', rows / seconds / 1e6, { atLeast: 1.3 });
  rmSync(higgs);
  await timeFile('KDD 10% repeated, text', repeated('kdd.csv', linesOf('kddcup.data_10_percent.gz'), 4), 'last', 2);
}

const gzippedHiggs = (millions: number): string =>
  repeated(`higgs-${millions}m.csv.gz`, readFileSync(dataFile(HIGGS)), millions * MILLION);

async function gzip(): Promise<void> {
  const file = gzippedHiggs(1);
  const { seconds } = await timeFile('HIGGS rows repeated, gzip', file, 'first', 2);
  const alone = measure('sh', ['-c', 'gzip -dc "$0" > /dev/null', file]).seconds;
  target('times as fast as gzip -dc alone', alone / seconds, { atLeast: 1.3 });
  rmSync(file);
}

/** The live reader alone, on one thread, over chunks of the size that a pipe gives. */
async function timeLive(what: string, header: string, lines: string[], options: ReadOptions = {}): Promise<Timed> {
  const body = Buffer.from(`${lines.join('\n')}\n`);
  function* chunks(): Generator<Buffer> {
    yield Buffer.from(header);
    for (let copy = 0; copy < 12; copy++) {
      for (let at = 0; at < body.length; at += PIPE_CHUNK_BYTES) yield body.subarray(at, at + PIPE_CHUNK_BYTES);
    }
  }
  return timed(`Electricity rows repeated, live, ${what}`, async () => {
    const stream = await readLive(Readable.from(chunks()), { name: what, options, warmup: 1000 });
    let rows = 0;
    for await (const { labels } of stream?.parts ?? []) rows += labels.length;
    return rows;
  });
}

async function live(): Promise<void> {
  const [header, ...lines] = linesOf('elec.csv.gz');
  const keys = header.split(',');
  const objects = lines.map((line) => `{${line.split(',').map((cell, at) => `"${keys[at]}":${cell}`)}}`);
  const labelsApart = lines.map((line, row) => `r${row},${line.slice(0, -1)}\nr${row},${line.slice(-1)}`);
  const csv = await timeLive('CSV', `${header}\n`, lines);
  target('million rows/s of live CSV', csv.rows / csv.seconds / 1e6, { atLeast: 1 });
  await timeLive('CSV with each label on a line of its own', `id,${header}\n`, labelsApart, { id: 'id' });
  await timeLive('JSON Lines', '', objects);
}

/** A whole run that reads and shuffles, with the learner that costs least. */
function shuffledRun(millions: number): Timed & { peakMegabytes: number } {
  const flags = ['--target', 'first', '--shuffle', '--learner', 'majority', '--setting', 'large', '--workers', '2'];
  const run = runUncached(CURRENT, ['run', gzippedHiggs(millions), ...flags]);
  const { rows } = run.result.runs[0].stream;
  console.log(`Read and shuffled ${rows} rows in ${run.seconds.toFixed(1)} s and ${run.peakMegabytes.toFixed(0)} MB`);
  return { ...run, rows };
}

function growth(): void {
  const [small, large] = [shuffledRun(1), shuffledRun(11)];
  target('peak MB at 11M rows', large.peakMegabytes, { atMost: 600 });
  target('peak memory at 11M rows over that at 1M', large.peakMegabytes / small.peakMegabytes, { atMost: 1.25 });
  target('time per row at 11M rows over that at 1M', large.seconds / large.rows / (small.seconds / small.rows), {
    atMost: 1.25,
  });
}

await runParts({ text, gzip, live, growth }, PART_NAMES, ['text', 'gzip', 'live']);
