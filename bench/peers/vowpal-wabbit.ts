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

/** A pass, with the mean logistic loss of its predictions if there are two classes. */
type Side = () => { seconds: number; logLoss: number };

export interface Sides {
  text: Side;
  /** Writes its cache first. */
  cached(): Side;
}

const ANY_CORE: string[] = [];

/**
 * Each side times one pass over `copies` times the lines, which predicts every row and learns from those with a label,
 * with logistic loss. The start of its Python wrapper is taken off.
 */
export function vowpalWabbitOn(lines: string[], copies: number, options: string[] = []): Sides {
  const file = repeated(`${copies}-${lines.length}.vw`, lines, copies);
  const common = ['-m', 'vowpalwabbit', '--loss_function', 'logistic', '--driver_output', 'stdout', ...options];

  function pass(launcher: string[], examples: number, ...flags: string[]): ReturnType<Side> {
    const [program, ...args] = [...launcher, PYTHON, ...common, '--data', ...flags];
    const { stdout, seconds } = measure(program, args);
    if (!stdout.includes(`number of examples = ${examples}\n`)) throw new Error(`Rows were missed:\n${stdout}`);
    return { seconds, logLoss: Number(/average loss = (\S+)/.exec(stdout)?.[1]) };
  }

  const empty = repeated('empty.vw', Buffer.alloc(0), 1);
  const startUp = median(5, () => pass(ANY_CORE, 0, empty)).seconds;
  function side(launcher: string[], ...flags: string[]): ReturnType<Side> {
    const { seconds, logLoss } = pass(launcher, copies * lines.length, file, ...flags);
    return { seconds: seconds - startUp, logLoss };
  }
  return {
    text: () => side(ANY_CORE),
    cached() {
      side(ANY_CORE, '--cache', '--kill_cache');
      // On two cores its reader and its learner can contend for their queue, which doubles the time. The faster way counts.
      return () => [side(ANY_CORE, '--cache'), side(ONE_CORE, '--cache')].sort((a, b) => a.seconds - b.seconds)[0];
    },
  };
}

/** The same for rows of cells, of which a random quarter have their label. */
export function vowpalWabbit(rows: LabelledRow[], copies: number, classes = 2): Sides {
  const random = new Random(1, 'labels');
  const lines = rows.map((row) => example(row, random.below(4) === 0));
  return vowpalWabbitOn(lines, copies, classes > 2 ? ['--oaa', `${classes}`] : []);
}
