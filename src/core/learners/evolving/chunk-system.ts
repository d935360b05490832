import { plainRows } from '../../../kernels/evolving/plain-rows.js';
import type { Schema } from '../../schema.js';
import { concatenate, gatherRows, sum } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import { partitionRanges } from '../../task.js';
import type { LearnerDefinition } from '../definition.js';
import { momentsTask } from '../parts/scaler.js';
import type { Chunk } from './chunk.js';
import { bytesFor, evolvingLearner, type Model, type Predictor, type System } from './evolving-learner.js';
import type { Lesson } from './lesson.js';
import type { ChunkOptions } from './options.js';
import type { Shape } from './rules/rule-base.js';
import { BUFFERED_CHUNKS, newWatch, type Watch } from './watch.js';

/** Labelled rows wait until they are this many, or as many as were learned before. */
const LEAST_CHUNK_ROWS = 100;

/** A system's models, and what its drift detector remembers. */
export interface Population<M> {
  models: M[];
  watch: Watch;
}

interface State<M> extends Population<M> {
  rowsLearned: number;
  /** Labelled rows that are too few for a chunk, not yet encoded. */
  waiting: { features: Float32Array; labels: Uint16Array };
}

/** A system that learns on one node and takes its decisions chunk by chunk. */
export interface ChunkSystem<M extends Model, Options> {
  predictor: Predictor<M>;
  /** That of the first model, and of later ones where they differ. */
  shape(schema: Schema): Shape;
  shapeAt?(depth: number, first: Shape): Shape;
  /** Trains the first model. */
  begin(chunk: Chunk, lesson: Lesson<Options>): M;
  /** Learns each later chunk. */
  learn(population: Population<M>, chunk: Chunk, lesson: Lesson<Options>): void;
}

/** The chi-square quantile at `vigilance` by degrees of freedom, found by bisection. */
async function reachAt(vigilance: number): Promise<(inputs: number) => number> {
  const { default: jStat } = await import('jstat');
  const quantile = (degrees: number): number => {
    let [low, high] = [0, 2 * degrees + 50];
    while (high - low > 1e-6) {
      const middle = (low + high) / 2;
      if (jStat.chisquare.cdf(middle, degrees) < vigilance) low = middle;
      else high = middle;
    }
    return high;
  };
  const known = new Map<number, number>();
  return (inputs) => {
    const reach = known.get(inputs) ?? quantile(inputs);
    known.set(inputs, reach);
    return reach;
  };
}

/** Cuts the labelled rows of each batch into nearly equal chunks of at most `chunkRows`, and feeds them to `system`. */
function inChunks<M extends Model, Options extends ChunkOptions>(
  system: ChunkSystem<M, Options>,
  setting: Omit<Lesson<Options>, 'random' | 'events'>,
  seed: number,
): System<M, State<M>> {
  const { chunkRows } = setting.options;
  const nothing = { features: new Float32Array(0), labels: new Uint16Array(0) };
  return {
    predictor: system.predictor,
    start: { models: [], watch: newWatch(), rowsLearned: 0, waiting: nothing },
    learn(state, batch, revealed, encoding) {
      const width = encoding.columns.length;
      const features = concatenate([state.waiting.features, gatherRows(batch.features(), width, revealed.rows)]);
      const labels = concatenate([state.waiting.labels, revealed.labels]);
      const enough = labels.length >= Math.min(LEAST_CHUNK_ROWS, chunkRows, state.rowsLearned);
      state.waiting = enough ? nothing : { features, labels };
      if (!enough) return {};
      const lesson = { ...setting, random: new Random(seed, 'rule-shapes', state.rowsLearned), events: {} };
      for (const { start, rows } of partitionRanges(labels.length, Math.ceil(labels.length / chunkRows))) {
        const inputs = plainRows(encoding, features.subarray(start * width, (start + rows) * width));
        const chunk = { inputs, labels: labels.slice(start, start + rows) };
        if (state.models.length === 0) state.models.push(system.begin(chunk, lesson));
        else system.learn(state, chunk, lesson);
      }
      state.rowsLearned += labels.length;
      return lesson.events;
    },
  };
}

/** The part of a learner's definition that follows from its system. */
export function chunkDefinition<M extends Model, Options extends ChunkOptions>(
  system: ChunkSystem<M, Options>,
): Pick<LearnerDefinition<Options>, 'defaultLabels' | 'tasks' | 'memory' | 'create'> {
  return {
    defaultLabels: 1,
    tasks: [momentsTask, system.predictor],
    memory(schema, options, { batchSize }) {
      const first = system.shape(schema);
      const rows = 2 * batchSize + 4 * BUFFERED_CHUNKS * Math.min(batchSize + LEAST_CHUNK_ROWS, options.chunkRows);
      const shapes = Array.from({ length: options.maxModels }, (_, depth) => system.shapeAt?.(depth, first) ?? first);
      const working = bytesFor(shapes[shapes.length - 1], 2 * options.maxRules, rows);
      return working + sum(shapes.map((shape) => bytesFor(shape, options.maxRules, 0)));
    },
    async create(schema, options, seed, snapshot) {
      const setting = { options, shape: system.shape(schema), reach: await reachAt(options.vigilance) };
      return evolvingLearner(inChunks(system, setting, seed), schema, snapshot);
    },
  };
}
