import type { LabelOracle } from '../../../learner.js';
import { buyLabels, type Purchase, type Tested, testBatch } from '../../../passes.js';
import { NO_LABEL } from '../../../schema.js';
import { andThen, type PartitionedBatch } from '../../../task.js';
import type { ModelSettings, VotingLearner } from '../model.js';
import { mostPseudoRows } from '../training/rule-base.js';
import { type Committee, committeeOf, load, type TestOutput, testPass } from './test-pass.js';

type Pass = Tested<TestOutput>;

/**
 * Passes batches through an ensemble. It remembers the last pass, so that learning that batch need not repeat it, and so
 * that the next piece of a batch goes on from the outputs for the last row. A batch of one row skips the tasks, which
 * would cost more than the row does.
 */
export class Tester {
  private readonly classes: number;
  private readonly pseudoRows: number;
  /** A pseudo-label list for a batch of one row, for each class from -1 on. They are shared, and never changed. */
  private readonly singleLabels: Int16Array[];
  /** The scores of a batch of one row. The protocol has read them before the next row comes. */
  private readonly rowScores: Float32Array;
  /** Undefined while there are no members. */
  private committee: Committee | undefined;
  private lastBatch: PartitionedBatch | undefined;
  private lastPass: Pass | undefined;
  private lastRowLabel = NO_LABEL;
  private teachers: number[] | undefined;

  constructor(members: readonly VotingLearner[], settings: ModelSettings) {
    this.classes = settings.classes;
    this.rowScores = new Float32Array(settings.classes);
    this.pseudoRows = mostPseudoRows(settings.options);
    this.singleLabels = Array.from({ length: settings.classes + 1 }, (_, at) => Int16Array.of(at - 1));
    this.setMembers(members, settings);
  }

  setMembers(members: readonly VotingLearner[], settings: ModelSettings): void {
    this.committee = members.length > 0 ? committeeOf(members, settings) : undefined;
    this.lastBatch = undefined;
    this.lastPass = undefined;
    this.teachers = undefined;
  }

  /** `withStatistics` says whether the batch will be learned by itself, and so needs a drift test and rewards. */
  predict(batch: PartitionedBatch, withStatistics: boolean): Float32Array | Promise<Float32Array> {
    const { committee, classes } = this;
    if (!committee) return new Float32Array(batch.rows * classes).fill(1 / classes);
    if (batch.rows === 1) return this.testRow(committee, batch);
    return andThen(this.test(committee, batch, withStatistics && !batch.offset), scoresOf);
  }

  /** Buys the batch's labels. The other rows get pseudo-labels (equation 18), if those are switched on. */
  buy(batch: PartitionedBatch, oracle: LabelOracle, withStatistics: boolean): Purchase | Promise<Purchase> {
    const { committee } = this;
    if (!committee?.settings.options.pseudo) return buyLabels(batch, oracle);
    if (batch.rows > 1) return andThen(this.testOnce(batch, withStatistics), (pass) => buyLabels(batch, oracle, pass));
    if (this.lastBatch !== batch) this.testRow(committee, batch);
    const revealed = oracle.draw();
    const count = revealed.rows.length;
    return { count, revealed, pseudoLabels: this.singleLabels[count > 0 ? 0 : this.lastRowLabel + 1] };
  }

  /** The pass over a whole batch, which is made only if `predict` has not made it. Without members there is none. */
  testOnce(batch: PartitionedBatch, withStatistics: boolean): Pass | Promise<Pass> | undefined {
    if (!this.committee) return undefined;
    return this.lastBatch === batch ? this.lastPass : this.test(this.committee, batch, withStatistics);
  }

  private test(committee: Committee, batch: PartitionedBatch, withStatistics: boolean): Pass | Promise<Pass> {
    const { classes, pseudoRows } = this;
    const teachers = batch.offset ? this.teachers : undefined;
    const input = { committee, batchRows: withStatistics ? batch.rows : 0, teachers };
    return andThen(testBatch(batch, testPass, { input, classes, pseudoRows }), (pass) => {
      this.lastBatch = batch;
      this.lastPass = pass;
      this.teachers = pass.outputs[pass.outputs.length - 1].teachers;
      return pass;
    });
  }

  private testRow(committee: Committee, batch: PartitionedBatch): Float32Array {
    const { voters } = load(committee);
    voters.setTeachers(batch.offset ? this.teachers : undefined);
    this.lastRowLabel = voters.voteOnRow(batch.features());
    this.lastBatch = batch;
    this.teachers = voters.copyTeachers(this.teachers ?? []);
    const voted = voters.scores();
    const scores = this.rowScores;
    for (let label = 0; label < scores.length; label++) scores[label] = voted[label];
    return scores;
  }
}

function scoresOf({ scores }: Pass): Float32Array {
  return scores;
}
