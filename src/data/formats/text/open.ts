import type { Engine } from '../../../core/engine.js';
import { UserError } from '../../../core/support/errors.js';
import type { RowSource } from '../../table/columns/row-source.js';
import type { ReadOptions } from '../../table/reading.js';
import { Bytes } from '../bytes/bytes.js';
import { describeArff, isArff } from './arff/describe.js';
import { describeDelimited } from './delimited/describe.js';
import { Head } from './head.js';
import { describeJsonLines, isJsonLines } from './json-lines/describe.js';
import { isLibsvm, openLibsvm } from './libsvm/open.js';
import { textSource } from './parsing/text-blocks.js';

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

/** The bytes in UTF-8. */
export function decoded(raw: Bytes, { encoding = 'utf-8' }: ReadOptions): Bytes {
  const decoder = decoderFor(encoding);
  return decoder.encoding === 'utf-8' ? raw : new Bytes(raw.name, recode(raw, decoder), raw.meter);
}

export function checkNotMarkup(name: string, text: string): void {
  if (!/^\s*(\[\s*[[{]|\{\s*"|<[!?]|<html|(\[[^[\]\n]*,[^[\]\n]*\]\n){2})/i.test(text)) return;
  throw new UserError(
    `${name} is JSON, XML or a web page, and not a table.`,
    "CSV, ARFF, LIBSVM, Parquet, or JSON Lines with one object on each line, as jq -c '.[]' makes of a JSON list",
  );
}

/** Detects the text's format from its first lines, and yields one source of rows. */
export async function* openText(raw: Bytes, options: ReadOptions, engine: Engine): AsyncGenerator<RowSource> {
  const bytes = decoded(raw, options);
  const { name } = bytes;
  const head = await Head.of(bytes);
  if (head.whole && head.text.trim() === '') {
    throw new UserError(`${name} is empty: it has no rows.`, 'a file with a row for each example');
  }
  if (isJsonLines(head.text))
    return yield textSource(bytes, describeJsonLines(name, head, options, !head.whole), engine);
  checkNotMarkup(name, head.text);
  if (isArff(head.text)) yield textSource(bytes, await describeArff(bytes), engine);
  else if (options.delimiter === undefined && isLibsvm(head.text)) yield* openLibsvm(bytes, head, options, engine);
  else yield textSource(bytes, describeDelimited(name, head, options), engine);
}
