import { z } from 'zod';
import { resultSchema } from '../core/result/schema.js';
import { RESULT_FORMAT, type Result } from '../core/result.js';
import { UserError } from '../core/support/errors.js';
import { migratedResult, storedOutline } from './migrations/result.js';

/** Refuses a stored document of a later format than `known`. */
export function checkFormat(document: unknown, known: number, path: string): void {
  const format = z.object({ format: z.number() }).safeParse(document).data?.format ?? known;
  if (format <= known) return;
  throw new UserError(
    `${path} has format ${format}, and this release reads up to format ${known}.`,
    'upgrade wescatter',
  );
}

export interface ParsedResult {
  /** What the file holds. One of an earlier release may lack fields. */
  stored: Result;
  complete: Result;
}

/** Fields that this release does not know are kept. `written` is the time of the file. */
export function parseResult(text: string, path: string, written: Date): ParsedResult {
  const refusal = (reason: string): UserError =>
    new UserError(`${path} is damaged or is not a result: ${reason}.`, 'a .json file that a wescatter command saved');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw refusal('it is not whole JSON');
  }
  checkFormat(document, RESULT_FORMAT, path);
  const checked = (schema: z.ZodType, value: unknown): Result => {
    const [issue] = schema.safeParse(value).error?.issues ?? [];
    if (issue) throw refusal(`${z.core.toDotPath(issue.path) || 'its top'}: ${issue.message}`);
    return value as Result;
  };
  const stored = checked(storedOutline, document);
  return { stored, complete: checked(resultSchema, migratedResult(stored, written)) };
}
