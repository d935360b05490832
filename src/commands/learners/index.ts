import { Args, Command } from '@oclif/core';
import { describeLearner, listLearners } from '../../cli/learner-text.js';
import { findLearner } from '../../plugins/find.js';

export default class Learners extends Command {
  static override summary = "List the learners, or show one's options and variants";
  static override examples = ['<%= config.bin %> learners', '<%= config.bin %> learners wescatternet'];

  static override args = {
    name: Args.string({ ignoreStdin: true, description: 'A learner' }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Learners);
    if (args.name === undefined) return this.log(listLearners());
    this.log(describeLearner(await findLearner(args.name, { withVariants: true })));
  }
}
