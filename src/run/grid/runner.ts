import { call } from '../../core/engine.js';
import type { RunResult } from '../../core/result.js';
import { readingRequest } from '../../core/settings/stream.js';
import { sum } from '../../core/support/arrays.js';
import { groupBy } from '../../core/support/collections.js';
import { type ErrorRecord, recordError, reviveError, UserError } from '../../core/support/errors.js';
import { type Feedback, SILENT } from '../../core/support/feedback.js';
import { findDataset } from '../../data/datasets/definitions.js';
import { openStream, type Stream } from '../../data/stream.js';
import type { FinishedRuns } from '../../store/finished-runs.js';
import type { PredictionFolder } from '../../store/predictions/folder.js';
import type { GridLog } from '../../store/unfinished-grids.js';
import type { Engines } from '../engines.js';
import { planRun, type RunPlan } from '../execution/plan.js';
import { withStreamOptions } from '../execution/stream.js';
import { observedRun, type RunFiles } from '../single/observed-run.js';
import { describeCell } from './expand.js';
import { batchRecordsOf, checkRecords, defaultWindows } from './limits.js';
import type { Cell } from './request.js';
import { performGridRun, wholeRun } from './whole-run.js';

export type Outcome = { run: RunResult } | { error: ErrorRecord };

export interface RunnerOptions {
  timed?: boolean;
  store?: FinishedRuns;
  log?: GridLog;
  predictions?: PredictionFolder;
  /** Take finished runs from the store. */
  resume?: boolean;
  offline?: boolean;
  /** The runs are compared and not saved, so the limit on a result's size does not apply. */
  isReplay?: boolean;
  /** For a grid of one run, whose failure is then the command's own. */
  files?: RunFiles;
}

/** A stream, and the cells that still need it. */
interface Source {
  stream: Promise<Stream>;
  unfinished: Set<Cell>;
}

/** The one runner of every grid. Each stream is read once, and each finished run is stored at once. */
export class GridRunner {
  private readonly sources = new Map<Cell, Source>();
  private readonly outcomes = new Map<Cell, Outcome>();
  private readonly told = new Set<string>();
  /** One run at a time, with its partitions in parallel; otherwise whole runs are, one per worker. */
  private readonly alone: boolean;
  private resumed = 0;

  constructor(
    private readonly cells: Cell[],
    private readonly engines: Engines,
    private readonly feedback: Feedback,
    private readonly options: RunnerOptions = {},
  ) {
    this.alone = Boolean(options.timed) || cells.length === 1;
  }

  /** One outcome per cell, in their order. A run that fails does not stop the others. */
  async run(): Promise<Outcome[]> {
    try {
      await this.readStreams();
      await this.runAll();
    } finally {
      const unclosed = [...new Set(this.sources.values())].filter(({ unfinished }) => unfinished.size > 0);
      await Promise.all(unclosed.map(closeSource));
    }
    if (this.resumed > 0)
      this.feedback.notice(`Resumed: ${this.resumed} of ${this.cells.length} runs were already done.`);
    return this.cells.flatMap((cell) => this.outcomes.get(cell) ?? []);
  }

  /** The cells that a resumed grid would still run. It reads their streams, and runs nothing. */
  async remaining(): Promise<Cell[]> {
    const done = new Set<Cell>();
    for (const cells of groupBy(this.cells, (cell) => readingRequest(cell.stream))) {
      const source = { stream: this.open(cells), unfinished: new Set(cells) };
      try {
        for (const cell of cells) if (await this.stored(await this.planOf(cell, source))) done.add(cell);
      } catch (error) {
        // A dataset that has yet to be downloaded has all its runs to do.
        if (!findDataset(cells[0].stream.source)) throw error;
      } finally {
        await closeSource(source);
      }
    }
    return this.cells.filter((cell) => !done.has(cell));
  }

  /** Called before any run, so that a mistyped stream is found at once. Other failures affect only that stream's runs. */
  private async readStreams(): Promise<void> {
    let records = 0;
    for (const cells of groupBy(this.cells, (cell) => readingRequest(cell.stream))) {
      const source = { stream: this.open(cells), unfinished: new Set(cells) };
      for (const cell of cells.toSorted(longestFirst)) this.sources.set(cell, source);
      try {
        const { table, record } = await (await source.stream).table(cells[0].protocol.seed);
        for (const cell of cells) withStreamOptions(record, cell.stream);
        records += sum(cells.map((cell) => batchRecordsOf(cell, table.rows)));
      } catch (error) {
        if (error instanceof UserError || this.options.files) throw error;
      }
    }
    if (!this.options.isReplay) checkRecords(records);
  }

  private open(cells: Cell[]): Promise<Stream> {
    const { offline, files } = this.options;
    const model = files?.model;
    return openStream(readingRequest(cells[0].stream), this.engines.local, this.feedback, {
      known: model && { schema: model.schema, target: model.target },
      offline: offline || cells.some((cell) => cell.offline),
    });
  }

  private async runAll(): Promise<void> {
    const progress = (this.cells.length > 1 ? this.feedback : SILENT).progress('Runs', this.cells.length, 'runs');
    const waiting = this.sources.entries();
    const takeRuns = async (): Promise<void> => {
      for (const [cell, source] of waiting) {
        this.outcomes.set(cell, await this.attempt(cell, source));
        progress.update(this.outcomes.size);
        source.unfinished.delete(cell);
        if (source.unfinished.size === 0) await closeSource(source);
      }
    };
    try {
      await Promise.all(Array.from({ length: this.alone ? 1 : this.engines.compute.workers }, takeRuns));
    } finally {
      progress.finish();
    }
  }

  private async planOf(cell: Cell, source: Source): Promise<RunPlan> {
    const rows = await (await source.stream).table(cell.protocol.seed);
    const model = this.options.files?.model;
    const described = { ...rows, record: withStreamOptions(rows.record, cell.stream, model) };
    const plan = await planRun(described, cell.learner, cell.protocol, defaultWindows(this.cells.length), model);
    return { ...plan, tuning: cell.tuning };
  }

  private async attempt(cell: Cell, source: Source): Promise<Outcome> {
    try {
      const plan = await this.planOf(cell, source);
      const run = (await this.stored(plan)) ?? (await this.execute(plan));
      const { log, store } = this.options;
      if (store) log?.add(this.cells.indexOf(cell), store.pathOf(plan));
      return { run: cell.pinned.length > 0 ? { ...run, pinned: cell.pinned } : run };
    } catch (thrown) {
      if (this.options.files) throw thrown;
      const error = recordError(thrown);
      if (!this.told.has(error.message)) this.feedback.notice(`Failed: ${describeCell(cell)}: ${error.message}`);
      this.told.add(error.message);
      return { error };
    }
  }

  private async stored(plan: RunPlan): Promise<RunResult | undefined> {
    const run = this.options.resume ? await this.options.store?.load(plan) : undefined;
    if (!run || this.options.predictions?.has(run) === false) return undefined;
    this.resumed++;
    return run;
  }

  private async execute(plan: RunPlan): Promise<RunResult> {
    const engine = this.engines.compute;
    const { feedback, options } = this;
    const perform = (predictions?: string): Promise<RunResult> => {
      if (this.cells.length === 1) return observedRun(plan, options.files ?? { predictions }, { engine, feedback });
      const run = { ...plan, predictions };
      return this.alone ? performGridRun(run, engine) : call(engine, wholeRun, run);
    };
    const run = await (options.predictions?.keep(perform) ?? perform());
    run.timing.contended = !this.alone && engine.workers > 1;
    this.options.store?.save(plan, run, engine);
    return run;
  }
}

/** More labels take longer, and a long run that starts last leaves the other workers idle. */
function longestFirst(one: Cell, other: Cell): number {
  const budget = ({ protocol, learner }: Cell): number => protocol.labels ?? learner.definition.defaultLabels;
  return budget(other) - budget(one);
}

/** A stream that never opened has nothing to remove. */
function closeSource({ stream }: Source): Promise<void> {
  return stream.then(
    (opened) => opened.close(),
    () => {},
  );
}

/** If every run failed, the command fails with the first error. */
export function throwIfAllFailed(outcomes: Outcome[]): void {
  const [first] = outcomes;
  if ('error' in first && outcomes.every((outcome) => 'error' in outcome)) throw reviveError(first.error);
}
