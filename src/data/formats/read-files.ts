import { statSync } from 'node:fs';
import type { Engine } from '../../core/engine.js';
import type { Feedback } from '../../core/support/feedback.js';
import { readRows } from '../table/building/read-rows.js';
import type { RowSource } from '../table/columns/row-source.js';
import type { Admit, Reading, ReadOptions } from '../table/reading.js';
import { asFile, type Bytes, type Meter } from './bytes/bytes.js';
import { unpack } from './bytes/unpack.js';
import type { ParquetPart } from './parquet/parts.js';
import { openText } from './text/open.js';

interface Context {
  engine: Engine;
  feedback: Feedback;
  admit?: Admit;
}

/** The file, or folder of files, that is being read. */
interface Opened {
  name: string;
  meter: Meter;
  /** Yields its one source, and removes what it needed on disk afterwards. */
  source: AsyncGenerator<RowSource>;
}

async function* parquetSource(name: string, parts: ParquetPart[], meter: Meter): AsyncGenerator<RowSource> {
  yield await (await import('./parquet/open.js')).openParquet(name, parts, meter);
}

async function* openFormat(bytes: Bytes, options: ReadOptions, engine: Engine): AsyncGenerator<RowSource> {
  const isParquet = /^PAR1[^ -~]/.test((await bytes.peek(5)).toString('latin1'));
  if (!isParquet) return yield* openText(bytes, options, engine);
  const { path, release } = await asFile(bytes);
  try {
    yield* parquetSource(bytes.name, [{ name: bytes.name, path, partition: new Map() }], bytes.meter);
  } finally {
    release();
  }
}

/** The sources of rows in one file of any format, compressed or not. Each is read before the next is asked for. */
export async function* openSources(open: () => Bytes, options: ReadOptions, engine: Engine): AsyncGenerator<RowSource> {
  for await (const bytes of unpack(open(), [], { member: options.member })) yield* openFormat(bytes, options, engine);
}

function readShowingProgress(
  files: AsyncIterable<Opened> | Opened[],
  options: ReadOptions,
  { feedback, admit }: Context,
): Promise<Reading> {
  let showProgress = (): void => {};
  async function* sources(): AsyncGenerator<RowSource> {
    for await (const { name, meter, source } of files) {
      const progress = feedback.progress(`Reading ${name.replace(/^.*[/\\#](?=.)/, '')}`, meter.total, 'bytes');
      showProgress = () => progress.update(meter.done);
      try {
        yield* source;
      } finally {
        progress.finish();
      }
    }
  }
  return readRows(sources(), options, { admit, onBlock: () => showProgress() });
}

/** One temporary table of the rows of files in any format, compressed or not. They are opened one at a time. */
export async function readFiles(files: (() => Bytes)[], options: ReadOptions, context: Context): Promise<Reading> {
  const notices: string[] = [];
  const unpacking = { member: options.member, notice: (text: string) => notices.push(text) };
  async function* opened(): AsyncGenerator<Opened> {
    for (const open of files) {
      for await (const bytes of unpack(open(), options.members ?? [], unpacking)) {
        yield { name: bytes.name, meter: bytes.meter, source: openFormat(bytes, options, context.engine) };
      }
    }
  }
  const reading = await readShowingProgress(opened(), options, context);
  return { ...reading, notices: [...notices, ...reading.notices] };
}

/** One temporary table of the rows of a folder of Parquet files. */
export function readParts(
  name: string,
  parts: ParquetPart[],
  options: ReadOptions,
  context: Context,
): Promise<Reading> {
  const meter = { done: 0, total: parts.reduce((bytes, { path }) => bytes + statSync(path).size, 0) };
  return readShowingProgress([{ name, meter, source: parquetSource(name, parts, meter) }], options, context);
}
