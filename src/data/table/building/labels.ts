import { NO_LABEL } from '../../../core/schema.js';
import { sum } from '../../../core/support/arrays.js';
import { UserError } from '../../../core/support/errors.js';
import { whole } from '../../../core/support/wording.js';
import { asArgument, columnArgument, listed, quoted } from '../../wording.js';
import type { Word } from '../cells/block.js';
import { nameIn, PLAIN_NUMBERS } from '../cells/cells.js';
import { mergedName, negativeAmong, otherThan } from '../classes.js';
import type { Columns } from '../columns/columns.js';
import type { SourceStart } from '../columns/row-source.js';
import { MAX_CLASSES } from '../limits.js';
import type { ReadOptions } from '../reading.js';
import {
  compoundNotice,
  datesNotice,
  looksContinuous,
  minusOneNotice,
  missingNotice,
  spellingsNotice,
} from './label-checks.js';
import { lookalikeNotice, Vocabulary } from './vocabulary.js';

/** In a shorter file, it is normal for a label to occur only once. */
const FEWEST_USUAL_ROWS = 10;
const MOST_SPELLINGS = 5;

export interface Classes {
  classes: string[];
  /** By the number that `Labels.number` gave. */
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
  private first?: number;
  private areLate = false;
  private last = NO_LABEL;
  private readonly source: string;
  /** How many labels are missing, by the text that stood for them. */
  private readonly missing = new Map<string | null, number>();
  /** For each class, the first few ways in which it was written. */
  private readonly spellings = new Map<string, Set<string>>();

  constructor(
    private readonly start: SourceStart,
    private readonly columns: Columns,
    private readonly options: ReadOptions,
    declared: readonly string[],
  ) {
    this.source = start.name;
    this.column = columns.names[columns.target ?? -1] ?? '';
    this.vocabulary = new Vocabulary([]);
    const unlabelled = [...(options.unlabelled ?? []), ...(options.missing ?? [])];
    if (!options.known) for (const name of declared) if (!unlabelled.includes(name)) this.add(name);
  }

  private add(name: string): number {
    const { rename = {} } = this.options;
    const index = this.vocabulary.add(Object.hasOwn(rename, name) ? rename[name] : name);
    if (index < MAX_CLASSES) return index;
    throw this.notClasses(`over ${whole(MAX_CLASSES)} distinct values, which is the limit on classes`, '');
  }

  /** Turns a block's labels, which are indices into its words, into numbers that hold for the whole table. */
  number(indices: Int32Array, words: Word[]): Int16Array {
    const { target } = this.columns;
    const numbers = words.map(({ column, name }) => (column === target && name !== null ? this.add(name) : NO_LABEL));
    const labels = new Int16Array(indices.length).fill(NO_LABEL);
    const uses = new Uint32Array(words.length);
    for (let row = 0; row < indices.length && target !== undefined; row++) {
      const label = numbers[indices[row]];
      uses[indices[row]]++;
      if (label === NO_LABEL) continue;
      labels[row] = label;
      if (label !== this.previous) this.changes++;
      this.previous = label;
    }
    words.forEach(({ missingAs = null }, word) => {
      if (numbers[word] !== NO_LABEL) this.counts[numbers[word]] += uses[word];
      else if (uses[word] > 0) this.missing.set(missingAs, (this.missing.get(missingAs) ?? 0) + uses[word]);
    });
    for (const word of words) if (word.column === target) this.addSpelling(word);
    this.rows += labels.length;
    this.first ??= labels[0];
    this.last = labels.at(-1) ?? this.last;
    return labels;
  }

  private addSpelling({ name, writtenAs }: Word): void {
    if (name === null) return;
    const texts = this.spellings.get(name) ?? new Set();
    if (texts.size < MOST_SPELLINGS) this.spellings.set(name, texts.add(writtenAs ?? name));
  }

  /** Counts labels that came after their rows, which therefore are not missing. */
  addLater(names: string[]): void {
    for (const name of names) this.counts[this.add(name)]++;
    this.areLate ||= names.length > 0;
  }

  /** A header that was taken for a row shows as a first label unlike all others. */
  private firstRowNotice(): string[] {
    const { first = NO_LABEL, counts } = this;
    const isAlone = first !== NO_LABEL && counts.indexOf(1) === first && counts.lastIndexOf(1) === first;
    if (!isAlone || this.rows < FEWEST_USUAL_ROWS || this.start.header !== false || this.options.header === false)
      return [];
    const label = quoted(this.vocabulary.names[first]);
    return [`Only the first row of ${this.source} has the label ${label}. If that row is a header, add --header.`];
  }

  /** A row of totals, or a row that lost its end, shows as a last label unlike all before. */
  private lastRowNotice(): string[] {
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

  /** `limited` says that the last row read is not the source's last. */
  finish(limited: boolean): Classes {
    const { known } = this.options;
    const { names } = this.vocabulary;
    const doubts = known?.labelsOptional ? [] : this.doubts();
    const negative = known ? negativeAmong(known.schema.classes) : this.negativeLabel();
    const merged = names.map((name) => mergedName(name, negative));
    const listing = new Vocabulary(
      known?.schema.classes ?? (negative === undefined ? [...names] : [negative, otherThan(negative)]).sort(),
    );
    const classOf = merged.map((name) => listing.add(name));
    const classes = listing.names;
    const notices = [...doubts, ...lookalikeNotice(this.column, known ? classes : names)];
    const present = new Set(merged.filter((_, label) => this.counts[label] > 0));
    if (present.size === 1 && !known?.labelsOptional) {
      notices.push(
        `Every label in ${quoted(this.column)} is ${listed([...present])}. With one class, the scores mean nothing.`,
      );
    }
    notices.push(...this.firstRowNotice(), ...(limited ? [] : this.lastRowNotice()));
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

  /** Notices about labels that may not mean what they are taken for. Throws if they cannot be classes. */
  private doubts(): string[] {
    const { column, columns, options } = this;
    const { names } = this.vocabulary;
    const labelled = sum(this.counts);
    const missing = this.areLate
      ? []
      : missingNotice(column, this.missing, [...(options.unlabelled ?? []), ...(options.missing ?? [])]);
    if (labelled === 0) throw this.noLabels();
    if (options.known) return missing;
    const notices = [...missing, ...minusOneNotice(column, names), ...spellingsNotice(column, this.spellings)];
    if (columns.nominalTarget) return notices;
    const verdict = looksContinuous(names, labelled, this.rows);
    if (verdict === 'no') return [...notices, ...datesNotice(column, names), ...compoundNotice(column, names)];
    const doubt = this.notClasses(
      `${whole(names.length)} distinct values in ${whole(labelled)} rows, so it looks continuous`,
      `, or add --nominal ${columnArgument(column, columns.target ?? 0)} if these are the classes`,
    );
    if (verdict === 'surely') throw doubt;
    return [...notices, `${doubt.message} Each value counts as a class. Either ${doubt.remedy}.`];
  }

  private noLabels(): UserError {
    const isCutShort = this.rows === this.options.limit;
    if (this.start.labelColumn === undefined) {
      return this.notClasses(
        isCutShort ? `no labels in the first ${whole(this.rows)} rows` : 'no labels',
        isCutShort ? ', or let more rows decide the classes: a larger --limit, or in live a larger --warmup' : '',
      );
    }
    return new UserError(
      `${this.source} has no labels: no line starts with a class.`,
      'put the class before the index:value pairs; if the lines start with class:weight, remove the weights',
    );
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
