import { type BoostingSettings, fitForest, type TrainingSet } from '../../../../kernels/boosting/fit.js';
import type { Forest } from '../../../../kernels/boosting/forest.js';
import { argmax, sum } from '../../../support/arrays.js';
import type { ResidentKind, Residents, Workers } from '../../../workers.js';

/** With less work for the other threads, about ten milliseconds, sending it would cost more than it saves. */
const LEAST_SHARED_WORK = 3_000_000;

/** What one forest is fitted from. */
export interface ForestJob {
  data: TrainingSet;
  settings: BoostingSettings;
}

interface FitThread {
  fit(jobs: ForestJob[]): Forest[];
}

function fitInTurn(jobs: ForestJob[]): Forest[] {
  return jobs.map(({ data, settings }) => fitForest(data, settings));
}

export const fitThreads: ResidentKind<null, FitThread> = { name: 'boost-fit', create: () => ({ fit: fitInTurn }) };

/** Roughly the values that a fit counts in its histograms. */
function workOf({ data, settings }: ForestJob): number {
  return Math.min(data.labels.length, 2 * settings.searchedRows) * data.columns.length * settings.rounds;
}

/** Gives the largest job first to the thread with the least work so far. */
function deal(jobs: ForestJob[], threads: number): ForestJob[][] {
  const hands = Array.from({ length: threads }, (): ForestJob[] => []);
  for (const job of jobs.toSorted((a, b) => workOf(b) - workOf(a))) {
    hands[argmax(hands.map((hand) => -sum(hand.map(workOf))))].push(job);
  }
  return hands;
}

/** Fits the forests that are due together side by side, each on one thread. */
export class ForestFitter {
  private threads?: Residents<FitThread>;

  constructor(private readonly workers: Workers) {}

  /** The jobs' features should lie in shared memory, or each worker gets a copy. */
  async fit(jobs: ForestJob[]): Promise<Forest[]> {
    const hands = deal(jobs, this.workers.count);
    if (sum(hands.slice(1).flat().map(workOf)) < LEAST_SHARED_WORK) return fitInTurn(jobs);
    this.threads ??= this.workers.keep(fitThreads, Array(this.workers.count).fill(null));
    const forests = (await this.threads.call('fit', (thread) => hands[thread])).flat();
    const dealt = hands.flat();
    return jobs.map((job) => forests[dealt.indexOf(job)]);
  }

  async close(): Promise<void> {
    await this.threads?.close();
    this.threads = undefined;
  }
}
