import { PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, type RowFault } from '../../../table/cells/fault.js';
import { nameFinder } from '../../../table/columns/names.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import type { ReadOptions } from '../../../table/reading.js';
import { listed } from '../../../wording.js';
import type { Head } from '../head.js';
import { linesOf } from '../lines.js';
import type { TextStart } from '../parsing/syntax.js';
import { jsonCell, NO_ROW, objectIn, visitValues } from './rows.js';

const SAMPLE_CELLS = 2e6;

/** A JSON document that is spread over several lines has no whole object at the start of one. */
export function isJsonLines(text: string): boolean {
  const lines = text.split('\n', 100).filter((line) => !NO_ROW.test(line));
  return /^\s*\{\s*["}]/.test(lines[0] ?? '') && lines.some((line) => /^\{.*\}$/s.test(line.trimEnd()));
}

/** The values of the first objects by key. Bad lines are left for the parser to report, unless all are bad. */
function firstObjects(name: string, text: string): Map<string, unknown>[] {
  const objects: Map<string, unknown>[] = [];
  let error: Error | undefined;
  for (const [at, line] of [...linesOf(text)].entries()) {
    try {
      const [object, values] = [objectIn(line), new Map<string, unknown>()];
      if (!object) continue;
      visitValues(object, (key, value) => values.set(key, value));
      objects.push(values);
    } catch (fault) {
      error ??= faultAt(`${name}, line ${at + 1}`, fault as RowFault);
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

/** A row may leave out any key, so a model's features and `alsoExpected` count as columns even if no first row has them. */
export function describeJsonLines(
  name: string,
  head: Head,
  options: ReadOptions,
  alsoExpected: string[] = [],
): TextStart {
  const objects = firstObjects(name, head.text);
  const found = keysOf(name, objects);
  const find = nameFinder(found);
  const isAbsent = (key: string): boolean => find(key) === undefined && !/^(first|last|\d+)$/i.test(key);
  const features = options.known?.schema.features.map((feature) => feature.name) ?? [];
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
  return { source, syntax: { format: 'json-lines', keys }, start: head.after(0) };
}
