import { Command, Flags } from '@oclif/core';
import { engineFlags, engineRequest } from '../cli/engine-flags.js';
import { terminalFeedback } from '../cli/feedback.js';
import { print } from '../cli/print.js';
import { seedFlag } from '../cli/protocol-flags.js';
import { offlineFlag, streamFlags, streamRequest } from '../cli/stream-flags.js';
import { SELECTION_QUERIES } from '../core/protocol/queries/selection.js';
import { selectRows } from '../run/select.js';
import Predict from './predict.js';

export default class Select extends Command {
  static override summary = 'Print the rows to label next for a saved model, as CSV, most wanted first';
  static override examples = [
    '<%= config.bin %> select march.model april.csv --labels 100 > review.csv',
    '<%= config.bin %> select march.model april.csv --labels 100 --labels-from answers.csv --query coverage',
  ];

  static override args = Predict.args;

  static override flags = {
    labels: Flags.integer({ required: true, min: 1, helpValue: 'N', summary: 'How many rows to print' }),
    query: Flags.string({
      options: SELECTION_QUERIES,
      default: 'coverage',
      helpValue: 'NAME',
      summary: `How they are chosen: ${SELECTION_QUERIES.join(', ')}`,
    }),
    learner: Predict.flags.learner,
    ...streamFlags('shuffle', 'label-time', 'label-deadline', 'classes', 'sort', 'drifts', 'alias'),
    ...offlineFlag,
    seed: { ...seedFlag, summary: "Seed of the random choices, and of a generator's rows" } as typeof seedFlag,
    ...engineFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Select);
    const { labels: count, query, learner, seed, offline } = flags;
    const stream = streamRequest(args.stream, { ...flags, shuffle: false });
    const request = { model: args.model, learner, stream, count, query, seed, offline, engine: engineRequest(flags) };
    await print([Buffer.from(await selectRows(request, await terminalFeedback()))]);
  }
}
