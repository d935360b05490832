import { Args, Command } from '@oclif/core';
import { terminalFeedback } from '../../cli/feedback.js';
import { addCopy } from '../../data/datasets/add.js';
import { stateOf } from '../../data/datasets/copies.js';
import { requireDataset } from '../../data/datasets/definitions.js';
import { withEngines } from '../../run/engines.js';

export default class Add extends Command {
  static override summary = 'Use files that you already have as a dataset, whole or in part';
  static override description =
    'The files are checked and copied. Results from fewer rows than the whole dataset are marked as partial.';
  static override examples = [
    '<%= config.bin %> datasets add higgs HIGGS.csv.gz',
    '<%= config.bin %> datasets add adult adult.data adult.test',
  ];
  static override strict = false;

  static override args = {
    name: Args.string({ required: true, ignoreStdin: true, description: 'A dataset' }),
    file: Args.string({ required: true, ignoreStdin: true, description: 'One or more files, compressed or not' }),
  };

  async run(): Promise<void> {
    const [name, ...files] = (await this.parse(Add)).argv as string[];
    const dataset = requireDataset(name);
    const feedback = await terminalFeedback();
    await withEngines({}, ({ local }) => addCopy(dataset, files, { engine: local, feedback }));
    this.log(`${dataset.name}: ${stateOf(dataset)}`);
  }
}
