import { LabelAsker, newAskerState } from '../../core/protocol/labels/asker.js';
import { AwaitedLabels, newAwaitedState } from '../../core/protocol/live/awaited.js';
import { type LabelDeadline, LiveFeed, type PredictedRows } from '../../core/protocol/live/feed.js';
import type { ArrivingRows, LiveSource } from '../../core/protocol/live/source.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import type { Feedback } from '../../core/support/feedback.js';
import { sliceTokens } from '../../core/tokens.js';
import type { Delivery, LivePart, LiveStream } from '../../data/formats/live/parts.js';
import { quoted } from '../../data/wording.js';
import { addToChecksum, CHECKSUM_BYTES, finishChecksum, startChecksum } from '../../kernels/reading/checksum.js';
import type { SessionState } from '../../store/formats.js';
import { PredictionLines } from '../../store/predictions/lines.js';
import { shortHash } from '../../system/leftovers.js';
import type { Execution } from '../execution/execution.js';
import { noSeenLines, ReplayWatch } from './replay.js';

/** Further problems are counted and not named. */
const MOST_NAMED = 100;

export type LiveCounts = NonNullable<RunResult['live']>;

export interface SessionOptions {
  has: LiveStream['has'];
  mostWaiting: number;
  ask: boolean;
  deadline?: LabelDeadline;
  /** Whether it remembers its lines, to recognise them after a restart. */
  isSaved: boolean;
  /** An earlier process has written the predictions of the rows before this one. */
  printedRows: number;
  feedback: Feedback;
}

function newChecksum(): Uint8Array {
  const checksum = new Uint8Array(CHECKSUM_BYTES);
  startChecksum(checksum);
  return checksum;
}

function newSession(classes: number, { has, ask, isSaved }: SessionOptions): SessionState {
  return {
    counts: { skippedLines: 0, labelsDelivered: 0, labelsUnmatched: 0, rowsRepeated: 0 },
    checksums: { features: newChecksum(), labels: newChecksum(), words: newChecksum() },
    awaited: has.id ? newAwaitedState(classes) : undefined,
    asker: ask ? newAskerState() : undefined,
    seen: isSaved && (has.id || has.time) ? noSeenLines() : undefined,
  };
}

/** Takes the lines of a pipe into an execution, and gives the lines of its predictions. */
export class LiveSession {
  /** What it remembers beside the execution and the source. Plain data, which it changes in place. */
  readonly state: SessionState;
  readonly feed: LiveFeed;
  private readonly awaited?: AwaitedLabels;
  private readonly replay?: ReplayWatch;
  private readonly lines: PredictionLines;
  private output: Buffer[];

  constructor(
    private readonly execution: Execution,
    private readonly source: LiveSource,
    private readonly options: SessionOptions,
    resumed?: SessionState,
  ) {
    const { evaluation, plan } = execution;
    const { has, mostWaiting, deadline, ask } = options;
    this.state = resumed ?? newSession(evaluation.rules.classes, options);
    const { awaited, seen, asker: askerState } = this.state;
    this.awaited = awaited && new AwaitedLabels(awaited, source.schema.features.length, mostWaiting);
    this.replay = seen && new ReplayWatch(seen, Boolean(has.id));
    this.lines = new PredictionLines(['row', 'predicted'], plan.stream.classes, { ...has, ask });
    this.lines.nameClasses(source.schema.classes);
    this.output = [Buffer.from(this.lines.header)];
    const asker = askerState && new LabelAsker(evaluation.learnerSchema, plan.protocol, askerState);
    if (asker) evaluation.onGrown = (schema) => asker.grow(schema);
    const onPredicted = (rows: PredictedRows): void => this.print(rows);
    this.feed = new LiveFeed({ source, evaluation, awaited: this.awaited, asker, deadline, onPredicted });
  }

  get counts(): LiveCounts {
    const { awaited, state } = this;
    return {
      ...state.counts,
      rowsGivenUp: state.awaited?.givenUp ?? 0,
      rowsWaiting: awaited?.count ?? 0,
      ...(awaited && { maxWaiting: this.options.mostWaiting }),
      ...(state.asker && { rowsAsked: state.asker.budget.used }),
    };
  }

  /** Takes rows and labels in the order in which their lines came. */
  async take(part: LivePart): Promise<void> {
    const { labels, deliveries } = part;
    const { rules } = this.execution.evaluation;
    const { rowsRepeated } = this.state.counts;
    this.nameNewClasses(part);
    const viewed = this.source.viewed(part);
    let from = 0;
    const addUpTo = (to: number): Promise<void> | undefined => {
      const first = from;
      from = to;
      return to > first ? this.addRows(part, viewed, first, to) : undefined;
    };
    for (let row = 0, next = 0; row <= labels.length; row++) {
      for (; next < deliveries.length && deliveries[next].before === row; next++) {
        await addUpTo(row);
        this.deliver(deliveries[next]);
      }
      if (row === labels.length) break;
      if (this.replay?.isRepeatedRow(part, row)) {
        await addUpTo(row);
        from++;
        this.state.counts.rowsRepeated++;
      } else if (labels[row] >= rules.classes) {
        await addUpTo(row);
        this.feed.addClasses(labels[row] + 1);
      }
    }
    await addUpTo(labels.length);
    // To the reader, repeated rows look as if they were out of order.
    if (this.state.counts.rowsRepeated === rowsRepeated) for (const notice of part.notices) this.note(notice);
    for (const { message } of part.skipped) {
      if (this.replay?.isRepeatedLine(message.replace(/line \d+/, ''), true)) this.state.counts.rowsRepeated++;
      else this.name('skippedLines', `Skipped: ${message}`);
    }
  }

  /** The CSV that has not been written yet. */
  takeOutput(): Buffer {
    const output = Buffer.concat([...this.output, this.lines.take()]);
    this.output = [];
    return output;
  }

  /** Call it after the feed's end. The result's `seconds` leave out the waiting for input and output. */
  async finish(): Promise<RunResult> {
    const { execution, source } = this;
    this.feed.addClasses(source.schema.classes.length);
    const run = await execution.finish({
      rows: source.rows,
      labelledRows: sum(execution.evaluation.state.history.classCounts),
      fingerprint: shortHash(Object.values(this.state.checksums).map((checksum) => [...finishChecksum(checksum)])),
    });
    return { ...run, live: this.counts };
  }

  private nameNewClasses({ schema }: LivePart): void {
    const added = schema.classes.slice(this.source.schema.classes.length);
    if (added.length > 0) this.lines.nameClasses(schema.classes);
    for (const name of added)
      this.options.feedback.notice(
        `${quoted(name)} is a new class. It is learned from here on; only --classes gives it a score column.`,
      );
  }

  private addRows(part: LivePart, viewed: ArrivingRows, from: number, to: number): Promise<void> {
    const { checksums } = this.state;
    const width = part.schema.features.length;
    addToChecksum(checksums.features, part.features.subarray(from * width, to * width));
    addToChecksum(checksums.labels, part.labels.subarray(from, to));
    if (part.tokens) addToChecksum(checksums.words, sliceTokens(part.tokens, from, to).hashes);
    return this.feed.add(viewed, from, to);
  }

  private deliver({ id, label, line }: Delivery): void {
    const { counts } = this.state;
    if (this.replay?.isRepeatedLine(`${label} ${id}`, Boolean(this.awaited?.has(id)))) counts.rowsRepeated++;
    else if (this.feed.deliver(id, label)) counts.labelsDelivered++;
    else {
      const text = `Skipped: line ${line} has a label for ${quoted(id)}, and no row with that id waits for one.`;
      this.name('labelsUnmatched', text);
    }
  }

  private print(rows: PredictedRows): void {
    const { rules } = this.execution.evaluation;
    const first = Math.max(0, this.options.printedRows - rows.start);
    for (const piece of this.lines.ofBatch(rows, rules, rows, first)) this.output.push(piece);
  }

  /** Shows what reading has to say, and keeps it for the result. */
  private note(text: string): void {
    const { plan } = this.execution;
    this.options.feedback.notice(text);
    plan.notices = [...(plan.notices ?? []), text];
  }

  private name(count: 'skippedLines' | 'labelsUnmatched', text: string): void {
    const { feedback } = this.options;
    const { counts } = this.state;
    if (++counts[count] <= MOST_NAMED) feedback.notice(text);
    if (counts[count] === MOST_NAMED) feedback.notice('Further lines like this are counted, and no longer named.');
  }
}
