import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';

/** A cell of a numeric column that is not a number. */
export interface StrayText {
  column: number;
  text: string;
}

/** Something wrong with one row. The caller adds the file and the line. */
export class RowFault extends Error {
  constructor(
    message: string,
    readonly remedy?: string,
    readonly column?: string,
    /** Set if the fault is text in a numeric column. */
    readonly strayText?: StrayText,
  ) {
    super(message);
  }
}

/** A fault as plain data. */
export type Fault = Pick<RowFault, 'message' | 'remedy' | 'column' | 'strayText'>;

/** `place` is such as "sales.csv, line 7". */
export function faultText(place: string, { column, message }: Fault): string {
  return `${place}${column === undefined ? '' : `, column ${quoted(column)}`}: ${message}`;
}

export function faultAt(place: string, fault: Fault): UserError {
  return new UserError(faultText(place, fault), fault.remedy);
}

/** Compressed data ends before it should. All that came before has been delivered. */
export class CutOff extends UserError {
  constructor(name: string) {
    super(`${name} is cut off: its compressed data ends early.`, 'download or copy the file again');
  }
}
