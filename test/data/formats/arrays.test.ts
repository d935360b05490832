import { expect, test } from 'vitest';
import { extrasOf, lines, reader, refusal } from '../../support/reading.js';

/** The bytes of a table. Typed arrays anywhere in the footer are stored, and replaced by their places. */
function arrayFile(footer) {
  const parts = [Buffer.from('\x93WESCOL\x01', 'latin1')];
  const text = JSON.stringify(footer, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const at = Buffer.concat(parts).length;
    parts.push(Buffer.from(value.buffer));
    return { type: { Float64Array: 'f8', Float32Array: 'f4', Int32Array: 'i4' }[value.constructor.name], at };
  });
  return Buffer.concat([...parts, Buffer.from(text), Buffer.from(Uint32Array.of(Buffer.byteLength(text)).buffer)]);
}

test('typed columns give the table of the same rows in CSV', async () => {
  const rows = 9000;
  const each = (Type, value) => Type.from({ length: rows }, (_, row) => value(row));
  const columns = [
    { name: 'x', kind: 'number', values: each(Float64Array, (row) => (row % 9 ? Math.sin(row) : Number.NaN)) },
    { name: 'large', kind: 'number', values: each(Float64Array, (row) => 1e9 + ((row * 37) % 1000) / 4) },
    { name: 'town', kind: 'category', values: each(Int32Array, (row) => 1 - (row % 3)), names: ['Köln', 'Oslo'] },
    { name: 'at', kind: 'time', values: each(Float64Array, (row) => 1e11 + 1000 * (row - 50)) },
    { name: 'y', kind: 'number', values: each(Int32Array, (row) => (row * row) % 3) },
  ];
  const written = ({ kind, values, names }, row) =>
    kind === 'time' ? new Date(values[row]).toISOString() : names ? names[values[row]] : values[row];
  const csv = `x,large,town,at,y\n${lines(rows, (row) => columns.map((column) => written(column, row)).join())}`;
  const { read } = reader();
  const seen = ({ table }) => [table.schema, table.fingerprint, extrasOf(table).times[0]];
  expect(seen(await read(arrayFile({ rows, columns }), { time: 'at' }))).toEqual(seen(await read(csv, { time: 'at' })));
});

const SPARSE = {
  rows: 3,
  columns: [{ name: 'class', kind: 'number', values: Int32Array.of(1, 0, 1) }],
  sparse: { ends: Int32Array.of(2, 2, 3), indices: Int32Array.of(0, 4999, 7), values: Float32Array.of(0.5, 1, -2) },
};

test('a sparse matrix gives the tokens of the same rows in LIBSVM', async () => {
  const { read } = reader();
  const [arrays, text] = [await read(arrayFile(SPARSE)), await read('1 1:0.5 5000:1\n0\n1 8:-2\n')];
  expect([arrays.table.schema, arrays.table.fingerprint]).toEqual([text.table.schema, text.table.fingerprint]);
});

test('a file that is cut off, or shorter than it says, is refused', async () => {
  const { read } = reader();
  expect(await refusal(read(arrayFile(SPARSE).subarray(0, -9)))).toMatch(/cut off or damaged/);
  expect(await refusal(read(arrayFile({ ...SPARSE, rows: 1e6 })))).toMatch(/cut off or damaged/);
});
