import { PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, type RowFault } from '../../../table/cells/fault.js';
import { neededBy } from '../../../table/columns/known.js';
import { nameFinder } from '../../../table/columns/names.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { listed } from '../../../wording.js';
import type { Head } from '../head.js';
import { withoutLabelLines } from '../label-lines.js';
import { linesOf } from '../lines.js';
import type { TextStart } from '../parsing/syntax.js';
import { jsonCell, NO_ROW, objectIn, visitValues } from './rows.js';

const SAMPLE_CELLS = 2e6;

/** A JSON document that is spread over several lines has no whole object at the start of one. */
export function isJsonLines(text: string): boolean {
  const lines = text.split('\n', 100).filter((line) => !NO_ROW.test(line));
  return /^\s*\{\s*["}]/.test(lines[0] ?? '') && lines.some((line) => /^\{.*\}$/s.test(line.trimEnd()));
}

/** JavaScript puts keys such as "7" first, which would change the last column and so the default label. */
function keysAsWritten(object: object, line: string): string[] {
  const keys = Object.keys(object);
  if (!/^\d+$/.test(keys[0] ?? '')) return keys;
  const places = new Map<string, number>();
  for (const { 1: text, 2: colon, index } of line.matchAll(/("(?:[^"\\]|\\.)*")\s*(:?)/g)) {
    if (colon && !places.has(JSON.parse(text))) places.set(JSON.parse(text), index);
  }
  return keys.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

/** A null in place of a nested object stands for that object's keys, and is not a column of its own. */
function withoutNullParents(keys: string[], objects: Map<string, unknown>[]): string[] {
  const parents = new Set(keys.flatMap((key) => [...key.matchAll(/\./g)].map(({ index }) => key.slice(0, index))));
  return keys.filter((key) => !parents.has(key) || objects.some((object) => (object.get(key) ?? null) !== null));
}

/** The values of the first objects by key. Bad lines are left for the parser to report, unless all are bad. */
function firstObjects(head: Head): Map<string, unknown>[] {
  const objects: Map<string, unknown>[] = [];
  let error: Error | undefined;
  for (const [at, line] of [...linesOf(head.text)].entries()) {
    try {
      const [object, values] = [objectIn(line), new Map<string, unknown>()];
      if (!object) continue;
      for (const key of keysAsWritten(object, line)) {
        visitValues({ [key]: object[key] }, (path, value) => values.set(path, value));
      }
      objects.push(values);
    } catch (fault) {
      error ??= faultAt(head.placeOf(at), fault as RowFault);
    }
  }
  if (objects.length === 0 && error) throw error;
  return objects;
}

/** A key that appears late goes before the next known key of its row, so that the last key stays the last. */
function keysOf(name: string, objects: Map<string, unknown>[]): string[] {
  let keys: string[] = [];
  const known = new Set<string>();
  for (const object of objects) {
    const before = new Map<string | undefined, string[]>();
    let waiting: string[] = [];
    for (const key of [...object.keys(), undefined]) {
      if (key !== undefined && !known.has(key)) waiting.push(key);
      else if (waiting.length > 0) {
        before.set(key, waiting);
        waiting = [];
      }
    }
    if (before.size === 0) continue;
    keys = [...keys.flatMap((key) => [...(before.get(key) ?? []), key]), ...(before.get(undefined) ?? [])];
    for (const key of object.keys()) known.add(key);
    checkColumns(name, keys.length);
  }
  return keys;
}

/**
 * A row may leave out any key. So a model's features count as columns even if the first rows lack them, and so do the
 * label and its time if `moreMayFollow`.
 */
export function describeJsonLines(name: string, head: Head, options: ReadOptions, moreMayFollow: boolean): TextStart {
  const { target = options.known?.target, labelTime } = options;
  const alsoExpected = moreMayFollow ? [target, labelTime].filter((key) => key !== undefined) : [];
  const objects = firstObjects(head);
  const found = withoutNullParents(keysOf(name, objects), objects);
  const find = nameFinder(found);
  const isAbsent = (key: string): boolean => find(key) === undefined && !/^(first|last|\d+)$/i.test(key);
  const features = options.known ? neededBy(options.known) : [];
  const lacking = features.every(isAbsent) ? [] : features.filter(isAbsent);
  const keys = [...new Set([...lacking, ...alsoExpected.filter(isAbsent), ...found])];
  const sampled = objects.slice(0, Math.ceil(SAMPLE_CELLS / keys.length));
  const holdsLists = (key: string): boolean => sampled.some((object) => Array.isArray(object.get(key)));
  const source: SourceStart = {
    name,
    names: keys,
    header: null,
    declarations: keys.map((key) => (holdsLists(key) ? 'unusable' : undefined)),
    sample: sampled.map((object) => keys.map((key) => jsonCell(object.get(key) ?? null))),
    numbers: PLAIN_NUMBERS,
    notices:
      lacking.length > 0
        ? [`The first rows of ${name} lack ${listed(lacking)}, which the model reads as missing.`]
        : [],
  };
  return withoutLabelLines({ source, syntax: { format: 'json-lines', keys }, start: head.after(0) }, options);
}
