import type { z } from 'zod';
import type { Diagnostics, LabelOracle, Learner, PseudoLabelling } from '../core/learner.js';
import type { Schema } from '../core/schema.js';
import { recordError } from '../core/support/errors.js';
import type { PartitionedBatch } from '../core/task.js';
import { answers, expectAnswer, pseudoLabelsFault, scoresFault } from './answers.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';
import { type Abilities, RemotePart } from './remote-part.js';

type OracleRequest = Exclude<z.infer<typeof answers.learn>, { type: 'learned' }>;
type Report = Exclude<z.infer<typeof answers.learn | typeof answers.observe>, OracleRequest>;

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
export class ProgramLearner extends RemotePart implements Learner<PartitionedBatch> {
  readonly observe?: (batch: PartitionedBatch) => Promise<PseudoLabelling>;
  readonly finish?: () => Promise<void>;

  constructor(program: Program, schema: Schema, abilities: Abilities) {
    super(program, schema, abilities);
    if (abilities.observe) this.observe = (batch) => this.showBatch(batch);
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

  private async sendFinish(): Promise<void> {
    await this.request('at the end of the stream', { type: 'finish' }, answers.finish);
  }
}
