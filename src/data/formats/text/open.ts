import { UserError } from '../../../core/support/errors.js';
import type { Engine } from '../../../engines/engine.js';
import type { RowSource } from '../../table/columns/row-source.js';
import type { ReadOptions } from '../../table/reading.js';
import { Bytes } from '../bytes/bytes.js';
import { isArff, openArff } from './arff/open.js';
import { openDelimited } from './delimited/open.js';
import { Head } from './head.js';
import { isLibsvm, openLibsvm } from './libsvm/open.js';

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new UserError(`Unknown encoding "${encoding}".`, 'a name such as utf-8, utf-16, windows-1252 or shift_jis');
  }
}

async function* recode(bytes: Bytes, decoder: TextDecoder): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new UserError(`${bytes.name} is not ${decoder.encoding} text.`, 'another --encoding');
  }
}

/** Tells the text formats apart by their first lines, and yields the one source that the text is. */
export async function* openText(raw: Bytes, options: ReadOptions, engine: Engine): AsyncGenerator<RowSource> {
  const decoder = decoderFor(options.encoding ?? 'utf-8');
  const bytes = decoder.encoding === 'utf-8' ? raw : new Bytes(raw.name, recode(raw, decoder), raw.meter);
  const head = await Head.of(bytes);
  if (head.whole && head.text.trim() === '') {
    throw new UserError(`${bytes.name} is empty: it has no rows.`, 'a file with a row for each example');
  }
  if (/^\s*(\[\s*[[{]|\{\s*"|<[!?]|<html)/i.test(head.text)) {
    throw new UserError(`${bytes.name} is JSON, XML or a web page.`, 'CSV, ARFF, LIBSVM or Parquet');
  }
  if (isArff(head.text)) yield await openArff(bytes, engine);
  else if (options.delimiter === undefined && isLibsvm(head.text)) yield* openLibsvm(bytes, head, options, engine);
  else yield openDelimited(bytes, head, options, engine);
}
