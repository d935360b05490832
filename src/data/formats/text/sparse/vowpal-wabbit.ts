/**
 * Vowpal Wabbit's text format, as on the page "Input format" of its wiki:
 * `[label] [importance] [base] [tag]|[namespace[:scale]] name[:value] ... |...`.
 */
import { type Cell, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { hashText } from '../../../table/cells/words.js';
import type { Declaration, SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns } from '../../../table/limits.js';
import { quoted, weightsNotice } from '../../../wording.js';
import type { Survey, TextStart } from '../parsing/syntax.js';
import { SPARSE_CELLS, type TokenList } from './tokens.js';

const NUMBER = /^([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan)$/i;
const NO_ROW = /^\s*($|#[^|]*$)/;
/** The columns after the features. */
const TAG = 'tag';
const LABEL = 'class';

interface Example {
  label: string;
  isWeighted: boolean;
  tag: string;
  /** By name. A feature in a namespace is called namespace^name, as in Vowpal Wabbit's own audit. */
  values: Map<string, number>;
}

const wordsOf = (text: string): string[] => text.split(/[ \t]+/).filter((word) => word !== '');

/**
 * Fields between pipes look alike. But rows of those have one number of pipes and no name:value, and their last field
 * is a class.
 */
export function isVowpalWabbit(text: string): boolean {
  const lines = text.split('\n', 100).filter((line) => !NO_ROW.test(line));
  const isExample = (line: string): boolean =>
    /^(([^\s|]+ +){0,8}([^\s|,;]*))\|[^\s|]*[ \t]+[^\s|]/.test(line) && !/^[^|]*\t/.test(line);
  const examples = lines.filter(isExample);
  if (examples.length === 0 || examples.length < 0.8 * lines.length || !isExample(lines[0])) return false;
  const hasValue = (line: string): boolean =>
    /\|.*[ \t][^\s:|]*[^\s\d:|][^\s:|]*:[+-]?\.?\d|\|.*[ \t]\d+:[+-]?\d*\.\d/.test(line);
  const startsWithLabel = (line: string): boolean => /^[+-]?[\d.]+ /.test(line);
  const lastSections = new Set(examples.map((line) => line.slice(line.lastIndexOf('|'))));
  const isPadded = examples.every((line) => /^[^|]*(\| +[^\s|]+ *)+$/.test(line));
  const labelled = examples.filter(startsWithLabel).length;
  if (examples.filter(hasValue).length > examples.length / 2)
    return labelled > 0 || /^[^|]*\|\S*\s+\S+:/.test(lines[0]);
  const isOneBar = examples.every((line) => line.indexOf('|') === line.lastIndexOf('|'));
  const hasNamespace = examples.every((line) => /\|\S/.test(line));
  return (
    startsWithLabel(lines[0]) && !isPadded && (hasNamespace || (isOneBar && lastSections.size > examples.length / 2))
  );
}

/** A tag touches the first bar, or starts with an apostrophe. */
export function startOf(text: string): Omit<Example, 'values'> {
  const words = wordsOf(text);
  const hasTag = /[^ \t]$/.test(text) || words.at(-1)?.startsWith("'");
  const tag = hasTag ? (words.pop() as string).replace(/^'/, '') : '';
  const [label = '', ...numbers] = words;
  if (/[:,]/.test(label) || label === 'shared') {
    throw new RowFault(
      `${quoted(text.trim())} is not one class. Costs, actions and lists of classes cannot be read.`,
      'start each line with one class',
    );
  }
  if (numbers.length > 2 || !numbers.every((word) => NUMBER.test(word))) {
    throw new RowFault(
      `${quoted(text.trim())} is not a label with an importance and a base.`,
      "start a tag with ', or let it touch the |",
    );
  }
  return { label, tag, isWeighted: Number(numbers[0] ?? 1) !== 1 };
}

type FeatureVisitor = (namespace: string, name: string, value: number) => void;

/** A feature without a value is 1, and so is one whose value is text, which becomes part of its name. */
function visitNamespace(section: string, visit: FeatureVisitor): void {
  const words = wordsOf(section);
  const [namespace, scale = '1'] = /^[^ \t]/.test(section) ? (words.shift() as string).split(':') : [''];
  if (!NUMBER.test(scale)) {
    throw new RowFault(`the scale of the namespace ${quoted(namespace)} is not a number.`, 'a blank after the |');
  }
  let unnamed = 0;
  for (const word of words) {
    const colon = word.indexOf(':');
    const value = word.slice(colon + 1);
    if (colon < 0) visit(namespace, word, Number(scale));
    else if (NUMBER.test(value))
      visit(namespace, word.slice(0, colon) || String(unnamed++), Number(value) * Number(scale));
    else visit(namespace, word, 1);
  }
}

/** Undefined for a line that is no row. */
function visitLine(line: string, visit: FeatureVisitor): Omit<Example, 'values'> | undefined {
  if (NO_ROW.test(line)) return undefined;
  const [start, ...sections] = line.split('|');
  if (sections.length === 0) {
    throw new RowFault('the line has no |.', 'complete or remove it; if it is the last, the file may be cut off');
  }
  for (const section of sections) visitNamespace(section, visit);
  return startOf(start);
}

/** Repeats of a feature add up. */
function exampleIn(line: string): Example | undefined {
  const values = new Map<string, number>();
  const start = visitLine(line, (namespace, name, value) => {
    const key = namespace !== '' || name === TAG || name === LABEL ? `${namespace}^${name}` : name;
    values.set(key, (values.get(key) ?? 0) + value);
  });
  return start && { ...start, values };
}

/** Adds a line's features to the list, and returns its label and tag. Undefined for a line that is no row. */
export function vowpalCells(line: string, list: TokenList): [label: string, tag: string] | undefined {
  const start = visitLine(line, (namespace, name, value) => list.add(hashText(`${namespace}^${name}`), value));
  return start && [start.label, start.tag];
}

export function vowpalRowReader(features: string[]): (line: string) => Cell[] | Map<number, Cell> {
  const columns = new Map(features.map((name, column) => [name, column]));
  return (line) => {
    const example = exampleIn(line);
    if (!example) return [];
    const row = new Map<number, Cell>();
    for (const [name, value] of example.values) {
      const column = columns.get(name);
      if (column !== undefined) row.set(column, value);
    }
    return row.set(features.length, example.label).set(features.length + 1, example.tag);
  };
}

/** The features are in order of first appearance. The label follows them, and then the tag if any line has one. */
export class VowpalSurvey implements Survey {
  readonly size = { rows: 0, cells: 0 };
  private readonly names = new Set<string>();
  private readonly sample: Example[] = [];
  private isWeighted = false;
  private hasTags = false;

  get features(): number {
    return this.names.size;
  }

  isRow(line: string): boolean {
    return !NO_ROW.test(line);
  }

  add(line: string): boolean {
    const example = exampleIn(line);
    if (!example) return false;
    // A copy, since a part of a text keeps all of it in memory.
    for (const name of example.values.keys()) if (!this.names.has(name)) this.names.add(Buffer.from(name).toString());
    if (this.sample.length < 2) this.sample.push(example);
    this.size.rows++;
    this.size.cells += example.values.size;
    this.isWeighted ||= example.isWeighted;
    this.hasTags ||= example.tag !== '';
    return true;
  }

  describe(name: string, expected: string[]): Omit<TextStart, 'start'> {
    const features = [...new Set([...expected, ...this.names])];
    checkColumns(name, features.length);
    return { source: this.sourceOf(name, features), syntax: { format: 'vowpal-wabbit', features } };
  }

  describeSparse(name: string): Omit<TextStart, 'start'> {
    const source = { ...this.sourceOf(name, []), sparse: SPARSE_CELLS };
    return { source, syntax: { format: 'sparse', dialect: 'vowpal-wabbit' } };
  }

  private sourceOf(name: string, features: string[]): SourceStart {
    const declarations: Declaration[] = new Array(features.length + 1).fill('numeric');
    return {
      name,
      names: [...features, LABEL, ...(this.hasTags ? [TAG] : [])],
      header: null,
      declarations: this.hasTags ? [...declarations, 'index'] : declarations,
      sample: this.sample.map(({ values, label, tag }) => [...features.map((key) => values.get(key) ?? 0), label, tag]),
      numbers: PLAIN_NUMBERS,
      notices: this.isWeighted ? [weightsNotice(name)] : [],
      labelColumn: features.length,
    };
  }
}
