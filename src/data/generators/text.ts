import type { Feature } from '../../core/schema.js';
import { writeFloat } from '../../core/support/decimal.js';
import type { RowBlock } from '../table/table.js';
import type { StreamGenerator } from './generator.js';

/** The most bytes of a number or a generator's category, with its quotes and separator. */
const CELL_BYTES = 24;
const [COMMA, NEWLINE] = Buffer.from(',\n');

/** How a format writes a row. `before` has the text before each cell, and `after` that after the last. */
interface RowSyntax {
  before?: string[];
  after?: string;
  quote: string;
}

function blockText({ features, labels }: RowBlock, columns: Feature[], { before, after, quote }: RowSyntax): Buffer {
  const words = columns.map((column) =>
    column.kind === 'nominal' ? column.categories.map((name) => quote + name + quote) : undefined,
  );
  const bytes = Buffer.allocUnsafe(labels.length * (CELL_BYTES * columns.length + (before?.join('').length ?? 0)));
  const last = columns.length - 1;
  let end = 0;
  for (let row = 0, cell = 0; row < labels.length; row++) {
    for (let column = 0; column <= last; column++) {
      const value = column < last ? features[cell++] : labels[row];
      const names = words[column];
      if (before) end += bytes.write(before[column], end);
      end = names ? end + bytes.write(names[value], end) : writeFloat(bytes, end, value);
      if (column < last) bytes[end++] = COMMA;
    }
    if (after) end += bytes.write(after, end);
    bytes[end++] = NEWLINE;
  }
  return bytes.subarray(0, end);
}

function arffAttribute(column: Feature): string {
  return `@attribute ${column.name} ${column.kind === 'nominal' ? `{${column.categories.join(',')}}` : 'numeric'}\n`;
}

/** A generator's names are plain words, so no format has to escape them. */
const FORMATS = {
  csv: (columns) => ({ header: `${columns.map(({ name }) => name).join(',')}\n`, quote: '' }),
  arff: (columns) => ({ header: `@relation generated\n${columns.map(arffAttribute).join('')}@data\n`, quote: '' }),
  jsonl: (columns) => ({
    header: '',
    before: columns.map(({ name }, at) => `${at === 0 ? '{' : ''}"${name}":`),
    after: '}',
    quote: '"',
  }),
} satisfies Record<string, (columns: Feature[]) => RowSyntax & { header: string }>;
export type TextFormat = keyof typeof FORMATS;

/** A whole stream as text, piece by piece, with the class in the last column. */
export function* streamText({ schema, blocks }: StreamGenerator, seed: number, format: TextFormat): Generator<Buffer> {
  const columns: Feature[] = [...schema.features, { name: 'class', kind: 'nominal', categories: schema.classes }];
  const syntax = FORMATS[format](columns);
  yield Buffer.from(syntax.header);
  for (const block of blocks(seed)) yield blockText(block, columns, syntax);
}
