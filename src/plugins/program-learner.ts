import type { z } from 'zod';
import type { Diagnostics, LabelOracle, Learner } from '../core/learner.js';
import type { Schema } from '../core/schema.js';
import type { OptionValues } from '../core/settings/options.js';
import { recordError } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { PartitionedBatch } from '../core/task.js';
import { answers, pseudoLabelsFault, scoresFault } from './answers.js';
import type { Message } from './messages.js';
import { PROTOCOL_VERSION, Program } from './program.js';

type Request = Exclude<z.infer<typeof answers.learn>, { type: 'learned' }>;

function sell(oracle: LabelOracle, request: Request): Message['arrays'] {
  if (request.type === 'available') return { rows: oracle.available() };
  return { ...(request.type === 'ask' ? oracle.ask(request.arrays.rows) : oracle.draw(request.count ?? undefined)) };
}

function consult(oracle: LabelOracle, request: Request): Message {
  try {
    const arrays = sell(oracle, request);
    return { type: 'granted', remaining: oracle.remaining, arrays };
  } catch (error) {
    return { type: 'refused', message: recordError(error).message };
  }
}

/** Sends a message, and stops the program unless its answer has the expected form. */
async function converse<T>(
  program: Program,
  message: Message,
  expected: z.ZodType<T>,
  step: string,
  rows?: number,
): Promise<T> {
  const answer = expected.safeParse(await program.exchange(message, step, rows));
  if (answer.success) return answer.data;
  const [{ path, message: problem }] = answer.error.issues;
  return program.reject(`gave a wrong answer (${[...path, problem].join(': ')})`);
}

/** A learner in another process. No label crosses over that the oracle did not sell. */
class ProgramLearner implements Learner<PartitionedBatch> {
  snapshot?: () => Promise<Snapshot>;
  private lastSent?: PartitionedBatch;
  private outgoing = new Float32Array(0);

  constructor(
    private readonly program: Program,
    private readonly schema: Schema,
  ) {}

  async start(options: OptionValues, seed: number, saved?: Snapshot): Promise<void> {
    const snapshot = saved ? { version: saved.version, state: saved.state } : null;
    const message = { type: 'start', protocol: PROTOCOL_VERSION, seed, options, ...this.schema, snapshot };
    const ready = await converse(this.program, { ...message, arrays: saved?.arrays }, answers.start, 'at its start');
    if (!ready.snapshot) return;
    this.snapshot = async () => {
      const { version, state, arrays } = await converse(
        this.program,
        { type: 'snapshot' },
        answers.snapshot,
        'while saving',
      );
      return { version, state, arrays };
    };
  }

  async predict(batch: PartitionedBatch): Promise<Float32Array> {
    const step = `while predicting batch ${batch.index + 1}`;
    const { arrays } = await converse(
      this.program,
      { type: 'predict', ...this.send(batch) },
      answers.predict,
      step,
      batch.rows,
    );
    const fault = scoresFault(arrays.scores, batch.rows, this.schema.classes.length);
    return fault ? this.program.reject(fault) : arrays.scores;
  }

  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const step = `while learning batch ${batch.index + 1}`;
    const exchange = (message: Message) => converse(this.program, message, answers.learn, step, batch.rows);
    let answer = await exchange({ type: 'learn', remaining: oracle.remaining, ...this.send(batch) });
    while (answer.type !== 'learned') answer = await exchange(consult(oracle, answer));
    const { models, rules, augmented, events } = answer;
    const { pseudoLabels } = answer.arrays;
    const fault = pseudoLabels && pseudoLabelsFault(pseudoLabels, batch.rows, this.schema.classes.length);
    return fault ? this.program.reject(fault) : { models, rules, augmented, events, pseudoLabels };
  }

  close(): Promise<void> {
    return this.program.close();
  }

  /** A batch is mostly learned right after it was predicted, and then its features travel once. */
  private send(batch: PartitionedBatch): Omit<Message, 'type'> {
    const arrays = batch === this.lastSent ? undefined : { features: this.featuresOf(batch) };
    this.lastSent = batch;
    return { batch: batch.index, rows: batch.rows, arrays };
  }

  /** Good until the next call, by when the program has answered, and so has read them. */
  private featuresOf(batch: PartitionedBatch): Float32Array {
    if (!batch.readFeatures) return batch.features();
    const values = batch.rows * this.schema.features.length;
    if (this.outgoing.length !== values) this.outgoing = new Float32Array(values);
    batch.readFeatures(this.outgoing);
    return this.outgoing;
  }
}

/** Starts `command` and introduces the stream to it. */
export async function startProgramLearner(
  name: string,
  command: string[],
  ...[schema, options, seed, snapshot]: [Schema, OptionValues, number, Snapshot?]
): Promise<Learner<PartitionedBatch>> {
  const learner = new ProgramLearner(new Program(name, command), schema);
  try {
    await learner.start(options, seed, snapshot);
    return learner;
  } catch (error) {
    await learner.close();
    throw error;
  }
}

/** Starts `command` only to ask for the options of each of its variants. */
export async function declaredVariants(name: string, command: string[]): Promise<Record<string, OptionValues>> {
  const program = new Program(name, command);
  try {
    const message = { type: 'describe', protocol: PROTOCOL_VERSION };
    return (await converse(program, message, answers.describe, 'while telling its variants')).variants;
  } finally {
    await program.close();
  }
}
