import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';

/** Something wrong with one row. Whoever knows the row's place adds it. */
export class RowFault extends Error {
  constructor(
    message: string,
    readonly remedy?: string,
    readonly column?: string,
    /** The numeric column that holds text, if that is the fault. */
    readonly textIn?: number,
  ) {
    super(message);
  }
}

/** A fault as plain data. */
export type Fault = Pick<RowFault, 'message' | 'remedy' | 'column' | 'textIn'>;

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
