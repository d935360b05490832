import { Command, Flags } from '@oclif/core';
import { gridFlags, gridRequest, learnersOf, streamsArgument } from '../cli/grid-flags.js';
import { performGrid } from '../cli/grid-output.js';

const CONTROLS = ['linear', 'majority'];
const COMMON_BUDGET = 0.25;

export default class Compare extends Command {
  static override summary = 'Compare learners on the same rows, with the same label budget';
  static override description =
    'The budget is 25% unless --labels gives others. Several seeds add intervals and paired t-tests; several streams add ranks.';
  static override examples = [
    '<%= config.bin %> compare sea rbf --learners wescatternet,boost --seeds 5',
    '<%= config.bin %> compare higgs --learners wescatternet,scatternet --set scatternet.labels=100%',
    '<%= config.bin %> compare mine.csv --learners "mine=exec:python mine.py",boost --labels 10%,25% --metric macro-f1',
  ];

  static override strict = false;
  static override args = streamsArgument;
  static override flags = {
    ...gridFlags,
    controls: Flags.boolean({ allowNo: true, default: true, summary: `Add ${CONTROLS.join(' and ')} (default: yes)` }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Compare);
    const chosen = learnersOf(flags);
    const missing = CONTROLS.filter(
      (control) => !chosen.some(({ name, alias }) => (alias ?? name).toLowerCase() === control),
    );
    const controls = flags.controls ? missing : [];
    const request = gridRequest('compare', argv, flags, [...chosen, ...controls.map((name) => ({ name }))]);
    const view = { ...request.view, ...(controls.length > 0 && { controls }) };
    await performGrid({ ...request, view, defaultLabels: COMMON_BUDGET }, flags);
  }
}
