/** A user's drift detector and query in another process, and the checks of their answers. */
import type { Batch, Revealed } from '../core/learner.js';
import type { Offer, OwnAlarm, OwnDetector, OwnQuery } from '../core/own-parts.js';
import type { Schema } from '../core/schema.js';
import { UserError } from '../core/support/errors.js';
import { answers, expectAnswer } from './answers.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';
import { type Abilities, RemotePart } from './remote-part.js';

export class ProgramDetector extends RemotePart implements OwnDetector {
  readonly update?: OwnDetector['update'];
  readonly observe?: OwnDetector['observe'];

  constructor(program: Program, schema: Schema, abilities: Abilities) {
    super(program, schema, abilities);
    if (!abilities.update && !abilities.observe) {
      throw new UserError(
        `The detector ${program.name} has neither update nor observe.`,
        'docs/guide/own-detectors.md',
      );
    }
    if (abilities.update) this.update = (errors) => this.sendErrors(errors);
    if (abilities.observe)
      this.observe = (batch) => this.alarm(this.beginStep('observe', 'observing', batch), batch.rows);
  }

  private async sendErrors(errors: Uint8Array): Promise<OwnAlarm | undefined> {
    if (errors.length === 0) return undefined;
    this.program.beginStep('while watching errors', errors.length);
    return this.alarm({ type: 'update', arrays: { errors } }, errors.length);
  }

  private async alarm(message: Message, inputs: number): Promise<OwnAlarm | undefined> {
    const { program } = this;
    const { at, columns } = await expectAnswer(program, await program.exchange(message), answers.verdict);
    if (at === null || at === undefined) return undefined;
    if (at >= inputs) return program.reject(`raised an alarm at place ${at} of ${inputs}, counting from 0,`);
    return { at, ...(columns && { columns }) };
  }
}

/** It is sent features, scores and the labels that were bought, and nothing else. */
export class ProgramQuery extends RemotePart implements OwnQuery {
  readonly learn?: OwnQuery['learn'];

  constructor(program: Program, schema: Schema, abilities: Abilities) {
    super(program, schema, abilities);
    if (!abilities.choose) throw new UserError(`The query ${program.name} has no choose.`, 'docs/guide/own-queries.md');
    if (abilities.learn) this.learn = (batch, bought) => this.sendBought(batch, bought);
  }

  async choose(batch: Batch, { scores, candidates, allowance }: Offer): Promise<Uint32Array> {
    const { program } = this;
    const message = this.beginStep('choose', 'choosing from', batch);
    const answer = await program.exchange({ ...message, allowance, arrays: { ...message.arrays, scores, candidates } });
    const rows = (await expectAnswer(program, answer, answers.choose)).arrays.rows.subarray(0, allowance);
    const isOffered = new Uint8Array(batch.rows);
    for (const row of candidates) isOffered[row] = 1;
    for (const row of rows) {
      if (!isOffered[row])
        return program.reject(`chose row ${row}${candidates.includes(row) ? ' twice' : ', which is no candidate,'}`);
      isOffered[row] = 0;
    }
    return rows;
  }

  private async sendBought(batch: Batch, { rows, labels }: Revealed): Promise<void> {
    const { program } = this;
    const message = this.beginStep('learn', 'learning', batch);
    const answer = await program.exchange({ ...message, arrays: { ...message.arrays, rows, labels } });
    await expectAnswer(program, answer, answers.bought);
  }
}
