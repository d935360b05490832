import { Args, Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { offlineFlag } from '../cli/stream-flags.js';
import { REPEATABLE } from '../cli/values.js';
import { exitCodeOf, verdictText } from '../cli/verify-output.js';
import { UserError } from '../core/support/errors.js';
import { parseLearnerList } from '../run/grid/learner-list.js';
import { verify } from '../run/verify/verify.js';
import { resultFiles } from '../store/results.js';

async function parseTolerance(text: string): Promise<number> {
  const tolerance = Number.parseFloat(text) === Number(text) ? Number(text) : Number.NaN;
  if (tolerance >= 0 && tolerance <= 1) return tolerance;
  throw new UserError(`Expected a fraction from 0 to 1, not "${text}". Half a point of accuracy is 0.005.`);
}

export default class Verify extends Command {
  static override summary = 'Run saved results again, and name each figure that differs';
  static override description =
    'Exits 0 if all agree, 3 if a figure or the data differs, and 1 or 2 if it could not run them or a result holds failed runs.';
  static override examples = [
    '<%= config.bin %> verify results/reference',
    '<%= config.bin %> verify baseline.json --tolerance 0.005',
    '<%= config.bin %> verify mine.json --learner "exec:python mine.py" --stream moved/mine.csv',
  ];

  static override strict = false;
  static override args = {
    results: Args.string({ required: true, ignoreStdin: true, description: 'Result files, or folders of them' }),
  };

  static override flags = {
    tolerance: Flags.custom<number>({ parse: parseTolerance })({
      default: 0,
      helpValue: 'SHARE',
      summary: "Compare only the summary's shares, and let each move by this much",
    }),
    learner: Flags.string({
      ...REPEATABLE,
      aliases: ['learners'],
      helpValue: '[ALIAS=]NAME',
      summary: 'A learner, detector or query of your own that the result used; none is started unless it is named here',
    }),
    stream: Flags.string({
      ...REPEATABLE,
      helpValue: '[NAME=]PATH',
      summary: 'Where a file is now, or - for standard input',
    }),
    json: Flags.boolean({ summary: 'Print every difference as JSON' }),
    ...offlineFlag,
    ...engineFlags,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Verify);
    const { tolerance, learner = [], stream: streams = [] } = flags;
    const paths = resultFiles(argv.map(String));
    const request = {
      paths,
      tolerance,
      streams,
      offline: flags.offline,
      learners: learner.flatMap(parseLearnerList),
      engine: engineRequest(flags),
    };
    const results = await verify(request, await terminalFeedback());
    process.stdout.write(`${flags.json ? JSON.stringify({ results }) : verdictText(results, tolerance)}\n`);
    process.exitCode = exitCodeOf(results);
  }
}
