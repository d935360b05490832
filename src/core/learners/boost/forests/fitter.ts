import { Exchange, type ExchangeMemory, newExchangeMemory } from '../../../../kernels/boosting/exchange.js';
import {
  type BoostingSettings,
  exchangedBytes,
  ForestFit,
  fitForest,
  type TrainingSet,
} from '../../../../kernels/boosting/fit.js';
import type { Forest } from '../../../../kernels/boosting/forest.js';
import type { ResidentKind, Residents, Workers } from '../../../workers.js';

/** With fewer rows x columns in a fit, or fewer columns for a thread, the threads would wait longer than they save. */
const FEWEST_SHARED_VALUES = 200_000;
const FEWEST_COLUMNS_PER_THREAD = 3;

interface FitStart {
  data: TrainingSet;
  settings: BoostingSettings;
  memory: ExchangeMemory;
}

/** One thread's part in fitting a forest. `start` and `addTree` return false if another thread did not take its part. */
class FitThread {
  private fit?: ForestFit;

  constructor(private readonly thread: number) {}

  start(start: FitStart | null): boolean {
    this.fit = start ? new ForestFit(start.data, start.settings, new Exchange(start.memory, this.thread)) : undefined;
    return this.fit?.prepare() ?? true;
  }

  addTree(_: null): boolean {
    return this.fit?.addTree() ?? true;
  }

  /** All threads have the same trees, so only the first returns them. */
  finish(_: null): Forest | undefined {
    const forest = this.thread === 0 ? this.fit?.forest() : undefined;
    this.fit = undefined;
    return forest;
  }
}

export const fitThreads: ResidentKind<number, FitThread> = {
  name: 'boost-fit',
  create: (thread) => new FitThread(thread),
};

/** Fits forests, the large ones on all workers. A forest has the same bits however it was fitted. */
export class ForestFitter {
  private threads?: Residents<FitThread>;
  private memory?: ExchangeMemory;

  constructor(private readonly workers: Workers) {}

  /** The features of `data` should lie in shared memory, or each worker gets a copy. */
  async fit(data: TrainingSet, settings: BoostingSettings): Promise<Forest> {
    const columns = data.columns.length;
    const count = Math.min(
      this.workers.count,
      Math.floor((settings.featureShare * columns) / FEWEST_COLUMNS_PER_THREAD),
    );
    const shared = count > 1 && data.labels.length * columns >= FEWEST_SHARED_VALUES;
    return (shared && (await this.fitTogether(data, settings, count))) || fitForest(data, settings);
  }

  async close(): Promise<void> {
    await this.threads?.close();
    this.threads = undefined;
  }

  /** Undefined if a thread timed out at a barrier, as when the process was suspended. A worker that failed throws. */
  private async fitTogether(data: TrainingSet, settings: BoostingSettings, count: number): Promise<Forest | undefined> {
    this.threads ??= this.workers.keep(fitThreads, [...Array(this.workers.count).keys()]);
    const { threads } = this;
    this.memory = newExchangeMemory(count, exchangedBytes(data), this.memory);
    const start = { data, settings, memory: this.memory };
    let together = (await threads.call('start', (thread) => (thread < count ? start : null))).every(Boolean);
    for (let round = 0; round < settings.rounds && together; round++) {
      together = (await threads.call('addTree', () => null)).every(Boolean);
    }
    const [forest] = await threads.call('finish', () => null);
    return together ? forest : undefined;
  }
}
