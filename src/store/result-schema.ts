import { z } from 'zod';
import { resultSchema } from '../core/result/schema.js';
import { RESULT_FORMAT, type Result } from '../core/result.js';
import { UserError } from '../core/support/errors.js';

/** Refuses a stored document of a later format than `known`. */
export function checkFormat(document: unknown, known: number, path: string): void {
  const format = z.object({ format: z.number() }).safeParse(document).data?.format ?? known;
  if (format <= known) return;
  throw new UserError(
    `${path} has format ${format}, and this release reads up to format ${known}.`,
    'upgrade wescatter',
  );
}

/** Fields that this release does not know are kept. */
export function parseResult(text: string, path: string): Result {
  const refusal = (reason: string): UserError =>
    new UserError(`${path} is damaged or is not a result: ${reason}.`, 'a .json file that a wescatter command saved');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw refusal('it is not whole JSON');
  }
  checkFormat(document, RESULT_FORMAT, path);
  const [issue] = resultSchema.safeParse(document).error?.issues ?? [];
  if (issue) throw refusal(`${z.core.toDotPath(issue.path) || 'its top'}: ${issue.message}`);
  return document as Result;
}
