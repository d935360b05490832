import type { Metric } from '../core/metrics/catalogue.js';
import { whole } from '../core/support/wording.js';
import type { Cell } from './model.js';

export const NOT_AVAILABLE = 'n/a';

/** Such as "1 row" or "2,000 rows". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** A budget, such as "25%" or "0.125%". One that does not end within five digits is rounded to four: "25.03%". */
export function budgetText(share: number): string {
  const percent = Number((100 * share).toPrecision(10));
  return `${percent === Number(percent.toPrecision(5)) ? percent : percent.toPrecision(4)}%`;
}

/** Shares become percentages, and bytes megabytes. */
export function inTableUnits(value: number, unit: Metric['unit']): number {
  return unit === 'share' ? 100 * value : unit === 'bytes' ? value / 1e6 : value;
}

export function figureText(value: number | null, unit: Metric['unit']): string {
  if (value === null) return NOT_AVAILABLE;
  if (unit === 'share') return (100 * value).toFixed(2).replace(/^-(0\.00)$/, '$1');
  if (unit === 'loss') return value.toFixed(4).replace(/^-(0\.0+)$/, '$1');
  if (unit === 'bytes') return figureText(inTableUnits(value, unit), 'seconds');
  if (Math.abs(value) >= 100) return whole(value);
  if (unit === 'count') return String(Number(value.toFixed(2)));
  return value.toFixed(value === 0 ? 0 : Math.min(9, 2 - Math.floor(Math.log10(Math.abs(value)))));
}

export function figureCell(value: number | null, unit: Metric['unit'], spread: number | null = null): Cell {
  if (value === null) return { text: NOT_AVAILABLE, value };
  const cell = { text: figureText(value, unit), value: inTableUnits(value, unit) };
  if (spread === null) return cell;
  return { ...cell, text: `${cell.text} ± ${figureText(spread, unit)}`, spread: inTableUnits(spread, unit) };
}

/** A figure with its sign. */
export function differenceCell(value: number | null, unit: Metric['unit'], spread: number | null = null): Cell {
  const cell = figureCell(value, unit, spread);
  return value === null || cell.text.startsWith('-') ? cell : { ...cell, text: `+${cell.text}` };
}

/** The unit as it is written after a number in a sentence. */
export function unitSign(unit: Metric['unit']): string {
  return { share: '%', loss: '', seconds: ' s', count: '', bytes: ' MB' }[unit];
}

/** Such as "a, b and 5 more". */
export function listed(items: readonly string[], most = 8): string {
  if (items.length > most) return `${items.slice(0, most).join(', ')} and ${whole(items.length - most)} more`;
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function pText(p: number): string {
  return p < 0.0001 ? '<0.0001' : p.toFixed(4);
}

/** Such as "p = 0.0312" or "p < 0.0001". */
export function pEquals(p: number): string {
  return `p ${pText(p).replace(/^<?/, (sign) => `${sign || '='} `)}`;
}

/** A cell for a number without a unit, such as a test statistic or an average rank. */
export function numberCell(value: number | null = null, text = (shown: number): string => shown.toFixed(2)): Cell {
  return { text: value === null ? NOT_AVAILABLE : text(value), value };
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
