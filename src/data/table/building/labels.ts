import { NO_LABEL } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { whole } from '../../../core/support/wording.js';
import { asArgument, columnArgument, quoted } from '../../wording.js';
import type { Word } from '../cells/block.js';
import { type Classes, classesOf, declaredClasses } from '../classes.js';
import type { Columns } from '../columns/columns.js';
import type { SourceStart } from '../columns/row-source.js';
import { targetFlags } from '../columns/target.js';
import { MAX_CLASSES } from '../limits.js';
import type { ReadOptions } from '../reading.js';
import { type LabelTally, minusOneNotice, missingNotice, spellingsNotice, unlikeClasses } from './label-checks.js';
import { lookalikeNotice, Vocabulary } from './vocabulary.js';

/** In a shorter file, it is normal for a label to occur only once. */
const FEWEST_USUAL_ROWS = 10;
const MOST_SPELLINGS = 5;

/** Numbers the values of the label column. Classes are known only at the end, since they are ordered by name. */
export class Labels {
  private readonly vocabulary = new Vocabulary([]);
  private readonly column: string;
  /** The labels that are classes even if no row has them. */
  private readonly declared = new Set<number>();
  /** How many labels are missing, by the text that stood for them. */
  private readonly missing = new Map<string | null, number>();
  /** For each class, the first few ways in which it was written. */
  private readonly spellings = new Map<string, Set<string>>();

  constructor(
    private readonly source: SourceStart,
    private readonly columns: Pick<Columns, 'names' | 'target' | 'nominalTarget' | 'otherTargets'>,
    private readonly options: ReadOptions,
  ) {
    this.column = columns.names[columns.target ?? -1] ?? '';
    const declared = source.declarations?.[columns.target ?? -1];
    if (options.known || !Array.isArray(declared)) return;
    for (const name of declared) if (!this.flaggedAsNone.includes(name)) this.declare(name);
  }

  private get flaggedAsNone(): string[] {
    return [...(this.options.unlabelled ?? []), ...(this.options.missing ?? [])];
  }

  add(name: string): number {
    const { rename = {} } = this.options;
    const index = this.vocabulary.add(Object.hasOwn(rename, name) ? rename[name] : name);
    if (index < MAX_CLASSES) return index;
    throw this.notClasses(`over ${whole(MAX_CLASSES)} distinct values, which is the limit on classes`);
  }

  declare(name: string): void {
    this.declared.add(this.add(name));
  }

  /** Turns a block's labels, which are indices into its words, into numbers that hold for the whole table. */
  number(indices: Int32Array, words: Word[]): Int16Array {
    const { target } = this.columns;
    const numbers = words.map(({ column, name }) => (column === target && name !== null ? this.add(name) : NO_LABEL));
    const labels = new Int16Array(indices.length).fill(NO_LABEL);
    const uses = new Uint32Array(words.length);
    for (let row = 0; row < indices.length && target !== undefined && indices[row] >= 0; row++) {
      labels[row] = numbers[indices[row]];
      uses[indices[row]]++;
    }
    words.forEach(({ missingAs = null }, word) => {
      if (numbers[word] !== NO_LABEL || uses[word] === 0) return;
      this.missing.set(missingAs, (this.missing.get(missingAs) ?? 0) + uses[word]);
    });
    for (const word of words) if (word.column === target) this.addSpelling(word);
    return labels;
  }

  /** `limited` says that the last row read is not the source's last, and `comeLater` that an empty label is not missing. */
  finish(
    tally: LabelTally,
    { limited, comeLater }: { limited: boolean; comeLater: boolean },
  ): Classes & { notices: string[] } {
    const { known, labelDeadline } = this.options;
    const all = this.vocabulary.names;
    const names = all.filter((_, label) => tally.counts[label] > 0 || this.declared.has(label));
    if (!known?.labelsOptional) this.check(names, tally);
    const found = classesOf(this.source.name, names, this.options);
    const classOf = all.map((name) => found.classOf[names.indexOf(name)] ?? NO_LABEL);
    const lookalikes = lookalikeNotice(this.column, known ? found.classes : names);
    if (known?.labelsOptional) return { ...found, classOf, notices: lookalikes };
    const areExpected = comeLater || labelDeadline !== undefined;
    const notices = [
      ...(areExpected ? [] : missingNotice(this.column, this.missing, this.flaggedAsNone)),
      ...minusOneNotice(this.column, names),
      ...spellingsNotice(this.column, this.spellings),
      ...lookalikes,
      ...(areExpected ? [] : this.oddRowNotices(tally, limited)),
    ];
    return { ...found, classOf, notices };
  }

  private addSpelling({ name, writtenAs }: Word): void {
    if (name === null) return;
    const texts = this.spellings.get(name) ?? new Set();
    if (texts.size < MOST_SPELLINGS) this.spellings.set(name, texts.add(writtenAs ?? name));
  }

  /** A header that was taken for a row, a row of totals and a row that lost its end each have a label unlike all others. */
  private oddRowNotices(tally: LabelTally, limited: boolean): string[] {
    const { rows, first, last } = tally;
    const { name, header } = this.source;
    if (rows < FEWEST_USUAL_ROWS || this.options.labelsFrom !== undefined) return [];
    const described = (label: number): string =>
      label === NO_LABEL ? 'no label' : `the label ${quoted(this.vocabulary.names[label])}`;
    const notices: string[] = [];
    if (tally.isAlone(first) && header === false && this.options.header !== false) {
      notices.push(`Only the first row of ${name} has ${described(first)}. If that row is a header, add --header.`);
    }
    if (!limited && (last === NO_LABEL ? tally.labelled === rows - 1 : tally.isAlone(last))) {
      notices.push(
        `Only the last row of ${name} has ${described(last)}. ` +
          `If it is a row of totals or is cut off, --limit ${rows - 1} leaves it out.`,
      );
    }
    return notices;
  }

  /** Throws if there are no labels, or if those that nothing confirms do not look like classes. */
  private check(names: string[], tally: LabelTally): void {
    const { options, columns } = this;
    const confirmed = new Set([...declaredClasses(names, options), ...(options.known?.schema.classes ?? [])]);
    const awaitsLabels =
      options.isWarmup && (confirmed.size > 0 || (options.positive ?? options.negative) !== undefined);
    if (tally.labelled === 0 && names.length === 0 && awaitsLabels) return;
    if (tally.labelled === 0 && !(options.isWarmup && names.length > 0)) throw this.noLabels(tally.rows);
    if (columns.nominalTarget) return;
    const doubtful = names.filter((name) => !confirmed.has(name));
    const finding = unlikeClasses(doubtful, tally.labelled, tally.rows);
    if (finding === undefined) return;
    const column = options.labelsFrom ? asArgument(this.column) : columnArgument(this.column, columns.target ?? 0);
    throw this.notClasses(finding, `; or add --nominal ${column} if these are the classes`);
  }

  private noLabels(rows: number): UserError {
    const { name, labelColumn } = this.source;
    if (labelColumn !== undefined) {
      return new UserError(
        `${name} has no labels: no line starts with a class.`,
        'put the class before the index:value pairs; if the lines start with class:weight, remove the weights',
      );
    }
    if (rows !== this.options.limit) return this.notClasses('no labels');
    const more = this.options.isWarmup
      ? 'name the classes with --classes, or take a larger --warmup'
      : 'take a larger --limit';
    return this.notClasses(`no labels in the first ${whole(rows)} rows`, `; or ${more}`);
  }

  private notClasses(finding: string, otherRemedy = ''): UserError {
    const { names, target, otherTargets } = this.columns;
    const example = targetFlags(names, otherTargets?.() ?? []) || `--target ${target === 0 ? 'last' : 'first'}`;
    return new UserError(
      `${this.source.name}: the label column, ${quoted(this.column)}, has ${finding}.`,
      `name the column of classes, as in ${example}${otherRemedy}`,
    );
  }
}
