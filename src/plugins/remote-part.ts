/** What is the same in talking to a user's learner, detector and query. */
import type { z } from 'zod';
import type { Batch, LoadedCode } from '../core/learner.js';
import type { OwnPart } from '../core/own-parts.js';
import { categoryCounts, type Schema } from '../core/schema.js';
import { type OptionValues, resolveOptions } from '../core/settings/options.js';
import { UserError } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { PartitionedBatch } from '../core/task.js';
import { answers, type Description, expectAnswer } from './answers.js';
import { optionSchemaOf } from './declared-options.js';
import { PROTOCOL_VERSION } from './launch.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';

export type Abilities = z.infer<typeof answers.start>;
export type RemoteClass<Part> = new (program: Program, schema: Schema, abilities: Abilities) => Part;
type SentBatch = Batch & Pick<PartitionedBatch, 'readFeatures'>;

export class RemotePart implements OwnPart {
  readonly snapshot?: () => Promise<Snapshot>;
  readonly grow?: (schema: Schema) => Promise<void>;
  /** The batch whose features the program has. Its index tells it apart if the object is used again for other rows. */
  private lastSent?: { batch: SentBatch; index: number; offset?: number };
  private outgoing = new Float32Array(0);

  constructor(
    protected readonly program: Program,
    protected schema: Schema,
    protected readonly abilities: Abilities,
  ) {
    if (abilities.snapshot) this.snapshot = () => this.save();
    // Only a learner's answers depend on the schema, so the others go on whether or not they are told.
    if (abilities.grow || program.role !== 'learner') this.grow = (grown) => this.sendGrowth(grown);
  }

  async peakBytes(): Promise<number | undefined> {
    const { peakBytes = 0 } = await this.resources();
    return Math.max(peakBytes, this.program.memory.measure()) || undefined;
  }

  async loaded(): Promise<LoadedCode> {
    const { files = [], packages = {} } = await this.resources();
    const hashes = this.program.files.add([...this.program.command.files, ...files]);
    return {
      ...(Object.keys(hashes).length > 0 && { files: hashes }),
      ...(Object.keys(packages).length > 0 && { packages }),
    };
  }

  close(): Promise<void> {
    return this.program.close();
  }

  /** A step that is about no batch. */
  protected async request<T>(step: string, message: Message, expected: z.ZodType<T>): Promise<T> {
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
    if (this.abilities.grow) await this.request('while growing', { type: 'grow', classes, categories }, answers.grow);
  }

  private async resources(): Promise<Partial<z.infer<typeof answers.resources>>> {
    if (!this.abilities.resources) return {};
    return this.request('while listing its resources', { type: 'resources' }, answers.resources);
  }

  /** The first message of a step. A batch is mostly learned right after it was predicted, and is then sent once. */
  protected beginStep(type: string, doing: string, batch: SentBatch): Message {
    const { index, rows, offset } = batch;
    this.program.beginStep(`while ${doing} batch ${index + 1}`, rows);
    const last = this.lastSent;
    const message: Message = { type, batch: index, rows, offset: offset || undefined };
    if (batch === last?.batch && index === last.index && offset === last.offset) return message;
    this.lastSent = { batch, index, offset };
    message.arrays = { features: this.featuresOf(batch), ...(this.abilities.tokens && batch.tokens?.()) };
    return message;
  }

  /** Valid until the next call. By then the program has answered, and so has read them. */
  private featuresOf(batch: SentBatch): Float32Array {
    if (!batch.readFeatures) return batch.features();
    const values = batch.rows * this.schema.features.length;
    if (this.outgoing.length < values) this.outgoing = new Float32Array(values);
    const features = this.outgoing.subarray(0, values);
    batch.readFeatures(features);
    return features;
  }
}

export interface Start {
  schema: Schema;
  options: OptionValues;
  seed: number;
  snapshot?: Snapshot;
}

/** Introduces the stream to a program that has just been started. If it declares its options, they are checked. */
export async function startPart<Part>(
  Remote: RemoteClass<Part>,
  program: Program,
  { schema, options, seed, snapshot: saved }: Start,
): Promise<Part> {
  try {
    const snapshot = saved ? { version: saved.version, state: saved.state } : null;
    const start = { type: 'start', protocol: PROTOCOL_VERSION, role: program.role, seed, options, ...schema, snapshot };
    program.beginStep('at its start');
    let answer = await program.exchange({ ...start, arrays: saved?.arrays });
    if (answer.type === 'declare') {
      const declared = optionSchemaOf((await expectAnswer(program, answer, answers.declare)).options);
      answer = await program.exchange({ type: 'options', options: resolveOptions(program.name, declared, options) });
    }
    return new Remote(program, schema, await expectAnswer(program, answer, answers.start));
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
