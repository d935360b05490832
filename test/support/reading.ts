import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { SILENT } from '../../src/core/support/feedback.js';
import { parsePieceRoutine } from '../../src/data/formats/text/parsing/routine.js';
import { openStream } from '../../src/data/stream.js';
import { readFeatures, readIds, readLabels, readLabelTimes, readTimes } from '../../src/data/table/table.js';
import { inlineEngine } from '../../src/engines/inline.js';
import { scratchFolder } from './cli.js';

export const READING_ENGINE = inlineEngine((jobs) =>
  Promise.all(jobs.map(({ input }) => parsePieceRoutine.run(input))),
);

/** A table's rows as the source wrote them: numbers, names, and null where nothing is. The label comes last. */
export function rowsOf(table) {
  const { features, classes } = table.schema;
  const [values, labels] = [readFeatures(table), readLabels(table)].map((reader) => {
    const cells = reader.read(0, table.rows);
    reader.close();
    return cells;
  });
  return Array.from(labels, (label, row) => [
    ...features.map((feature, slot) => {
      const value = values[row * features.length + slot];
      if (Number.isNaN(value)) return null;
      return feature.kind === 'nominal' ? feature.categories[value] : value + feature.offset;
    }),
    classes[label] ?? null,
  ]);
}

/** A table's times, label times and ids, as far as it has them. */
export function extrasOf(table) {
  const all = (reader) => {
    const values = [...reader.read(0, table.rows)];
    reader.close();
    return values;
  };
  const { time, labelTime, id } = table.has ?? {};
  return {
    times: time && all(readTimes(table)),
    labelTimes: labelTime && all(readLabelTimes(table)),
    ids: id && all(readIds(table)),
  };
}

/** Reads streams in this process, with a home folder that lasts for one test. */
export function reader() {
  const folder = scratchFolder();
  const home = join(folder, 'home');
  vi.stubEnv('WESCATTER_HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  let written = 0;

  function write(contents, name = `file-${++written}.csv`) {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  }

  async function open(source, { known = undefined, seed = 1, engine = READING_ENGINE, ...options } = {}) {
    const notices = [];
    const feedback = { ...SILENT, notice: (text) => notices.push(text) };
    const stream = await openStream({ source, ...options }, engine, feedback, { known });
    const { table, record, batchSizes } = await stream.table(seed);
    const names = table.schema.features.map(({ name }) => name);
    return { table, record, batchSizes, names, notices: notices.join('\n'), rows: () => rowsOf(table) };
  }

  const read = (contents, options = {}) => open(write(contents), options);
  const rows = async (contents, options = {}) => (await read(contents, options)).rows();
  return { folder, home, write, open, read, rows };
}

/** The message and remedy of the error that a promise ends in, which must have this exit code. */
export async function refusal(promise, exitCode = 2) {
  const error = await promise.then(
    () => new Error('Nothing was refused.'),
    (thrown) => thrown,
  );
  if (error.exitCode !== exitCode) throw error;
  return `${error.message} Try this: ${error.remedy}`;
}

/** CSV lines made by a function of the row number. */
export const lines = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('');
