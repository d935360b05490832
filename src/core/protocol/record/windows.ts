/** Every metric over consecutive windows of scored rows, and over the whole run as the sum of its windows. */
import type { ScoringRules } from '../../metrics/metric.js';
import { emptySums, figuresOf, type MetricSums, mergeSums, mirroredSums, widenSums } from '../../metrics/registry.js';
import { MOST_RECORDS } from '../../result/constants.js';
import type { WindowRecord } from '../../result.js';
import { piecesOf } from '../../support/collections.js';

/** Windows of an endless stream keep their sums, and this bounds the cells of all their confusion matrices. */
const MOST_KEPT_CELLS = 2 ** 22;

interface OpenWindow extends Pick<WindowRecord, 'start' | 'rows' | 'time'> {
  sums: MetricSums;
}

/** Plain data. */
export interface Windows {
  /** Scored rows in a full window. */
  size: number;
  /** Of all closed windows. */
  total: MetricSums;
  records: WindowRecord[];
  open?: OpenWindow;
  /** For a stream of unknown length: the closed windows, which merge in pairs when there would be more than `most`. */
  mergeable?: { most: number; closed: OpenWindow[] };
}

/** If `rows` rows would make too many windows, the size is doubled until they do not. */
export function windowSizeFor(size: number, rows: number): number {
  return size * 2 ** Math.max(0, Math.ceil(Math.log2(rows / size / MOST_RECORDS)));
}

export function newWindows(rules: ScoringRules, size: number): Windows {
  return { size, total: emptySums(rules), records: [] };
}

/** An even number, so that full windows merge in pairs. */
function mostWindows(classes: number, most: number): number {
  return 2 * Math.max(1, Math.floor(Math.min(most, MOST_KEPT_CELLS / classes ** 2) / 2));
}

export function newEndlessWindows(rules: ScoringRules, size: number, most = MOST_RECORDS): Windows {
  return { ...newWindows(rules, size), mergeable: { most: mostWindows(rules.classes, most), closed: [] } };
}

function recordOf({ sums, ...place }: OpenWindow, rules: ScoringRules): WindowRecord {
  return { ...place, ...figuresOf(sums, rules) };
}

function joinPair([first, second]: OpenWindow[]): OpenWindow {
  if (!second) return first;
  mergeSums(first.sums, second.sums);
  return { ...first, rows: first.rows + second.rows };
}

function mergeIfFull(windows: Windows): void {
  const { mergeable } = windows;
  while (mergeable && mergeable.closed.length >= mergeable.most) {
    mergeable.closed = piecesOf(mergeable.closed, 2).map(joinPair);
    windows.size *= 2;
  }
}

/** Gives the windows of an endless stream room for further classes. */
export function widenWindows(windows: Windows, classes: number, wanted: number): void {
  const { total, open, mergeable } = windows;
  if (mergeable) mergeable.most = mostWindows(wanted, mergeable.most);
  mergeIfFull(windows);
  for (const sums of [total, open?.sums, ...(mergeable?.closed.map((window) => window.sums) ?? [])]) {
    if (sums) widenSums(sums, classes, wanted);
  }
}

/** Starts a window at a row of the stream. */
export function openWindow(windows: Windows, rules: ScoringRules, start: number, time?: number): OpenWindow {
  const { mergeable } = windows;
  mergeIfFull(windows);
  const sums = emptySums(rules, mergeable ? undefined : windows.size);
  windows.open = { start, rows: 0, ...(time !== undefined && { time: new Date(time).toISOString() }), sums };
  return windows.open;
}

export function closeWindow(windows: Windows, rules: ScoringRules): void {
  const { open, mergeable } = windows;
  if (!open) return;
  mergeSums(windows.total, open.sums);
  if (mergeable) mergeable.closed.push(open);
  else windows.records.push(recordOf(open, rules));
  windows.open = undefined;
}

/** The windows of an endless stream of two classes, for the other positive class. */
export function mirroredWindows({ total, open, mergeable, ...rest }: Windows): Windows {
  const mirrored = (window: OpenWindow): OpenWindow => ({ ...window, sums: mirroredSums(window.sums) });
  return {
    ...rest,
    total: mirroredSums(total),
    open: open && mirrored(open),
    mergeable: mergeable && { ...mergeable, closed: mergeable.closed.map(mirrored) },
  };
}

/** The sums of all rows so far. */
export function sumsSoFar({ total, open }: Windows, rules: ScoringRules): MetricSums {
  const sums = emptySums(rules);
  for (const part of [total, open?.sums]) if (part) mergeSums(sums, part);
  return sums;
}

/** All windows so far. The last may be short. */
export function windowRecords({ records, mergeable, open }: Windows, rules: ScoringRules): WindowRecord[] {
  const withSums = [...(mergeable?.closed ?? []), ...(open ? [open] : [])];
  return [...records, ...withSums.map((window) => recordOf(window, rules))];
}
