import { Args, Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { forceFlag } from '../cli/force-flag.js';
import { learnerFlags } from '../cli/learner-flags.js';
import { outputFlags, publish } from '../cli/output.js';
import { protocolFlags } from '../cli/protocol-flags.js';
import { offlineFlag, streamFlags, streamRequest } from '../cli/stream-flags.js';
import { countFlag, parseAssignments } from '../cli/values.js';
import { settingsIn } from '../core/settings/protocol.js';
import { UserError } from '../core/support/errors.js';
import { DEFAULT_STREAM } from '../data/generators/index.js';
import { parseLearner } from '../run/grid/learner-list.js';
import { MOST_SEEDS } from '../run/grid/request.js';
import { runSingle, singleGrid } from '../run/single/run.js';

const helpGroup = 'Model';
const FLAGS_OF_ONE_RUN = ['save-model', 'from-model', 'checkpoint-every'] as const;

export default class Run extends Command {
  static override summary = 'Test, then train, one learner on one stream';
  static override examples = [
    '<%= config.bin %> run',
    '<%= config.bin %> run higgs --labels 0.25 --setting large',
    '<%= config.bin %> run mine.csv --target outcome --learner boost --labels 10% --batch-size 500',
    '<%= config.bin %> run sea --learner exec:"python mine.py" --set depth=3',
    '<%= config.bin %> run april.csv --from-model march.model --save-model april.model',
  ];

  static override args = {
    stream: Args.string({
      default: DEFAULT_STREAM,
      ignoreStdin: true,
      description: 'A dataset, a generator, a file, or - for standard input',
    }),
  };

  static override flags = {
    ...learnerFlags,
    seeds: countFlag({
      min: 1,
      max: MOST_SEEDS,
      exclusive: [...FLAGS_OF_ONE_RUN],
      summary: 'Repeat the run with this many consecutive seeds, and show the means',
    }),
    predictions: Flags.string({
      helpValue: 'FILE',
      helpGroup: 'Output',
      summary: 'Write a CSV line for every row; with --seeds, a folder of such files',
    }),
    'save-model': Flags.string({ helpValue: 'FILE', helpGroup, summary: 'Save the learner when the stream ends' }),
    resume: Flags.boolean({ helpGroup, summary: 'Continue from the checkpoint that the same command left in --out' }),
    'checkpoint-every': countFlag({
      min: 0,
      helpValue: 'SECONDS',
      helpGroup,
      summary: 'Time between checkpoints; 0 is after every batch (default: 5, or more for a large model)',
    }),
    ...streamFlags(),
    ...offlineFlag,
    ...protocolFlags(),
    ...engineFlags,
    ...outputFlags,
    force: forceFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Run);
    const request = {
      stream: streamRequest(args.stream, flags),
      learner: {
        ...(flags.learner !== undefined && parseLearner(flags.learner)),
        options: parseAssignments(flags.set),
      },
      protocol: settingsIn(flags),
      engine: engineRequest(flags),
      offline: flags.offline,
      predictions: flags.predictions,
      force: flags.force,
      fromModel: flags['from-model'],
      saveModel: flags['save-model'],
      checkpoints: { folder: flags.out, resume: flags.resume, everySeconds: flags['checkpoint-every'] },
    };
    if (flags.seeds || request.protocol.tune) {
      const refused = [...FLAGS_OF_ONE_RUN, ...(flags.seeds ? [] : (['predictions'] as const))];
      const file = refused.find((name) => flags[name] !== undefined);
      if (file)
        throw new UserError(`--${file} cannot be used with --tune.`, 'a second run with the options that --tune chose');
      const { performGrid } = await import('../cli/grid-output.js');
      return performGrid({ ...singleGrid(request), seeds: flags.seeds, view: { metric: flags.metric } }, flags);
    }
    await publish(await runSingle(request, await terminalFeedback()), flags);
  }
}
