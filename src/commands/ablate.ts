import { Command, Flags } from '@oclif/core';
import { gridFlags, gridRequest, streamsArgument } from '../cli/grid-flags.js';
import { performGrid } from '../cli/grid-output.js';
import { REPEATABLE } from '../cli/values.js';
import { ablation } from '../run/grid/learner-list.js';

export default class Ablate extends Command {
  static override summary = 'Run a learner with each of its mechanisms switched off in turn';
  static override examples = [
    '<%= config.bin %> ablate higgs --variants reg,no-reg,no-aug',
    '<%= config.bin %> ablate susy --variants reg,single-node --setting large',
    '<%= config.bin %> ablate adult --learner dsesal --seeds 5',
  ];

  static override strict = false;
  static override args = streamsArgument;
  static override flags = {
    variants: Flags.string({
      ...REPEATABLE,
      delimiter: ',',
      aliases: ['variant'],
      helpValue: 'NAME,NAME',
      summary: 'See `wescatter learners NAME`; naming single-node implies --timed (default: all)',
    }),
    ...gridFlags,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Ablate);
    await performGrid(await ablation(gridRequest('ablate', argv, flags), flags.variants), flags);
  }
}
