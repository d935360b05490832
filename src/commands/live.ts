import { Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { forceFlag } from '../cli/force-flag.js';
import { learnerFlags } from '../cli/learner-flags.js';
import { publishLive, runningMetrics } from '../cli/live-output.js';
import { checkRequirements, outputFlags } from '../cli/output.js';
import { protocolFlags } from '../cli/protocol-flags.js';
import { streamFlags, streamRequest } from '../cli/stream-flags.js';
import { countFlag, parseAssignments } from '../cli/values.js';
import { settingsIn } from '../core/settings/protocol.js';
import { type LivePipe, runLive } from '../run/live/live.js';
import { LIVE_DEFAULTS, MOST_WAITING } from '../run/live/plan.js';
import { stopSignal } from '../system/signals.js';

const helpGroup = 'Model';

/** The first SIGTERM or Ctrl-C ends the run in good order, and a second ends it at once. So does a reader that has left. */
function standardPipe(metric?: string): LivePipe {
  const stopping = new AbortController();
  return {
    input: process.stdin,
    write: (bytes) =>
      new Promise((done) => process.stdout.write(bytes, (error) => done(error ? stopping.abort() : undefined))),
    report: (measured, counts) => void process.stderr.write(`${runningMetrics(measured, counts, metric)}\n`),
    stop: AbortSignal.any([stopSignal(), stopping.signal]),
  };
}

export default class Live extends Command {
  static override summary = 'Predict and learn rows from standard input as they come, for as long as they come';
  static override description =
    'It reads CSV or JSON Lines, and prints a CSV line for each row after the warm-up. With --id, a later line with an id and a label delivers that label. ' +
    `Every label is bought, and a batch has ${LIVE_DEFAULTS.batchSize} rows, unless flags say otherwise.`;
  static override examples = [
    'tail -n +1 -f events.csv | <%= config.bin %> live --target outcome --warmup 5000',
    '<%= config.bin %> live --id order --from-model march.model --save-model shop.model --resume < events.jsonl',
  ];

  static override flags = {
    ...learnerFlags,
    ask: Flags.boolean({
      summary: 'Add the column ask: 1 where --labels and --query want the label. Only those labels are learned.',
    }),
    'max-waiting': countFlag({
      min: 1,
      max: MOST_WAITING,
      helpValue: 'ROWS',
      summary: `Rows that may wait for a label line; beyond that the oldest is given up (default: ${LIVE_DEFAULTS.mostWaiting})`,
    }),
    'save-model': Flags.string({
      helpValue: 'FILE',
      helpGroup,
      summary: 'Save the learner at intervals, on SIGTERM and at the end',
    }),
    'checkpoint-every': countFlag({
      min: 0,
      helpValue: 'SECONDS',
      helpGroup,
      dependsOn: ['save-model'],
      summary: `Time between saves of the model (default: ${LIVE_DEFAULTS.saveSeconds})`,
    }),
    resume: Flags.boolean({ helpGroup, summary: 'Go on where the file of --save-model stopped, if it exists' }),
    'report-every': countFlag({
      min: 0,
      helpValue: 'SECONDS',
      helpGroup: 'Output',
      summary: `Time between lines of running metrics (default: ${LIVE_DEFAULTS.reportSeconds})`,
    }),
    ...streamFlags('limit', 'shuffle', 'sort', 'labels-from'),
    ...protocolFlags('setting', 'tune', 'tune-labels', 'folds'),
    workers: engineFlags.workers,
    metric: outputFlags.metric,
    require: outputFlags.require,
    out: outputFlags.out,
    force: forceFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Live);
    const request = {
      stream: streamRequest('-', flags),
      learner: { name: flags.learner, options: parseAssignments(flags.set) },
      protocol: settingsIn(flags),
      engine: engineRequest(flags as Parameters<typeof engineRequest>[0] & typeof flags),
      force: flags.force,
      fromModel: flags['from-model'],
      saveModel: flags['save-model'],
      out: flags.out,
      resume: flags.resume,
      ask: flags.ask,
      mostWaiting: flags['max-waiting'],
      saveSeconds: flags['checkpoint-every'],
      reportSeconds: flags['report-every'],
    };
    const pipe = standardPipe(flags.metric);
    const terminal = await terminalFeedback();
    const shown = new Set<string>();
    const notice = (text: string): void => {
      shown.add(text);
      terminal.notice(text);
    };
    const result = await runLive(request, pipe, { ...terminal, notice }).finally(() => process.stdin.destroy());
    if (result) process.exitCode = await publishLive(result, flags, shown);
    if (result && !process.exitCode) await checkRequirements(result, flags.require);
    // Predictions that a stalled reader has not taken would keep the process alive.
    if (pipe.stop.aborted) process.stderr.write('', () => process.exit());
  }
}
