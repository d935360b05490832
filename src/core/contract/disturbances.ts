import type { LearnerDefinition } from '../learners/definition.js';
import { concatenate } from '../support/arrays.js';
import { Failure } from '../support/errors.js';
import { MemoryBatch, type PartitionedBatch, type Range, type Task } from '../task.js';
import { sliceTokens } from '../tokens.js';
import type { Workers } from '../workers.js';
import type { Disturbance, Instance } from './trace.js';

/** Wraps each of a learner's steps. */
function around(
  learner: Instance,
  wrap: <T>(batch: PartitionedBatch, step: (batch: PartitionedBatch) => Promise<T>) => Promise<T>,
): Instance {
  return {
    predict: (batch) => wrap(batch, async (given) => learner.predict(given)),
    observe: learner.observe && ((batch) => wrap(batch, async (given) => learner.observe?.(given))),
    learn: (batch, oracle) => wrap(batch, async (given) => learner.learn(given, oracle)),
    grow: learner.grow?.bind(learner),
    close: async () => learner.close?.(),
  };
}

/** Before each step, asks for predictions on other rows under the same batch number. */
export const extraPredictions: Disturbance = (learner) =>
  around(learner, async (batch, step) => {
    const others = batch.features().map((value) => 10 - 3 * value);
    await learner.predict(new MemoryBatch(batch.index, batch.rows, others, 2, batch.tokens?.()));
    return step(batch);
  });

/** Also checks the scores that the protocol does not, as those from before any label is due. */
export const checkPredictions: Disturbance = (learner) => ({
  ...around(learner, (batch, step) => step(batch)),
  async predict(batch) {
    const scores = await learner.predict(batch);
    if (scores.every(Number.isFinite)) return scores;
    throw new Failure(`A score of batch ${batch.index + 1} is not finite.`);
  },
});

export const watchFeatures: Disturbance = (learner) =>
  around(learner, async (batch, step) => {
    const before = batch.features().slice();
    const answer = await step(batch);
    if (batch.features().every((value, at) => Object.is(value, before[at]))) return answer;
    throw new Failure(`It changed the features of batch ${batch.index + 1}.`);
  });

/** Runs tasks as workers do: looked up by name, on copied inputs, in another order, and with the features erased afterwards. */
export function tasksElsewhere(registered: readonly Task<never, unknown>[], onTask: () => void): Disturbance {
  const elsewhere = (batch: PartitionedBatch): PartitionedBatch => ({
    index: batch.index,
    rows: batch.rows,
    places: batch.places,
    features: () => batch.features(),
    tokens: batch.tokens?.bind(batch),
    async map<I, O>(task: Task<I, O>, input: (part: Range) => I): Promise<O[]> {
      onTask();
      if (registered.find(({ name }) => name === task.name) !== task) {
        throw new Failure(`Its task "${task.name}" is not listed, so a worker cannot find it.`);
      }
      const defer = (given: I, features: Float32Array, part: Range) => (): O => {
        const rows = features.slice();
        const output = task.run(structuredClone(given), rows, part);
        rows.fill(Number.NaN);
        return structuredClone(output);
      };
      const jobs = await batch.map({ name: task.name, run: defer }, input);
      return jobs
        .reverse()
        .map((job) => job())
        .reverse();
    },
  });
  return (learner) => around(learner, (batch, step) => step(elsewhere(batch)));
}

/** Three workers that take turns on this thread. Residents are looked up by name, and get and give only copies. */
export function workersElsewhere(registered: LearnerDefinition['residents'] = [], onCall: () => void): Workers {
  return {
    count: 3,
    keep(kind, setups) {
      if (registered.find(({ name }) => name === kind.name) !== kind) {
        throw new Failure(`Its resident "${kind.name}" is not listed, so a worker cannot find it.`);
      }
      const residents = setups.map((setup) => kind.create(structuredClone(setup)));
      return {
        async call(method, input) {
          onCall();
          const inputs = residents.map((_, at) => structuredClone(input(at)));
          const outputs = [];
          for (let at = residents.length - 1; at >= 0; at--) {
            outputs[at] = structuredClone(residents[at][method](inputs[at] as never));
          }
          return outputs as never;
        },
        close: async () => {},
      };
    },
  };
}

/** Before the given batches are predicted, replaces the learner by one made from its stored snapshot. */
export function restarts(batches: number[], onRestart: () => void): Disturbance {
  return (first, create) => {
    let learner = first;
    const due = new Set(batches);
    return {
      async predict(batch) {
        if (due.delete(batch.index) && learner.snapshot) {
          const { version, state, arrays } = await learner.snapshot();
          const stored = { ...JSON.parse(JSON.stringify({ version, state })), arrays: structuredClone(arrays) };
          await learner.close?.();
          learner = await create(stored);
          onRestart();
        }
        return learner.predict(batch);
      },
      observe: first.observe && ((batch) => learner.observe?.(batch)),
      learn: (batch, oracle) => learner.learn(batch, oracle),
      grow: first.grow && ((schema) => learner.grow?.(schema)),
      close: async () => learner.close?.(),
    };
  };
}

/** Predicts each batch in pieces of these sizes in turn, as `wescatter live` does while its rows arrive. */
export function inPieces(sizes: number[]): Disturbance {
  return (learner) => ({
    ...around(learner, (batch, step) => step(batch)),
    async predict(batch) {
      const features = batch.features();
      const width = features.length / batch.rows;
      const scores: Float32Array[] = [];
      for (let offset = 0; offset < batch.rows; ) {
        const rows = Math.min(sizes[scores.length % sizes.length], batch.rows - offset);
        const tokens = batch.tokens && sliceTokens(batch.tokens(), offset, offset + rows);
        const piece = new MemoryBatch(
          batch.index,
          rows,
          features.slice(offset * width, (offset + rows) * width),
          1,
          tokens,
        );
        scores.push((await learner.predict(Object.assign(piece, { offset }))).slice());
        offset += rows;
      }
      return concatenate(scores);
    },
  });
}
