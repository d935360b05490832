import { movePoints } from '../../../features/rescaling.js';
import { CLIP } from '../../../features/scaler.js';
import type { Growth } from '../../../features/standardised.js';
import { appending, widenMatrix } from '../../../features/widening.js';
import type { Schema } from '../../../schema.js';
import { concatenate, gatherRows, sum } from '../../../support/arrays.js';
import { Random } from '../../../support/random.js';
import { partitionRanges } from '../../../task.js';
import type { LearnerDefinition, TuningGrid } from '../../definition.js';
import { bytesFor, type EvolvingSystem, evolvingLearner, type Predictor, type RuleModel } from '../evolving-learner.js';
import type { ChunkOptions } from '../options.js';
import type { RuleShape } from '../rules/rule-base.js';
import type { TrainingContext } from '../training-context.js';
import type { Chunk } from './chunk.js';
import type { Signal } from './drift-detector.js';
import { BUFFERED_CHUNKS, type DriftState, newDriftState, rewriteHeldRows } from './drift-handling.js';

/** Labelled rows are held back until there are this many, or as many as have been learned so far. */
const MIN_CHUNK_ROWS = 100;
const TUNING: TuningGrid<ChunkOptions> = { chunkRows: [100, 500, 2000] };

/** A system's models, and what its drift detector remembers. */
export interface ModelSet<M> {
  models: M[];
  drift: DriftState;
}

/** Snapshots store this as it is. */
interface ChunkSystemState<M> extends ModelSet<M> {
  rowsLearned: number;
  /** Labelled rows that are too few for a chunk, not yet encoded. */
  waiting: { features: Float32Array; labels: Uint16Array };
}

/** A system that learns on one thread, and tests for drift after each chunk of labelled rows. */
export interface ChunkSystem<M extends RuleModel, Options> {
  predictor: Predictor<M>;
  /** The shape of the first model. `shapeAt` gives that of later models, if it differs. */
  shape(schema: Schema): RuleShape;
  shapeAt?(depth: number, first: RuleShape): RuleShape;
  /** What its drift detector watches. */
  watches: Signal['kind'];
  /** The model at a place in the ensemble, with room for new categories and classes. */
  widen(model: M, growth: Growth, safetyWidth: number, depth: number): M;
  /** Trains the first model. */
  trainFirst(chunk: Chunk, context: TrainingContext<Options>): M;
  /** Learns each later chunk. */
  learn(population: ModelSet<M>, chunk: Chunk, context: TrainingContext<Options>): void;
}

/** The chi-square quantile at `vigilance`, by degrees of freedom. It is asked for on every row, so it is remembered. */
async function chiSquareQuantiles(vigilance: number): Promise<(degrees: number) => number> {
  const { default: jStat } = await import('jstat');
  const known: number[] = [];
  return (degrees) => (known[degrees] ??= jStat.chisquare.inv(vigilance, degrees));
}

/** Cuts the labelled rows of each batch into nearly equal chunks of at most `chunkRows`, and feeds them to `system`. */
function inChunks<M extends RuleModel, Options extends ChunkOptions>(
  system: ChunkSystem<M, Options>,
  setting: Omit<TrainingContext<Options>, 'shape' | 'random' | 'events'>,
  seed: number,
): EvolvingSystem<M, ChunkSystemState<M>> {
  const { chunkRows, safetyWidth } = setting.options;
  const nothing = { features: new Float32Array(0), labels: new Uint16Array(0) };
  return {
    predictor: system.predictor,
    start: { models: [], drift: newDriftState(setting.options), rowsLearned: 0, waiting: nothing },
    learn(state, batch, revealed, view) {
      const width = view.schema.features.length;
      const features = concatenate([state.waiting.features, gatherRows(batch.features(), width, revealed.rows)]);
      const labels = concatenate([state.waiting.labels, revealed.labels]);
      const enough = labels.length >= Math.min(MIN_CHUNK_ROWS, chunkRows, state.rowsLearned);
      state.waiting = enough ? nothing : { features, labels };
      if (!enough) return {};
      const random = new Random(seed, 'rule-shapes', state.rowsLearned);
      const context = { ...setting, shape: system.shape(view.schema), random, events: {} };
      for (const { start, rows } of partitionRanges(labels.length, Math.ceil(labels.length / chunkRows))) {
        const inputs = view.rows(features.subarray(start * width, (start + rows) * width));
        const chunk = { inputs, labels: labels.slice(start, start + rows) };
        if (state.models.length === 0) state.models.push(system.trainFirst(chunk, context));
        else system.learn(state, chunk, context);
      }
      state.rowsLearned += labels.length;
      return context.events;
    },
    widen(state, growth) {
      const { plainInputs } = growth;
      state.models = state.models.map((model, depth) => system.widen(model, growth, safetyWidth, depth));
      rewriteHeldRows(state.drift, system.watches, (rows) =>
        widenMatrix(rows, appending(rows.length / plainInputs.places.length), plainInputs),
      );
    },
    moveRows: (state, moves, width) =>
      rewriteHeldRows(state.drift, system.watches, (rows) => movePoints(rows, width, moves, CLIP)),
  };
}

/** The part of a learner's definition that follows from its system. */
export function chunkDefinition<M extends RuleModel, Options extends ChunkOptions>(
  system: ChunkSystem<M, Options>,
): Pick<
  LearnerDefinition<Options>,
  'defaultLabels' | 'tuning' | 'view' | 'givesProbabilities' | 'tasks' | 'memory' | 'create'
> {
  return {
    defaultLabels: 1,
    tuning: TUNING as TuningGrid<Options>,
    view: 'standardised',
    givesProbabilities: false,
    tasks: [system.predictor],
    memory(schema, options, { batchSize }) {
      const first = system.shape(schema);
      const rows = 2 * batchSize + 4 * BUFFERED_CHUNKS * Math.min(batchSize + MIN_CHUNK_ROWS, options.chunkRows);
      const shapes = Array.from({ length: options.maxModels }, (_, depth) => system.shapeAt?.(depth, first) ?? first);
      const working = bytesFor(shapes[shapes.length - 1], 2 * options.maxRules, rows);
      return working + sum(shapes.map((shape) => bytesFor(shape, options.maxRules, 0)));
    },
    async create(schema, options, seed, snapshot) {
      const setting = { options, coveredDistance: await chiSquareQuantiles(options.vigilance) };
      return evolvingLearner(inChunks(system, setting, seed), schema, options.scaling, snapshot);
    },
  };
}
