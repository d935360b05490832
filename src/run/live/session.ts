import { AwaitedLabels } from '../../core/protocol/live/awaited.js';
import { LiveFeed } from '../../core/protocol/live/feed.js';
import type { LiveSource } from '../../core/protocol/live/source.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { LivePart, LiveStream } from '../../data/formats/live/parts.js';
import { quoted } from '../../data/wording.js';
import { addToChecksum, CHECKSUM_BYTES, finishChecksum, startChecksum } from '../../kernels/reading/checksum.js';
import { PredictionLines } from '../../store/predictions/lines.js';
import { shortHash } from '../../system/leftovers.js';
import type { Execution } from '../execution/execution.js';

/** Further problems are counted and not named. */
const MOST_NAMED = 100;

/** One learner on a stream that is still arriving. */
export class LiveSession {
  private readonly feed: LiveFeed;
  private readonly awaited?: AwaitedLabels;
  private readonly lines: PredictionLines;
  private readonly checksums = { features: new Uint8Array(CHECKSUM_BYTES), labels: new Uint8Array(CHECKSUM_BYTES) };
  private readonly counts = { skippedLines: 0, labelsDelivered: 0, labelsUnmatched: 0 };
  private output: Buffer[];

  constructor(
    private readonly execution: Execution,
    private readonly source: LiveSource,
    { schema, has }: LiveStream,
    private readonly options: { mostWaiting: number; feedback: Feedback },
  ) {
    const { evaluation } = execution;
    const { rules, learner, settings: protocol } = evaluation;
    Object.values(this.checksums).forEach(startChecksum);
    if (has.id) this.awaited = new AwaitedLabels(schema.features.length, schema.classes.length, options.mostWaiting);
    this.lines = new PredictionLines(['row', 'predicted'], schema.classes, has);
    this.output = [Buffer.from(this.lines.header)];
    this.feed = new LiveFeed({
      source: this.source,
      evaluation,
      learner,
      settings: protocol,
      awaited: this.awaited,
      onPredicted: (rows) => {
        for (const piece of this.lines.ofBatch(rows, rules, rows)) this.output.push(piece);
      },
    });
  }

  /** Takes rows and labels in the order in which their lines came. */
  async take(part: LivePart): Promise<void> {
    for (const notice of part.notices) this.options.feedback.notice(notice);
    for (const { message } of part.skipped) this.name('skippedLines', `Skipped: ${message}`);
    addToChecksum(this.checksums.features, part.features);
    addToChecksum(this.checksums.labels, part.labels);
    let from = 0;
    for (const { before, id, label, line } of part.deliveries) {
      if (before > from) await this.feed.add(part, from, before);
      from = before;
      if (this.feed.deliver(id, label)) this.counts.labelsDelivered++;
      else
        this.name(
          'labelsUnmatched',
          `Skipped: line ${line} has a label for ${quoted(id)}, and no row with that id waits for one.`,
        );
    }
    if (from < part.labels.length) await this.feed.add(part, from, part.labels.length);
  }

  /** The CSV that has not been written yet. */
  takeOutput(): Buffer {
    const output = Buffer.concat([...this.output, this.lines.take()]);
    this.output = [];
    return output;
  }

  /** Learns what is left, and gives the result. Its `seconds` leave out the waiting for input and output. */
  async finish(): Promise<RunResult> {
    await this.feed.end();
    const { execution, source, awaited } = this;
    const stream = {
      rows: source.rows,
      labelledRows: sum(execution.evaluation.state.history.classCounts),
      fingerprint: shortHash(Object.values(this.checksums).map((checksum) => [...finishChecksum(checksum)])),
    };
    const limit = awaited && { maxWaiting: this.options.mostWaiting };
    const live = { ...this.counts, rowsGivenUp: awaited?.givenUp ?? 0, rowsWaiting: awaited?.count ?? 0, ...limit };
    return { ...(await execution.finish(stream)), live };
  }

  private name(count: 'skippedLines' | 'labelsUnmatched', text: string): void {
    const { feedback } = this.options;
    if (++this.counts[count] <= MOST_NAMED) feedback.notice(text);
    if (this.counts[count] === MOST_NAMED) feedback.notice('Further lines like this are counted, and no longer named.');
  }
}
