import { rmSync } from 'node:fs';
import { Random } from '../../src/core/support/random.js';
import { repeated } from '../files.js';
import { measure, median, PYTHON } from '../measure.js';

export interface LabelledRow {
  /** -1 or 1 for two classes, and else from 1. */
  label: number;
  cells: string[];
}

/** Zeros are left out, as Vowpal Wabbit's users would, and a category is a feature of its own. */
function example({ label, cells }: LabelledRow, revealed: boolean): string {
  const features = cells.map((cell, column) => {
    if (Number.isNaN(Number(cell))) return ` ${column}=${cell}`;
    return Number(cell) === 0 ? '' : ` ${column}:${cell}`;
  });
  return `${revealed ? label : ''} |${features.join('')}`;
}

/**
 * Seconds that Vowpal Wabbit takes to predict every row and learn a random quarter, with logistic loss, from text and
 * from its cache. The start of its Python wrapper is taken off both.
 */
export function vowpalWabbit(rows: LabelledRow[], copies: number, classes = 2): { text: number; cache: number } {
  const random = new Random(1, 'labels');
  const file = repeated(
    'rows.vw',
    rows.map((row) => example(row, random.below(4) === 0)),
    copies,
  );
  const common = ['-m', 'vowpalwabbit', '--loss_function', 'logistic', '--driver_output', 'stdout'];
  if (classes > 2) common.push('--oaa', `${classes}`);
  const seconds = (repeats: number, examples: number, ...flags: string[]): number => {
    const run = median(repeats, () => measure(PYTHON, [...common, '--data', ...flags]));
    if (!run.stdout.includes(`number of examples = ${examples}\n`)) throw new Error(`Rows were missed:\n${run.stdout}`);
    return run.seconds;
  };
  const examples = copies * rows.length;
  const startUp = seconds(3, 0, repeated('empty.vw', Buffer.alloc(0), 1));
  const text = seconds(1, examples, file);
  seconds(1, examples, file, '--cache');
  const cache = seconds(3, examples, file, '--cache');
  for (const path of [file, `${file}.cache`]) rmSync(path);
  return { text: text - startUp, cache: cache - startUp };
}
