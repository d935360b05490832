import type { z } from 'zod';
import type { Diagnostics, LabelOracle, Learner, LoadedCode, PseudoLabelling } from '../core/learner.js';
import { categoryCounts, type Schema } from '../core/schema.js';
import { type OptionValues, resolveOptions } from '../core/settings/options.js';
import { recordError, UserError } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { PartitionedBatch } from '../core/task.js';
import { answers, type Description, expectAnswer, pseudoLabelsFault, scoresFault } from './answers.js';
import { optionSchemaOf } from './declared-options.js';
import { PROTOCOL_VERSION } from './launch.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';

type OracleRequest = Exclude<z.infer<typeof answers.learn>, { type: 'learned' }>;
type Report = Exclude<z.infer<typeof answers.learn | typeof answers.observe>, OracleRequest>;
type Abilities = z.infer<typeof answers.start>;

function grantedArrays(oracle: LabelOracle, request: OracleRequest): Message['arrays'] {
  if (request.type === 'available') return { rows: oracle.available() };
  return { ...(request.type === 'ask' ? oracle.ask(request.arrays.rows) : oracle.draw(request.count ?? undefined)) };
}

function oracleAnswer(oracle: LabelOracle, request: OracleRequest): Message {
  try {
    const arrays = grantedArrays(oracle, request);
    return { type: 'granted', remaining: oracle.remaining, arrays };
  } catch (error) {
    return { type: 'refused', message: recordError(error).message };
  }
}

/** A learner in another process. The only labels that it is sent are those that it has bought. */
class ProgramLearner implements Learner<PartitionedBatch> {
  readonly observe?: (batch: PartitionedBatch) => Promise<PseudoLabelling>;
  readonly snapshot?: () => Promise<Snapshot>;
  readonly grow?: (schema: Schema) => Promise<void>;
  readonly finish?: () => Promise<void>;
  /** The batch whose features the program has. Its index tells it apart if the object is used again for other rows. */
  private lastSent?: { batch: PartitionedBatch; index: number; offset?: number };
  private outgoing = new Float32Array(0);

  constructor(
    private readonly program: Program,
    private schema: Schema,
    private readonly abilities: Abilities,
  ) {
    if (abilities.observe) this.observe = (batch) => this.showBatch(batch);
    if (abilities.snapshot) this.snapshot = () => this.save();
    if (abilities.grow) this.grow = (grown) => this.sendGrowth(grown);
    if (abilities.finish) this.finish = () => this.sendFinish();
  }

  async predict(batch: PartitionedBatch): Promise<Float32Array> {
    const { program } = this;
    const answer = await program.exchange(this.beginStep('predict', 'predicting', batch));
    const { scores } = (await expectAnswer(program, answer, answers.predict)).arrays;
    const fault = scoresFault(scores, batch.rows, this.schema.classes.length);
    return fault ? program.reject(fault) : scores;
  }

  async learn(batch: PartitionedBatch, oracle: LabelOracle): Promise<Diagnostics> {
    const { program } = this;
    let message = this.beginStep('learn', 'learning', batch);
    if (this.abilities.drawsAll) message.arrays = { ...message.arrays, ...oracle.draw() };
    message.remaining = oracle.remaining;
    for (;;) {
      const answer = await expectAnswer(program, await program.exchange(message), answers.learn);
      if (answer.type === 'learned') return this.diagnosticsOf(answer, batch);
      message = oracleAnswer(oracle, answer);
    }
  }

  async peakBytes(): Promise<number | undefined> {
    const { peakBytes = 0 } = await this.resources();
    return Math.max(peakBytes, this.program.memory.measure()) || undefined;
  }

  async loaded(): Promise<LoadedCode> {
    const { files = [], packages = {} } = await this.resources();
    const hashes = this.program.files.add(files);
    return {
      ...(Object.keys(hashes).length > 0 && { files: hashes }),
      ...(Object.keys(packages).length > 0 && { packages }),
    };
  }

  close(): Promise<void> {
    return this.program.close();
  }

  private async showBatch(batch: PartitionedBatch): Promise<PseudoLabelling> {
    const { program } = this;
    const answer = await program.exchange(this.beginStep('observe', 'observing', batch));
    return this.diagnosticsOf(await expectAnswer(program, answer, answers.observe), batch);
  }

  private diagnosticsOf(report: Report, { rows }: PartitionedBatch): Diagnostics | Promise<never> {
    const { type: _type, arrays, ...counts } = report;
    const { pseudoLabels } = arrays;
    const fault = pseudoLabels && pseudoLabelsFault(pseudoLabels, rows, this.schema.classes.length);
    return fault ? this.program.reject(fault) : { ...counts, pseudoLabels };
  }

  /** A step that is about no batch. */
  private async request<T>(step: string, message: Message, expected: z.ZodType<T>): Promise<T> {
    this.program.beginStep(step);
    return expectAnswer(this.program, await this.program.exchange(message), expected);
  }

  private async save(): Promise<Snapshot> {
    const { version, state, arrays } = await this.request('while saving', { type: 'snapshot' }, answers.snapshot);
    return { version, state, arrays };
  }

  /** Only the additions are sent, as a column of ids may grow in every batch. */
  private async sendGrowth(grown: Schema): Promise<void> {
    const before = this.schema;
    const classes = grown.classes.slice(before.classes.length);
    const counts = categoryCounts(before);
    const categories = grown.features.map((one, at) =>
      one.kind === 'nominal' ? one.categories.slice(counts[at]) : [],
    );
    this.schema = grown;
    this.lastSent = undefined;
    await this.request('while growing', { type: 'grow', classes, categories }, answers.grow);
  }

  private async sendFinish(): Promise<void> {
    await this.request('at the end of the stream', { type: 'finish' }, answers.finish);
  }

  private async resources(): Promise<Partial<z.infer<typeof answers.resources>>> {
    if (!this.abilities.resources) return {};
    return this.request('while listing its resources', { type: 'resources' }, answers.resources);
  }

  /** The first message of a step. A batch is mostly learned right after it was predicted, and is then sent once. */
  private beginStep(type: string, doing: string, batch: PartitionedBatch): Message {
    const { index, rows, offset } = batch;
    this.program.beginStep(`while ${doing} batch ${index + 1}`, rows);
    const last = this.lastSent;
    const message: Message = { type, batch: index, rows, offset: offset || undefined };
    if (batch === last?.batch && index === last.index && offset === last.offset) return message;
    this.lastSent = { batch, index, offset };
    message.arrays = { features: this.featuresOf(batch) };
    return message;
  }

  /** Valid until the next call. By then the program has answered, and so has read them. */
  private featuresOf(batch: PartitionedBatch): Float32Array {
    if (!batch.readFeatures) return batch.features();
    const values = batch.rows * this.schema.features.length;
    if (this.outgoing.length < values) this.outgoing = new Float32Array(values);
    const features = this.outgoing.subarray(0, values);
    batch.readFeatures(features);
    return features;
  }
}

/** Introduces the stream to a program that has just been started. If it declares its options, they are checked. */
export async function startLearner(
  program: Program,
  schema: Schema,
  options: OptionValues,
  seed: number,
  saved?: Snapshot,
): Promise<Learner<PartitionedBatch>> {
  try {
    const snapshot = saved ? { version: saved.version, state: saved.state } : null;
    const start = { type: 'start', protocol: PROTOCOL_VERSION, seed, options, ...schema, snapshot };
    program.beginStep('at its start');
    let answer = await program.exchange({ ...start, arrays: saved?.arrays });
    if (answer.type === 'declare') {
      const declared = optionSchemaOf((await expectAnswer(program, answer, answers.declare)).options);
      answer = await program.exchange({ type: 'options', options: resolveOptions(program.name, declared, options) });
    }
    return new ProgramLearner(program, schema, await expectAnswer(program, answer, answers.start));
  } catch (error) {
    await program.close();
    throw error;
  }
}

/**
 * Asks a program what it declares, and closes it. A program need not support this message: unless `mustTell`, the answer
 * is undefined for one that fails or says something else. Its input is ended at once, so that it cannot keep waiting.
 */
export async function askForDescription(program: Program, mustTell: boolean): Promise<Description | undefined> {
  try {
    program.beginStep('while describing itself');
    const answered = program.exchange({ type: 'describe', protocol: PROTOCOL_VERSION });
    program.endInput();
    const answer: Message | undefined = await answered.catch((error) => {
      if (mustTell || error instanceof UserError) throw error;
      return undefined;
    });
    if (!answer || (answer.type !== 'description' && !mustTell)) return undefined;
    return await expectAnswer(program, answer, answers.describe);
  } finally {
    await program.close();
  }
}
