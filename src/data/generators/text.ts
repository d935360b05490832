import type { Feature, Schema } from '../../core/schema.js';
import type { RowBlock } from '../table/table.js';
import type { StreamGenerator } from './generator.js';

/** Nine significant digits tell any two float32 values apart. */
const DIGITS = 9;
const POWERS = Float64Array.from({ length: 14 }, (_, exponent) => Number(`1e${exponent}`));
/** The most bytes of a number or a generator's category, with its separator. */
const CELL_BYTES = 20;
const [ZERO, POINT, MINUS, COMMA, NEWLINE] = Buffer.from('0.-,\n');

/** Writes a float32 so that it reads back the same, and returns where it ends. It makes no string in the usual range, for speed. */
export function writeFloat(bytes: Buffer, start: number, value: number): number {
  const size = Math.abs(value);
  if (size !== 0 && !(size >= 1e-4 && size < 1e9)) return start + bytes.write(value.toPrecision(DIGITS), start);
  let decimals = 0;
  while (size !== 0 && size * POWERS[decimals] < POWERS[DIGITS - 1]) decimals++;
  let digits = Math.round(size * POWERS[decimals]) | 0;
  for (; decimals > 0 && digits % 10 === 0; decimals--) digits = (digits / 10) | 0;
  let count = decimals + 1;
  while (digits >= POWERS[count]) count++;
  const end = start + (value < 0 ? 1 : 0) + count + (decimals > 0 ? 1 : 0);
  bytes[start] = MINUS;
  for (let at = end, written = 1; written <= count; written++) {
    bytes[--at] = ZERO + (digits % 10);
    digits = (digits / 10) | 0;
    if (written === decimals) bytes[--at] = POINT;
  }
  return end;
}

function blockText({ features, labels }: RowBlock, schema: Schema): Buffer {
  const categories = schema.features.map((feature) => (feature.kind === 'nominal' ? feature.categories : undefined));
  const bytes = Buffer.allocUnsafe(CELL_BYTES * (features.length + labels.length));
  let end = 0;
  for (let row = 0, cell = 0; row < labels.length; row++) {
    for (const names of categories) {
      const value = features[cell++];
      end = names ? end + bytes.write(names[value], end) : writeFloat(bytes, end, value);
      bytes[end++] = COMMA;
    }
    end += bytes.write(schema.classes[labels[row]], end);
    bytes[end++] = NEWLINE;
  }
  return bytes.subarray(0, end);
}

function arffAttribute(column: Feature): string {
  return `@attribute ${column.name} ${column.kind === 'nominal' ? `{${column.categories.join(',')}}` : 'numeric'}\n`;
}

/** The formats differ only above the rows. A generator's names need no quotes in either. */
const HEADERS = {
  csv: (columns: Feature[]): string => `${columns.map(({ name }) => name).join(',')}\n`,
  arff: (columns: Feature[]): string => `@relation generated\n${columns.map(arffAttribute).join('')}@data\n`,
};
export type TextFormat = keyof typeof HEADERS;

/** A whole stream as text, piece by piece, with the class in the last column. */
export function* streamText({ schema, blocks }: StreamGenerator, seed: number, format: TextFormat): Generator<Buffer> {
  yield Buffer.from(
    HEADERS[format]([...schema.features, { name: 'class', kind: 'nominal', categories: schema.classes }]),
  );
  for (const block of blocks(seed)) yield blockText(block, schema);
}
