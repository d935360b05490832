import { Args, Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { print } from '../cli/print.js';
import { seedFlag, settingFlag } from '../cli/protocol-flags.js';
import { offlineFlag, streamFlags, streamRequest } from '../cli/stream-flags.js';
import { settingFor, settingsIn } from '../core/settings/protocol.js';
import { predictStream } from '../run/predict.js';

export default class Predict extends Command {
  static override summary = "Print a saved model's prediction for every row, as CSV";
  static override examples = [
    '<%= config.bin %> predict march.model april.csv > predictions.csv',
    '<%= config.bin %> predict mine.model april.csv --learner exec:"python mine.py"',
  ];

  static override args = {
    model: Args.string({ required: true, ignoreStdin: true, description: 'A file from `run --save-model`' }),
    stream: Args.string({
      required: true,
      ignoreStdin: true,
      description: 'A file, a dataset, a generator, or - for standard input; it needs no label column',
    }),
  };

  static override flags = {
    learner: Flags.string({ helpValue: 'NAME', summary: 'The module or program that made the model, if your own' }),
    threshold: settingFlag(settingFor('threshold')),
    ...streamFlags('shuffle', 'label-time', 'label-deadline', 'labels-from', 'classes', 'sort', 'drifts', 'alias'),
    ...offlineFlag,
    seed: seedFlag,
    ...engineFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Predict);
    const { learner, seed, offline } = flags;
    const { threshold } = settingsIn(flags);
    const stream = streamRequest(args.stream, { ...flags, shuffle: false });
    const request = { model: args.model, learner, stream, seed, threshold, offline, engine: engineRequest(flags) };
    await predictStream(request, await terminalFeedback(), print);
  }
}
