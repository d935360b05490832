import { NO_LABEL } from '../../../core/schema.js';
import { sum } from '../../../core/support/arrays.js';
import { UserError } from '../../../core/support/errors.js';
import { whole } from '../../../core/support/wording.js';
import { asArgument, columnArgument, listed, quoted } from '../../wording.js';
import { nameIn, PLAIN_NUMBERS } from '../cells/cells.js';
import type { Columns } from '../columns/choose.js';
import { MAX_CLASSES } from '../limits.js';
import type { ReadOptions } from '../reading.js';
import { negativeAmong, otherThan } from './negative.js';
import { lookalikeNotice, Vocabulary } from './vocabulary.js';

/** More distinct labels than this are suspect when they are fractions, or nearly one per row. */
const FEW_CLASSES = 20;
/** Among fewer rows, a label that occurs once is no surprise. */
const FEWEST_USUAL_ROWS = 10;

export interface Classes {
  classes: string[];
  /** By the number that `Labels.add` gave. */
  classOf: number[];
  sorted: boolean;
  notices: string[];
}

/** Collects the label column. Classes are known only at the end, since they are ordered by name. */
export class Labels {
  private readonly vocabulary: Vocabulary;
  private readonly counts = new Float64Array(MAX_CLASSES);
  private readonly column: string;
  private changes = 0;
  private previous = NO_LABEL;
  private rows = 0;
  private last = NO_LABEL;

  constructor(
    private readonly source: string,
    private readonly columns: Columns,
    private readonly options: ReadOptions,
    declared: readonly string[],
  ) {
    this.column = columns.names[columns.target ?? -1] ?? '';
    this.vocabulary = new Vocabulary([]);
    const unlabelled = [...(options.unlabelled ?? []), ...(options.missing ?? [])];
    if (!options.known) for (const name of declared) if (!unlabelled.includes(name)) this.add(name);
  }

  add(name: string): number {
    const { rename = {} } = this.options;
    const index = this.vocabulary.add(Object.hasOwn(rename, name) ? rename[name] : name);
    if (index < MAX_CLASSES) return index;
    throw this.notClasses(`over ${whole(MAX_CLASSES)} distinct values, which is the limit on classes`, '');
  }

  /** Turns a block's words into the numbers that `add` gave them. */
  number(words: Int32Array, numberOfWord: Float32Array): Int16Array {
    const labels = new Int16Array(words.length).fill(NO_LABEL);
    for (let row = 0; row < words.length; row++) {
      if (words[row] < 0 || Number.isNaN(numberOfWord[words[row]])) continue;
      const label = numberOfWord[words[row]];
      labels[row] = label;
      this.counts[label]++;
      if (label !== this.previous) this.changes++;
      this.previous = label;
    }
    this.rows += labels.length;
    this.last = labels.at(-1) ?? this.last;
    return labels;
  }

  /** A row of totals, or a row that lost its end, shows as a last label unlike all before. */
  lastRowNotice(): string[] {
    const { rows, last, counts } = this;
    const isAlone =
      last === NO_LABEL ? sum(counts) === rows - 1 : counts.indexOf(1) === last && counts.lastIndexOf(1) === last;
    if (!isAlone || rows < FEWEST_USUAL_ROWS) return [];
    const label = last === NO_LABEL ? 'no label' : `the label ${quoted(this.vocabulary.names[last])}`;
    return [
      `Only the last row of ${this.source} has ${label}. ` +
        `If it is a row of totals or is cut off, --limit ${rows - 1} leaves it out.`,
    ];
  }

  finish(): Classes {
    const { known } = this.options;
    const { names } = this.vocabulary;
    if (!known?.labelsOptional) this.checkLooksLikeClasses();
    const negative = known ? negativeAmong(known.schema.classes) : this.negativeLabel();
    const merged = names.map((name) => (negative === undefined || name === negative ? name : otherThan(negative)));
    const classes =
      known?.schema.classes ?? (negative === undefined ? [...names] : [negative, otherThan(negative)]).sort();
    const classOf = merged.map((name) => classes.indexOf(name));
    const unknown = names.filter((_, label) => classOf[label] === NO_LABEL);
    const notices = [...this.unknownNotice(unknown, classes), ...lookalikeNotice(this.column, names)];
    const present = new Set(merged.filter((_, label) => this.counts[label] > 0));
    if (present.size === 1 && !known?.labelsOptional) {
      notices.push(
        `Every label in ${quoted(this.column)} is ${listed([...present])}. With one class, scores say nothing.`,
      );
    }
    return { classes, classOf, sorted: !known?.labelsOptional && this.comeInRuns(), notices };
  }

  private negativeLabel(): string | undefined {
    const { negative, limit, acceptCutOff } = this.options;
    if (negative === undefined) return undefined;
    const { names } = this.vocabulary;
    const found =
      names.find((name) => name === negative) ?? names.find((name) => name === nameIn(negative, PLAIN_NUMBERS));
    if (found !== undefined || acceptCutOff) return found ?? negative;
    const rows = limit === undefined ? '' : `the first ${whole(limit)} rows of `;
    throw new UserError(
      `--negative ${negative}: no such label in ${rows}${this.source}. The labels are ${listed(names)}.`,
      `one of these, such as --negative ${asArgument(names[0])}`,
    );
  }

  private unknownNotice(unknown: string[], classes: string[]): string[] {
    if (unknown.length === 0) return [];
    const problem = `${this.source} has the label ${listed(unknown)}, but the model knows only ${listed(classes)}.`;
    if (this.options.known?.labelsOptional) return [`${problem} Such rows count as unlabelled.`];
    throw new UserError(problem, `--unlabelled ${asArgument(unknown[0])}, or learn a new model`);
  }

  private checkLooksLikeClasses(): void {
    const { names } = this.vocabulary;
    const labelled = sum(this.counts);
    if (labelled === 0) throw this.notClasses('no labels', '');
    if (this.columns.nominalTarget) return;
    const hasFractions = names.some((name) => Number(name) % 1 !== 0 && !Number.isNaN(Number(name)));
    const isVaried = names.length > labelled / 2;
    const isMany = names.length > FEW_CLASSES;
    if (hasFractions ? isMany || (isVaried && names.length > 3) : isMany && isVaried) {
      const found = `${whole(names.length)} distinct values in ${whole(labelled)} rows, so it looks continuous`;
      throw this.notClasses(
        found,
        `, or --nominal ${columnArgument(this.column, this.columns.target ?? 0)} if these are the classes`,
      );
    }
  }

  private notClasses(finding: string, otherRemedy: string): UserError {
    const example = this.columns.target === 0 ? 'last' : 'first';
    return new UserError(
      `${this.source}: the label column, ${quoted(this.column)}, has ${finding}.`,
      `name the column of classes with --target, as in --target ${example}${otherRemedy}`,
    );
  }

  /** Whether the label changes far less often than it would in a random order. */
  private comeInRuns(): boolean {
    const labelled = sum(this.counts);
    const expected = labelled - sum(this.counts.map((count) => count * count)) / labelled;
    const unavoidable = this.counts.filter((count) => count > 0).length;
    return expected >= 8 && this.changes - unavoidable < 0.05 * expected;
  }
}
