/** LIBSVM and Vowpal Wabbit's text list only the features that a row has. A first pass finds out which there are. */
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Engine } from '../../../../core/engine.js';
import { UserError } from '../../../../core/support/errors.js';
import { whole } from '../../../../core/support/wording.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import type { RowSource } from '../../../table/columns/row-source.js';
import { MAX_COLUMNS } from '../../../table/limits.js';
import { sizeText } from '../../../wording.js';
import { type Bytes, fileBytes, spool } from '../../bytes/bytes.js';
import type { Head } from '../head.js';
import { linesOf, textOf } from '../lines.js';
import { streamPieces } from '../parsing/pieces.js';
import type { Body, Survey, TextOptions } from '../parsing/syntax.js';
import { textSources } from '../parsing/text-blocks.js';
import { isWide, mustBeSparse } from './tokens.js';

function checkRoom(name: string, rows: number, features: number, folder: string): void {
  const { bavail, bsize } = statfsSync(folder);
  const needed = rows * features * Float32Array.BYTES_PER_ELEMENT;
  if (needed <= bavail * bsize) return;
  throw new UserError(
    `${name} has ${whole(rows)} rows of ${whole(features)} features. Stored dense they take ${sizeText(needed)}, ` +
      `and the disk has ${sizeText(bavail * bsize)} free.`,
    '--limit, or move the cache with WESCATTER_HOME',
  );
}

/** Passes the text on and surveys it, up to the piece that has a row beyond the limit. */
async function* surveyed(source: Bytes, start: Body['start'], survey: Survey, limit: number): AsyncGenerator<Buffer> {
  let { lines } = start;
  let rows = 0;
  try {
    for await (const piece of streamPieces(source, start.bytes, 1)) {
      for (const line of linesOf(textOf(piece.bytes))) {
        if (rows < limit && survey.features <= MAX_COLUMNS ? survey.add(line) : survey.isRow(line)) rows++;
        lines++;
      }
      yield piece.bytes;
      if (rows > limit) return;
    }
  } catch (error) {
    throw error instanceof RowFault ? faultAt(`${source.name}, line ${lines + 1}`, error) : error;
  }
}

/** Bad lines are left for the parser to report. */
export function surveyHead(survey: Survey, { text }: Head): Survey {
  try {
    for (const line of linesOf(text)) survey.add(line);
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
  }
  return survey;
}

/** Rows that are wide from the start are read in one pass, as tokens. Others become columns unless they turn out wide. */
export async function* openSparse(
  source: Bytes,
  head: Head,
  newSurvey: () => Survey,
  { options, engine }: { options: TextOptions; engine: Engine },
): AsyncGenerator<RowSource> {
  const { name } = source;
  const { limit = Number.POSITIVE_INFINITY, known } = options;
  const start = head.after(0);
  const isSparse = mustBeSparse(options);
  const first = surveyHead(newSurvey(), head);
  if (isSparse ?? isWide(first))
    return yield* textSources(source, { ...first.describeSparse(name), start }, options, engine);
  const survey = newSurvey();
  const { path, release } = await spool(surveyed(source, start, survey, limit));
  const bytes = fileBytes(name, path);
  try {
    const expected = known?.schema.features.map((feature) => feature.name) ?? [];
    const text = (isSparse ?? isWide(survey)) ? survey.describeSparse(name) : survey.describe(name, expected);
    checkRoom(name, survey.size.rows, text.source.names.length, dirname(path));
    yield* textSources(bytes, { ...text, start: { bytes: 0, lines: start.lines } }, options, engine);
  } finally {
    bytes.close();
    release();
  }
}
