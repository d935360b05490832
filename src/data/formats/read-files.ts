import type { Feedback } from '../../core/support/feedback.js';
import type { Engine } from '../../engines/engine.js';
import { readRows } from '../table/building/read-rows.js';
import type { RowSource } from '../table/columns/row-source.js';
import type { Admit, Reading, ReadOptions } from '../table/reading.js';
import { asFile, type Bytes } from './bytes/bytes.js';
import { unpack } from './bytes/unpack.js';
import { openText } from './text/open.js';

/** Yields the one source that the bytes hold, and removes what it needed on disk afterwards. */
async function* openFormat(bytes: Bytes, options: ReadOptions, engine: Engine): AsyncGenerator<RowSource> {
  const isParquet = /^PAR1[^ -~]/.test((await bytes.peek(5)).toString('latin1'));
  if (!isParquet) return yield* openText(bytes, options, engine);
  const { path, release } = await asFile(bytes);
  try {
    yield await (await import('./parquet/open.js')).openParquet(bytes.name, path, bytes.meter);
  } finally {
    release();
  }
}

/** One temporary table of the rows of files in any format, packed or not. Each is opened when its turn comes. */
export async function readFiles(
  files: (() => Bytes)[],
  options: ReadOptions,
  { engine, feedback, admit }: { engine: Engine; feedback: Feedback; admit?: Admit },
): Promise<Reading> {
  let showProgress = (): void => {};
  async function* sources(): AsyncGenerator<RowSource> {
    for (const open of files) {
      for await (const bytes of unpack(open(), options.members ?? [])) {
        const progress = feedback.progress(
          `Reading ${bytes.name.replace(/^.*[/\\#]/, '')}`,
          bytes.meter.total,
          'bytes',
        );
        showProgress = () => progress.update(bytes.meter.done);
        try {
          yield* openFormat(bytes, options, engine);
        } finally {
          progress.finish();
        }
      }
    }
  }
  return readRows(sources(), options, { admit, onBlock: () => showProgress() });
}
