import { Args, Command, Flags } from '@oclif/core';
import { terminalFeedback } from '../../cli/feedback.js';
import { findCopy, notOnThisMachine, stateOf } from '../../data/datasets/copies.js';
import { requireDataset } from '../../data/datasets/definitions.js';
import { download } from '../../data/datasets/download.js';

export default class Fetch extends Command {
  static override summary = 'Download datasets now, for use offline later';
  static override examples = [
    '<%= config.bin %> datasets fetch higgs',
    '<%= config.bin %> datasets fetch adult letter',
  ];
  static override strict = false;

  static override args = {
    name: Args.string({ required: true, ignoreStdin: true, description: 'One or more datasets' }),
  };

  static override flags = {
    offline: Flags.boolean({ summary: 'Download nothing, and exit with 2 unless each dataset is on this machine' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Fetch);
    const feedback = await terminalFeedback();
    for (const dataset of (argv as string[]).map(requireDataset)) {
      if (flags.offline) {
        if (!findCopy(dataset)) throw notOnThisMachine(dataset);
        this.log(`${dataset.name}: ${stateOf(dataset)}`);
        continue;
      }
      const { files } = await download(dataset, feedback);
      this.log(`${dataset.name}: downloaded to ${files.map(({ path }) => path).join(' and ')}`);
    }
  }
}
