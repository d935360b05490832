import { UserError } from '../support/errors.js';

/** Reads "0.25" or "25%". */
export function parseBudget(text: string): number {
  const [, digits, percent] = /^\s*([\d.]+(?:e-?\d+)?)\s*(%?)\s*$/i.exec(text) ?? [];
  const share = percent ? Number(`${digits}e-2`) : Number(digits);
  if (share >= 0 && share <= 1) return share;
  throw new UserError(`"${text}" is no label budget. Give a share from 0 to 1 or a percentage, such as 0.25 or 25%.`);
}
