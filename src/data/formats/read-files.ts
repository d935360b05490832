import { statSync } from 'node:fs';
import type { Engine } from '../../core/engine.js';
import { sum } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import { whole } from '../../core/support/wording.js';
import { readRows } from '../table/building/read-rows.js';
import type { RowSource } from '../table/columns/row-source.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import { removeTable } from '../table/writer.js';
import { asFile, type Bytes, changeCheck, fileBytes, type Meter, statusOf } from './bytes/bytes.js';
import { unpack } from './bytes/unpack.js';
import { isParquet, type Part, partsOf, startsAsParquet } from './files.js';
import { EmptyText, openText } from './text/open.js';
import type { TextOptions } from './text/parsing/syntax.js';

const ARRAYS_MARK = Buffer.from('\x93WESCOL\x01', 'latin1');

interface Context {
  engine: Engine;
  feedback: Feedback;
}

/** What is collected beside the rows while files are read. */
class Watch {
  readonly notices: string[] = [];
  /** Each throws if a file has changed since it was opened. */
  readonly checks: (() => void)[] = [];
  showProgress = (): void => {};

  constructor(private readonly feedback?: Feedback) {}

  /** Shows a meter for as long as the sources last. */
  async *metering(name: string, meter: Meter, sources: AsyncIterable<RowSource>): AsyncGenerator<RowSource> {
    const progress = this.feedback?.progress(`Reading ${name.replace(/^.*[/\\#](?=.)/, '')}`, meter.total, 'bytes');
    this.showProgress = () => progress?.update(meter.done);
    try {
      yield* sources;
    } finally {
      progress?.finish();
    }
  }

  checkUnchanged(): void {
    for (const check of this.checks) check();
  }
}

async function* parquetSources(name: string, parts: Part[], meter: Meter): AsyncGenerator<RowSource> {
  yield* (await import('./parquet/open.js')).openParquet(name, parts, meter);
}

async function* openFormat(bytes: Bytes, options: TextOptions, engine: Engine): AsyncGenerator<RowSource> {
  const start = await bytes.peek(ARRAYS_MARK.length);
  const isArrays = start.equals(ARRAYS_MARK);
  if (!isArrays && !startsAsParquet(start)) return yield* openText(bytes, options, engine);
  const { path, release } = await asFile(bytes);
  try {
    if (isArrays) yield* (await import('./arrays/open.js')).openArrays(bytes.name, path, bytes.meter);
    else yield* parquetSources(bytes.name, [{ name: bytes.name, path, partition: new Map() }], bytes.meter);
  } finally {
    release();
  }
}

function unpacked(file: Bytes, options: ReadOptions, watch: Watch): AsyncGenerator<Bytes> {
  if (file.checkUnchanged) watch.checks.push(file.checkUnchanged);
  return unpack(file, options.members ?? [], { member: options.member, notice: (text) => watch.notices.push(text) });
}

/** The sources of rows in one file of any format, compressed or not. Each is read before the next is asked for. */
export async function* openSources(
  open: () => Bytes,
  options: TextOptions,
  engine: Engine,
  watch = new Watch(),
): AsyncGenerator<RowSource> {
  for await (const bytes of unpacked(open(), options, watch)) {
    yield* watch.metering(bytes.name, bytes.meter, openFormat(bytes, options, engine));
  }
  watch.checks.at(-1)?.();
}

/** A file that has changed is reported in place of any error, since it may be the cause. */
async function readWatched(
  sources: (watch: Watch) => AsyncIterable<RowSource>,
  options: ReadOptions,
  { feedback }: Context,
): Promise<Reading> {
  const watch = new Watch(feedback);
  let reading: Reading | undefined;
  try {
    reading = await readRows(sources(watch), options, { onBlock: () => watch.showProgress() });
    watch.checkUnchanged();
    return { ...reading, notices: [...watch.notices, ...reading.notices] };
  } catch (error) {
    if (reading) removeTable(reading.table);
    watch.checkUnchanged();
    throw error;
  }
}

/** One temporary table of the rows of files in any format, compressed or not. They are opened one at a time. */
export function readFiles(files: (() => Bytes)[], options: ReadOptions, context: Context): Promise<Reading> {
  async function* sources(watch: Watch): AsyncGenerator<RowSource> {
    for (const open of files) yield* openSources(open, options, context.engine, watch);
  }
  return readWatched(sources, options, context);
}

/** The first file that has rows shows whether they all have a header. `meter` counts the files that are done. */
async function* textSources(
  parts: Part[],
  options: ReadOptions,
  { engine, watch, meter }: { engine: Engine; watch: Watch; meter: Meter },
): AsyncGenerator<RowSource> {
  let later: TextOptions | undefined;
  for (const { name, path } of parts) {
    const file = fileBytes(name, path);
    try {
      for await (const bytes of unpacked(file, options, watch)) {
        for await (const source of openFormat(bytes, later ?? options, engine)) {
          if (source.sample.length === 0) continue;
          const heading = source.header === false ? { header: false } : { headings: source.names };
          later ??= { ...options, ...heading, isSparse: source.sparse !== undefined };
          yield source;
        }
      }
    } catch (error) {
      if (!(error instanceof EmptyText)) throw error;
    }
    meter.done += file.meter.total ?? 0;
  }
}

/** One temporary table of the rows of all the files in a folder, or of those that match a pattern. */
export async function readSeveral(text: string, options: ReadOptions, context: Context): Promise<Reading> {
  const parts = partsOf(text);
  if (parts.length === 0) {
    if (!statusOf(text)) throw new UserError(`No file matches ${text}.`, 'check the pattern');
    throw new UserError(
      `${text} is a folder, and holds no data files.`,
      "a pattern for those below it: 'FOLDER/*/*.csv'",
    );
  }
  const meter = { done: 0, total: sum(parts.map(({ path }) => statSync(path).size)) };
  function sources(watch: Watch): AsyncIterable<RowSource> {
    if (parts.every(isParquet)) {
      for (const { name, path } of parts) watch.checks.push(changeCheck(name, () => statusOf(path)));
      return watch.metering(text, meter, parquetSources(text, parts, meter));
    }
    if (parts.length > 1) {
      const range = `from ${parts[0].name} to ${parts[parts.length - 1].name}`;
      watch.notices.push(`The ${whole(parts.length)} files of ${text} are read in the order of their names, ${range}.`);
    }
    return watch.metering(text, meter, textSources(parts, options, { engine: context.engine, watch, meter }));
  }
  return readWatched(sources, { ...options, hasSeveralFiles: parts.length > 1 }, context);
}
