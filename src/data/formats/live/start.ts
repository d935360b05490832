import { Readable } from 'node:stream';
import { UserError } from '../../../core/support/errors.js';
import { noRows } from '../../table/building/table-builder.js';
import { chooseColumns } from '../../table/columns/choose.js';
import type { Columns } from '../../table/columns/columns.js';
import { matchColumns } from '../../table/columns/known.js';
import { distinctNames } from '../../table/columns/names.js';
import { SAMPLE_ROWS } from '../../table/columns/row-source.js';
import type { ReadOptions } from '../../table/reading.js';
import { Bytes } from '../bytes/bytes.js';
import { isArff } from '../text/arff/describe.js';
import { describeDelimited } from '../text/delimited/describe.js';
import { Head } from '../text/head.js';
import { describeJsonLines, isJsonLines } from '../text/json-lines/describe.js';
import { checkNotMarkup, surveyFor } from '../text/open.js';
import type { TextStart } from '../text/parsing/syntax.js';
import { surveyHead } from '../text/sparse/open.js';
import { mustBeSparse } from '../text/sparse/tokens.js';
import type { LineInput } from './line-input.js';

/** How many further lines are waited for while the start may be only a title or a header. */
const MOST_EXTRA_LINES = 50;

function checkNotCompressed(name: string, start: Buffer): void {
  if (start.toString('hex', 0, 2) !== '1f8b') return;
  throw new UserError(`${name} is compressed, which cannot be read live.`, 'gzip -dc FILE | wescatter live');
}

function describe(name: string, head: Head, options: ReadOptions): TextStart {
  if (isJsonLines(head.text)) return describeJsonLines(name, head, options, true);
  checkNotMarkup(name, head.text);
  if (isArff(head.text)) {
    throw new UserError(`${name} is ARFF, which cannot be read live.`, 'CSV or JSON Lines, or wescatter run -');
  }
  const newSurvey = surveyFor(head.text, options);
  if (!newSurvey) return describeDelimited(name, head, options);
  // More features may follow, so they are tokens unless a model has them as columns.
  const survey = surveyHead(newSurvey(), head);
  const columns = mustBeSparse(options) === false && options.known?.schema.features.map((feature) => feature.name);
  return { ...(columns ? survey.describe(name, columns) : survey.describeSparse(name)), start: head.after(0) };
}

/**
 * Finds the format and the columns from the first `rows` rows. How many lines it looks at depends only on
 * the text, and not on how the pipe cuts it.
 */
export async function readStart(
  name: string,
  input: LineInput,
  options: ReadOptions,
  rows: number,
): Promise<{ text: TextStart; columns: Columns }> {
  const fewest = Math.min(rows, SAMPLE_ROWS);
  for (let count = fewest, retries = 0; ; ) {
    const { bytes, ended } = await input.first(count);
    checkNotCompressed(name, bytes);
    const head = await Head.of(new Bytes(name, Readable.from([bytes]), { done: 0 }));
    const isLast = ended || !head.whole;
    let text: TextStart | undefined;
    try {
      text = describe(name, head, options);
      const { source, start, otherLines = 0 } = text;
      const lacking = fewest - (count - start.lines - otherLines);
      if (lacking > 0 && !isLast) {
        count += lacking;
        continue;
      }
      if (source.sample.length === 0) throw noRows(name);
      const names = distinctNames(source.names);
      const { known } = options;
      return {
        text,
        columns: known ? matchColumns(source, names, options, known) : chooseColumns(source, names, options),
      };
    } catch (error) {
      const isTooEarly = !text || text.source.sample.length === 0 || text.source.names.length <= 2;
      // The lines so far may all be labels for the rows of an earlier run.
      const mayBeLabels = options.known && options.id !== undefined && text?.source.names.length === 2;
      if (isLast || !isTooEarly || (!mayBeLabels && retries++ === MOST_EXTRA_LINES)) throw error;
      count++;
    }
  }
}
