/** The one place that assembles a run: a learner, the protocol around it, its observers, its state and its result. */
import type { Engine } from '../../core/engine.js';
import type { Learner, LoadedCode } from '../../core/learner.js';
import { nestSnapshot, unnestSnapshot } from '../../core/learners/wrappers/nested-snapshot.js';
import { isOwnCode, type OwnQuery } from '../../core/own-parts.js';
import { batchAt, batchesOf } from '../../core/protocol/batches.js';
import { Evaluation, type EvaluationOptions, type Observer } from '../../core/protocol/evaluate.js';
import { sizeBefore } from '../../core/protocol/growth.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import type { RunResult } from '../../core/result.js';
import { type Schema, schemaOfSize } from '../../core/schema.js';
import { now } from '../../core/support/clock.js';
import { UserError } from '../../core/support/errors.js';
import { type Snapshot, snapshotBytes } from '../../core/support/snapshot.js';
import type { PartitionedBatch } from '../../core/task.js';
import { defaultPositiveClass } from '../../data/table/classes.js';
import { ownQuery } from '../../plugins/find.js';
import type { ExecutionState, StoredModel } from '../../store/formats.js';
import { modelOf } from '../../store/model.js';
import type { RunDescription } from '../../store/run-plan.js';
import { definitionOf } from './learner.js';
import { joinObservers, pausingObserver } from './observers.js';
import { runResult } from './result.js';
import { positiveOf } from './stream.js';

type AnyLearner = Learner<PartitionedBatch>;
type Create = (schema: Schema, snapshot?: Snapshot) => AnyLearner | Promise<AnyLearner>;

export interface ExecutionOptions
  extends Pick<EvaluationOptions, 'drawsUntil' | 'scoresWarmup' | 'givesProbabilities'> {
  /** Its threads may hold parts of the learner. */
  engine?: Engine;
  observers?: Observer[];
  /** The saved model that the learner starts from. */
  model?: Pick<StoredModel, 'learnerSchema' | 'snapshot' | 'protocol' | 'rowsSeen'>;
  /** Where an interrupted execution of the same plan stood. */
  resumed?: ExecutionState;
  /** Makes the learner in place of the one that the plan names. */
  create?: Create;
  /** Set by `withExecution`, if the plan names a user's query. */
  query?: OwnQuery;
}

/** A learner may derive part of itself from its seed, so it keeps the one that it was first made with. */
function learnerSeed(plan: RunDescription, { model }: ExecutionOptions): number {
  return (model ?? plan).protocol.seed;
}

/** The options, with what the definition of the plan's learner adds to them. */
async function withDefinition(
  plan: RunDescription,
  options: ExecutionOptions,
): Promise<ExecutionOptions & { create: Create }> {
  if (options.create) return { ...options, create: options.create };
  const definition = await definitionOf(plan.learner);
  const seed = learnerSeed(plan, options);
  const create: Create = (schema, snapshot) =>
    definition.create(schema, plan.learner.options, seed, snapshot, options.engine?.threads);
  return { ...options, create, givesProbabilities: definition.givesProbabilities };
}

/** An untrained learner starts with the categories of the rows that only train, or with all if it cannot grow. */
async function startLearner(
  plan: RunDescription,
  source: LabelledSource,
  { resumed, model, create }: ExecutionOptions & { create: Create },
): Promise<{ learner: AnyLearner; schema: Schema }> {
  const saved = resumed ? { snapshot: resumed.snapshot, learnerSchema: resumed.state.learnerSchema } : model;
  if (saved) {
    const schema = schemaOfSize(source.schema, saved.learnerSchema);
    return { learner: await create(schema, saved.snapshot), schema };
  }
  const firstRows = source.isEndless ? 1 : plan.protocol.warmup || batchAt(source, plan.protocol, 0, 0).rows;
  const schema = schemaOfSize(source.schema, sizeBefore(source, firstRows));
  const learner = await create(schema);
  if (learner.grow || schema === source.schema) return { learner, schema };
  await learner.close?.();
  return { learner: await create(source.schema), schema: source.schema };
}

/** One learner on its way through one stream. */
export class Execution {
  readonly evaluation: Evaluation;
  private seconds: number;
  private workStart?: number;

  constructor(
    readonly plan: RunDescription,
    private readonly source: LabelledSource,
    private readonly learner: AnyLearner,
    schema: Schema,
    private readonly options: ExecutionOptions,
  ) {
    const { stream, protocol } = plan;
    const { observers = [], resumed, drawsUntil, scoresWarmup, givesProbabilities, query } = options;
    this.seconds = resumed?.seconds ?? 0;
    this.evaluation = new Evaluation(source, learner, protocol, {
      schema,
      // The second class of an endless stream that starts with one is the rare one.
      positive: source.isEndless && stream.classes.length === 1 && !stream.positiveClass ? 1 : positiveOf(stream),
      findPositive: plan.findsPositive ? (counts) => this.rareClass(counts) : undefined,
      drifts: stream.drifts,
      labelledRows: stream.labelledRows,
      observer: joinObservers([...observers, pausingObserver()]),
      resumeFrom: resumed?.state,
      drawsUntil,
      scoresWarmup,
      givesProbabilities,
      query,
    });
  }

  /** The learner, or else a query that learns, if it has no snapshot. */
  get unsaved(): string | undefined {
    const { learner, plan, options } = this;
    if (!learner.snapshot) return plan.learner.name;
    return options.query?.learn && !options.query.snapshot ? plan.protocol.query : undefined;
  }

  /** Refuses a flag that saves the execution, if that cannot be done. */
  checkCanSave(flag: string): void {
    const { unsaved } = this;
    if (unsaved)
      throw new UserError(`${unsaved} has no snapshot, which ${flag} needs.`, `add one, or leave out ${flag}`);
  }

  /** Does some work that counts as the run's time. */
  async timed(work: () => Promise<void>): Promise<void> {
    this.workStart = now();
    await work();
    this.seconds = this.secondsSoFar();
    this.workStart = undefined;
  }

  /** Goes on through the source's batches that start before `endRow`. */
  advance(endRow?: number): Promise<void> {
    const { source, plan, evaluation } = this;
    const batches = batchesOf(source, plan.protocol, evaluation.state, endRow);
    return this.timed(() => evaluation.run(batches));
  }

  /** Between two batches: all that `resumed` needs. It is valid until the execution goes on. */
  async state(): Promise<ExecutionState> {
    const snapshot = (await this.learner.snapshot?.()) as Snapshot;
    const ofQuery = await this.options.query?.snapshot?.();
    const own = { query: ofQuery && nestSnapshot(ofQuery), loaded: await this.loaded() };
    return { state: this.evaluation.state, snapshot, seconds: this.secondsSoFar(), ...own };
  }

  /** The learner as a model, from a state that it has just given. */
  model({ snapshot, state, loaded }: ExecutionState): StoredModel {
    const { plan, options } = this;
    const protocol = { ...plan.protocol, seed: learnerSeed(plan, options) };
    const before = options.model ? options.model.rowsSeen : 0;
    const rowsSeen = before === undefined ? undefined : before + state.nextRow;
    const { learnerSchema } = state;
    const read = this.source.rawSchema ?? this.source.schema;
    const schema = { ...read, classes: read.classes.slice(0, learnerSchema.classes) };
    return modelOf(
      {
        stream: { ...plan.stream, positiveClass: this.positiveClass },
        protocol,
        learner: { ...plan.learner, ...loaded },
      },
      { schema, rowView: plan.rowView, learnerSchema, snapshot, rowsSeen },
    );
  }

  /** Call it after the last batch, and before anything of the run is kept. */
  async endStream(): Promise<void> {
    await this.learner.finish?.();
  }

  /** The result. `stream` has what was not known of it at the start. */
  async finish(stream: Partial<RunResult['stream']> = {}): Promise<RunResult> {
    const { plan, source, learner, evaluation, seconds } = this;
    const measured = evaluation.finish();
    measured.summary.modelBytes ??= await this.snapshotBytes();
    const ended = {
      ...plan,
      stream: { ...plan.stream, ...stream, positiveClass: this.positiveClass },
      learner: { ...plan.learner, ...(await this.loaded()) },
    };
    return runResult(ended, measured, {
      schema: source.schema,
      rawSchema: source.rawSchema,
      fixedSchema: learner.grow ? undefined : evaluation.learnerSchema,
      choseRows: evaluation.state.budget.choseRows && !this.options.query,
      timing: { seconds, parallelSeconds: source.parallelSeconds ?? 0, learnerPeakBytes: await learner.peakBytes?.() },
    });
  }

  /** The code that a user's learner and query have loaded. */
  private async loaded(): Promise<LoadedCode | undefined> {
    const [first, second] = [await this.learner.loaded?.(), await this.options.query?.loaded?.()];
    if (!first || !second) return first ?? second;
    return { files: { ...first.files, ...second.files }, packages: { ...first.packages, ...second.packages } };
  }

  private rareClass(counts: Float64Array): number {
    const classes = this.source.schema.classes.slice(0, 2);
    const name = defaultPositiveClass(classes, counts);
    return name === null ? 1 : classes.indexOf(name);
  }

  private get positiveClass(): string | null {
    return this.source.schema.classes[this.evaluation.positive] ?? null;
  }

  private secondsSoFar(): number {
    return this.seconds + (this.workStart === undefined ? 0 : (now() - this.workStart) / 1000);
  }

  /** A user's snapshot may fail, and that must not cost the run its result. */
  private async snapshotBytes(): Promise<number | null> {
    try {
      return this.learner.snapshot ? snapshotBytes(await this.learner.snapshot()) : null;
    } catch {
      return null;
    }
  }
}

/** Starts the plan's learner on a source, and closes the learner when `use` is done. */
export async function withExecution<T>(
  plan: RunDescription,
  source: LabelledSource,
  given: ExecutionOptions,
  use: (execution: Execution) => Promise<T>,
): Promise<T> {
  const options = await withDefinition(plan, given);
  const { learner, schema } = await startLearner(plan, source, options);
  const { query: name, seed } = plan.protocol;
  const saved = options.resumed?.query;
  let query: OwnQuery | undefined;
  try {
    if (isOwnCode(name)) query = await (await ownQuery(name))(schema, seed, saved && unnestSnapshot(saved));
    return await use(new Execution(plan, source, learner, schema, { ...options, query }));
  } finally {
    await Promise.all([learner.close?.(), query?.close?.()]);
  }
}
