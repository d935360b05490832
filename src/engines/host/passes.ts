// The protocol's work on a host. It has the true labels, scores the test pass, and draws the labels that were bought. A
// learner's task gets its partition's features and, in the train pass, the bought labels: nothing else.
import type { HostedShare, Job, RowSpan } from '../../core/engine.js';
import type { Revealed } from '../../core/learner.js';
import { clearLabels, lastPseudoLabelled, type TestTask, type TrainTask } from '../../core/passes.js';
import type { DrawTerms, TestOrder, TestReply, TrainOrder } from '../../core/protocol/hosted.js';
import { concatenate } from '../../core/support/arrays.js';
import { Failure } from '../../core/support/errors.js';
import { Random } from '../../core/support/random.js';
import type { LabelledRows, Predictions, Range, Task } from '../../core/task.js';
import { readInto } from '../../data/table/table.js';
import { LabelDraw } from '../../kernels/labels/draw.js';
import { RowGather } from '../../kernels/labels/gather.js';
import { compareLabels } from '../../kernels/scoring/index.js';
import { withFile } from '../../system/files.js';
import { ChosenFileRows, FileRows, GatheringRows, withFeatures } from './file-rows.js';
import { SliceScorer } from './slice-scorer.js';

/** A host keeps up to this many values of labelled rows between the passes. Past that, it reads them again. */
const KEPT_VALUES = 2 ** 24;
const GATHERED_SCORES = 2 ** 18;

/** What a host knows of the batch that it worked on last. Losing it costs only time. */
interface OpenShare {
  key: string;
  /** Of the whole batch. */
  labels: Int16Array;
  /** For each partition of the share. */
  bought: Revealed[];
  gathered: (LabelledRows | undefined)[];
}

let latest: OpenShare | undefined;
/** These are used again for every batch: fresh pages would cost more than the work does. */
let [scores, pseudoLabels] = [new Float32Array(0), new Int16Array(0)];

function openShare({ batchStart, part }: RowSpan, share: HostedShare, terms?: DrawTerms): OpenShare {
  const { labelFile, batchRows, parts } = share;
  const key = JSON.stringify([labelFile, batchStart, batchRows, part, parts.length, terms]);
  if (latest?.key === key) return latest;
  latest = undefined;
  const draw = new LabelDraw(batchRows, terms?.count ?? 0);
  const { labels } = draw;
  withFile(labelFile, (descriptor) => readInto(descriptor, labels, batchStart * labels.BYTES_PER_ELEMENT));
  if (terms) draw.draw(new Random(terms.seed, 'labels', terms.batch));
  latest = { key, labels, bought: parts.map((range) => draw.drawnIn(range)), gathered: [] };
  return latest;
}

/** Takes the predictions of a share's partitions. Scores gather until they are worth a call of the scorer. */
class SharePredictions implements Predictions {
  /** Of the present partition. */
  hasPseudoLabels = false;
  private rows = 0;
  private unscored = 0;
  private scored = 0;

  /** Without a scorer, only pseudo-labels are taken. `kept` gets a copy of all scores. */
  constructor(
    private readonly scorer: SliceScorer | undefined,
    private readonly classes: number,
    private readonly kept?: Float32Array,
  ) {}

  /** Runs one partition's test pass, which calls `add`. */
  take<O>(part: Range, pass: () => O): O {
    if (pseudoLabels.length < part.rows) pseudoLabels = new Int16Array(part.rows + 1);
    [this.rows, this.hasPseudoLabels] = [0, false];
    const output = pass();
    if (this.rows !== part.rows)
      throw new Failure(`The learner gave predictions for ${this.rows} of ${part.rows} rows.`);
    return output;
  }

  add(count: number, newScores: Float32Array, newPseudoLabels?: Int16Array): void {
    if (newPseudoLabels) pseudoLabels.set(newPseudoLabels.subarray(0, count), this.rows);
    this.hasPseudoLabels ||= newPseudoLabels !== undefined;
    this.rows += count;
    if (!this.scorer) return;
    const { classes } = this;
    if ((this.unscored + count) * classes > scores.length) this.flush();
    if (count * classes > scores.length) scores = new Float32Array(Math.max(GATHERED_SCORES, count * classes));
    scores.set(newScores.subarray(0, count * classes), this.unscored * classes);
    this.unscored += count;
  }

  flush(): void {
    const { classes, unscored } = this;
    if (unscored === 0) return;
    const gathered = scores.subarray(0, unscored * classes);
    this.kept?.set(gathered, this.scored * classes);
    this.scorer?.add(gathered, unscored);
    this.scored += unscored;
    this.unscored = 0;
  }
}

/** Counts the pseudo-labels of the rows that are not bought, and notes the last of them for the train pass. */
function addPseudoLabels(reply: TestReply, labels: Int16Array, bought: Revealed, part: Range, most: number): void {
  clearLabels(pseudoLabels, bought.rows);
  const counts = compareLabels(pseudoLabels, labels.subarray(part.start, part.start + part.rows));
  for (const field of ['given', 'checked', 'correct'] as const) reply.pseudoCounts[field] += counts[field];
  reply.pseudoLabelled[part.index] = lastPseudoLabelled(pseudoLabels, { ...part, start: 0 }, most);
}

function marksOf({ rows }: Revealed, count: number): Uint8Array {
  const marks = new Uint8Array(count);
  for (let at = 0; at < rows.length; at++) marks[rows[at]] = 1;
  return marks;
}

type Partitions = { share: HostedShare; span: RowSpan; rowsOf(part: Range): FileRows };

function test(task: TestTask<unknown, unknown>, input: unknown, order: TestOrder, partitions: Partitions): TestReply {
  const { share, span, rowsOf } = partitions;
  const { scoring, returnsRows, training } = order;
  const { labels, bought, gathered } = openShare(span, share, training?.draw);
  const scorer = scoring && new SliceScorer(scoring, labels, span.part.start);
  const pseudoCounts = { given: 0, checked: 0, correct: 0 };
  const classes = scoring?.rules.classes ?? 0;
  const kept = returnsRows && scoring ? new Float32Array(span.part.rows * classes) : undefined;
  const reply: TestReply = {
    outputs: [],
    slices: scorer?.slices ?? [],
    scores: kept,
    pseudoLabelled: [],
    pseudoCounts,
  };
  const predictions = new SharePredictions(scorer, classes, kept);
  let keptValues = 0;
  gathered.length = 0;
  RowGather.releaseAll();
  for (const [at, part] of share.parts.entries()) {
    const chosen = bought[at].rows.length;
    keptValues += chosen * span.width;
    const gathers = chosen > 0 && chosen < part.rows && keptValues <= KEPT_VALUES;
    const gathering = gathers ? new GatheringRows(rowsOf(part), bought[at]) : undefined;
    reply.outputs.push(predictions.take(part, () => task.test(input, gathering ?? rowsOf(part), predictions, part)));
    gathered[at] = gathering?.result();
    if (training && predictions.hasPseudoLabels) addPseudoLabels(reply, labels, bought[at], part, training.pseudoRows);
  }
  predictions.flush();
  if (returnsRows && training) reply.drawn = concatenate(share.parts.map(({ rows }, at) => marksOf(bought[at], rows)));
  return reply;
}

const NO_ROWS: Revealed = { rows: new Uint32Array(0), labels: new Uint16Array(0) };

function train(
  task: TrainTask<unknown, unknown>,
  input: unknown,
  order: TrainOrder,
  partitions: Partitions,
): unknown[] {
  const { share, span, rowsOf } = partitions;
  const { bought, gathered } = openShare(span, share, order.draw);
  return share.parts.map((part, at) => {
    const labelled = gathered[at] ?? new ChosenFileRows(rowsOf(part), bought[at]);
    const pseudoLabelled = new ChosenFileRows(rowsOf(part), order.pseudoLabelled[part.index] ?? NO_ROWS);
    return task.train(input, { labelled, pseudoLabelled }, part);
  });
}

/** Runs a test or train pass over a host's share of a batch. */
export function runPass(task: Task<never, unknown>, { input, rows: span, share }: Required<Job>): unknown {
  const { order } = share;
  return withFeatures(span, (fill) => {
    const rowsOf = ({ start, rows }: Range): FileRows => new FileRows(fill, span.batchStart + start, rows, span.width);
    const partitions = { share, span, rowsOf };
    return order.pass === 'test'
      ? test(task as never, input, order, partitions)
      : train(task as never, input, order, partitions);
  });
}
