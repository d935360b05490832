import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { MemoryStream } from '../../src/core/protocol/memory-source.js';
import type { Feature } from '../../src/core/schema.js';
import { indices } from '../../src/core/support/arrays.js';
import { Random } from '../../src/core/support/random.js';

/** Rows as their file spells them, the class last and `?` for a missing value. Weka gets these, not our float32. */
export type TextTable = string[][];

export const UCI_FILES = {
  Adult: ['adult.data.gz', 'adult.test.gz'],
  MAGIC: ['magic04.data.gz'],
  Shuttle: ['shuttle.trn.gz', 'shuttle.tst.gz'],
  Letter: ['letter-recognition.data.gz'],
};
export type UciName = keyof typeof UCI_FILES;

/** In the files' order. Adult's test file has a comment line, and a full stop after each class. */
export function readUci(folder: string, name: UciName): TextTable {
  const lines = UCI_FILES[name].flatMap((file) => String(gunzipSync(readFileSync(join(folder, file)))).split('\n'));
  const rows = lines.filter((line) => /^\w/.test(line)).map((line) => line.replace(/\.?\s*$/, '').split(/[, ]+/));
  return name === 'Letter' ? rows.map(([label, ...values]) => [...values, label]) : rows;
}

export function shuffled(table: TextTable): TextTable {
  return Array.from(new Random(1, 'split').shuffle(indices(table.length)), (row) => table[row]);
}

/** The features and then the class. */
function columnsOf(table: TextTable): Feature[] {
  return table[0].map((_, column) => {
    const values = [...new Set(table.map((row) => row[column]))].filter((value) => value !== '?');
    const isNumeric = column < table[0].length - 1 && values.every((value) => Number.isFinite(Number(value)));
    const name = `x${column}`;
    return isNumeric ? { name, kind: 'numeric', offset: 0 } : { name, kind: 'nominal', categories: values.sort() };
  });
}

export function toArff(table: TextTable): string {
  const attributes = columnsOf(table).map(
    (column) => `@attribute ${column.name} ${column.kind === 'nominal' ? `{${column.categories}}` : 'numeric'}`,
  );
  return ['@relation rows', ...attributes, '@data', ...table.map(String), ''].join('\n');
}

export function toStream(table: TextTable): MemoryStream {
  const columns = columnsOf(table).slice(0, -1);
  const classes = [...new Set(table.map((row) => row[columns.length]))].sort();
  const features = table.flatMap((row) =>
    columns.map((column, at) =>
      column.kind === 'nominal' && row[at] !== '?' ? column.categories.indexOf(row[at]) : Number(row[at]),
    ),
  );
  return {
    schema: { features: columns, classes },
    features: new Float32Array(features),
    labels: Int16Array.from(table, (row) => classes.indexOf(row[columns.length])),
  };
}
