import { Random } from '../../src/core/support/random.js';
import { repeated } from '../files.js';
import { measure, median, ONE_CORE, PYTHON } from '../measure.js';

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

type Side = () => { seconds: number };

const ANY_CORE: string[] = [];

/**
 * Writes the rows in Vowpal Wabbit's format. Each side then times one pass that predicts every row and learns a random
 * quarter, with logistic loss. The start of its Python wrapper is taken off. `cached` writes its cache first.
 */
export function vowpalWabbit(rows: LabelledRow[], copies: number, classes = 2): { text: Side; cached(): Side } {
  const random = new Random(1, 'labels');
  const lines = rows.map((row) => example(row, random.below(4) === 0));
  const file = repeated(`${copies}-${rows.length}.vw`, lines, copies);
  const common = ['-m', 'vowpalwabbit', '--loss_function', 'logistic', '--driver_output', 'stdout'];
  if (classes > 2) common.push('--oaa', `${classes}`);

  function pass(launcher: string[], examples: number, ...flags: string[]): { seconds: number } {
    const [program, ...args] = [...launcher, PYTHON, ...common, '--data', ...flags];
    const run = measure(program, args);
    if (!run.stdout.includes(`number of examples = ${examples}\n`)) throw new Error(`Rows were missed:\n${run.stdout}`);
    return run;
  }

  const empty = repeated('empty.vw', Buffer.alloc(0), 1);
  const startUp = median(5, () => pass(ANY_CORE, 0, empty)).seconds;
  const secondsOf = (launcher: string[], ...flags: string[]): number =>
    pass(launcher, copies * rows.length, file, ...flags).seconds - startUp;
  return {
    text: () => ({ seconds: secondsOf(ANY_CORE) }),
    cached() {
      secondsOf(ANY_CORE, '--cache');
      // On two cores its reader and its learner can contend for their queue, which doubles the time. The faster way counts.
      return () => ({ seconds: Math.min(secondsOf(ANY_CORE, '--cache'), secondsOf(ONE_CORE, '--cache')) });
    },
  };
}
