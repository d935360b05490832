import { Args, Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { outputFlags, publish } from '../cli/output.js';
import { protocolFlags, protocolRequest } from '../cli/protocol-flags.js';
import { streamFlags, streamRequest } from '../cli/stream-flags.js';
import { countFlag, parseAssignments, parseBudget, REPEATABLE } from '../cli/values.js';
import { DEFAULT_LEARNER } from '../core/learners/registry.js';
import { DEFAULT_STREAM } from '../data/generators/index.js';
import { MOST_SEEDS } from '../run/grid/request.js';
import { runSingle } from '../run/single-run.js';

const helpGroup = 'Model';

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
    learner: Flags.string({
      helpValue: 'NAME',
      summary: `See \`wescatter learners\`; or ./mine.mjs, or exec:"python mine.py" (default: ${DEFAULT_LEARNER})`,
    }),
    set: Flags.string({ ...REPEATABLE, helpValue: 'KEY=VALUE', summary: 'An option of the learner' }),
    labels: Flags.custom<number>({ parse: async (text) => parseBudget(text) })({
      helpValue: 'SHARE',
      summary: "Label budget, such as 0.25 or 25% (default: the learner's paper's)",
    }),
    setting: Flags.option({ options: ['large', 'small'] as const })({
      exclusive: ['batch-size'],
      summary: "Batches of 166,667 or 55,556 rows, or the dataset's own figure",
    }),
    'batch-size': countFlag({ min: 1, summary: "Rows per batch (default: the dataset's, or by row count)" }),
    seeds: countFlag({
      min: 1,
      max: MOST_SEEDS,
      exclusive: ['predictions', 'save-model', 'from-model', 'checkpoint-every'],
      summary: 'Repeat the run with this many consecutive seeds, and show the means',
    }),
    predictions: Flags.string({ helpValue: 'FILE', helpGroup: 'Output', summary: 'Write a CSV line for every row' }),
    'save-model': Flags.string({ helpValue: 'FILE', helpGroup, summary: 'Save the learner when the stream ends' }),
    'from-model': Flags.string({
      helpValue: 'FILE',
      helpGroup,
      exclusive: ['folds'],
      summary: 'Go on from a saved model, with its learner and options, and by default its settings',
    }),
    resume: Flags.boolean({ helpGroup, summary: 'Go on from the checkpoint that the same command left in --out' }),
    'checkpoint-every': countFlag({
      min: 0,
      helpValue: 'SECONDS',
      helpGroup,
      summary: 'Time between checkpoints; 0 is after every batch (default: 5, or more for a large model)',
    }),
    ...streamFlags,
    ...protocolFlags,
    ...engineFlags,
    ...outputFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Run);
    const { labels, setting, predictions } = flags;
    const request = {
      stream: streamRequest(args.stream, flags),
      learner: { name: flags.learner, options: parseAssignments(flags.set) },
      protocol: { ...protocolRequest(flags), labels, setting, batchSize: flags['batch-size'] },
      engine: engineRequest(flags),
      predictions,
      fromModel: flags['from-model'],
      saveModel: flags['save-model'],
      checkpoints: { folder: flags.out, resume: flags.resume, everySeconds: flags['checkpoint-every'] },
    };
    if (flags.seeds) return (await import('../cli/grid-output.js')).performSeeds(request, flags.seeds, flags);
    await publish(await runSingle(request, await terminalFeedback()), flags);
  }
}
