import type { Engine } from '../../../core/engine.js';
import { UserError } from '../../../core/support/errors.js';
import type { RowSource } from '../../table/columns/row-source.js';
import type { ReadOptions } from '../../table/reading.js';
import { Bytes } from '../bytes/bytes.js';
import { describeArff, isArff } from './arff/describe.js';
import { describeDelimited } from './delimited/describe.js';
import { Head } from './head.js';
import { describeJsonLines, isJsonLines } from './json-lines/describe.js';
import type { Survey, TextOptions } from './parsing/syntax.js';
import { textSources } from './parsing/text-blocks.js';
import { isLibsvm, LibsvmSurvey } from './sparse/libsvm.js';
import { openSparse } from './sparse/open.js';
import { mustBeSparse } from './sparse/tokens.js';
import { isVowpalWabbit, VowpalSurvey } from './sparse/vowpal-wabbit.js';

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new UserError(`Unknown encoding "${encoding}".`, 'a name such as utf-8, utf-16, windows-1252 or shift_jis');
  }
}

async function* recode(bytes: Bytes, decoder: TextDecoder, stop?: AbortSignal): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    if (!stop?.aborted) yield Buffer.from(decoder.decode());
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new UserError(`${bytes.name} is not ${decoder.encoding} text.`, 'another --encoding');
  }
}

/** The bytes in UTF-8. After a `stop` they may end within a character. */
export function decoded(raw: Bytes, { encoding = 'utf-8' }: ReadOptions, stop?: AbortSignal): Bytes {
  const decoder = decoderFor(encoding);
  return decoder.encoding === 'utf-8' ? raw : new Bytes(raw.name, recode(raw, decoder, stop), raw.meter);
}

export function checkNotMarkup(name: string, text: string): void {
  if (!/^\s*(\[\s*[[{]|\{\s*"|<[!?]|<html|(\[[^[\]\n]*,[^[\]\n]*\]\n){2})/i.test(text)) return;
  throw new UserError(
    `${name} is JSON, XML or a web page, and not a table.`,
    "CSV, ARFF, LIBSVM, Parquet, or JSON Lines with one object on each line, as jq -c '.[]' makes of a JSON list",
  );
}

/** Undefined unless the text is in a format that lists only the features that a row has. */
export function surveyFor(text: string, options: ReadOptions): (() => Survey) | undefined {
  if (options.delimiter !== undefined) return undefined;
  if (isVowpalWabbit(text) || (mustBeSparse(options) && /^[^#\n]*\|/.test(text))) return () => new VowpalSurvey();
  return isLibsvm(text) ? () => new LibsvmSurvey() : undefined;
}

export class EmptyText extends UserError {
  constructor(name: string) {
    super(`${name} is empty or has only comments: it has no rows.`, 'a file with a row for each example');
  }
}

/** Detects the text's format from its first lines, and yields its sources of rows. */
export async function* openText(raw: Bytes, options: TextOptions, engine: Engine): AsyncGenerator<RowSource> {
  const bytes = decoded(raw, options);
  const { name } = bytes;
  const head = await Head.of(bytes);
  if (head.whole && head.hasOnlyComments) throw new EmptyText(name);
  if (isJsonLines(head.text)) {
    return yield* textSources(bytes, describeJsonLines(name, head, options, !head.whole), options, engine);
  }
  checkNotMarkup(name, head.text);
  if (isArff(head.text)) return yield* textSources(bytes, await describeArff(bytes, options), options, engine);
  const survey = surveyFor(head.text, options);
  if (survey) yield* openSparse(bytes, head, survey, { options, engine });
  else yield* textSources(bytes, describeDelimited(name, head, options), options, engine);
}
