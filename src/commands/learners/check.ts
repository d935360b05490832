import { Args, Command, Flags } from '@oclif/core';
import { parseAssignments, REPEATABLE } from '../../cli/values.js';
import { checkContract, type Verdict } from '../../core/contract/check.js';
import { Failure } from '../../core/support/errors.js';
import { hostTemporarily } from '../../engines/host/temporary.js';
import { chooseLearner } from '../../run/execution/plan.js';

function verdictText({ property, outcome, reason = '' }: Verdict): string {
  if (outcome === 'kept') return `ok       ${property}`;
  if (outcome === 'skipped') return `skipped  ${property} (${reason})`;
  return `${outcome === 'remark' ? 'remark' : 'BROKEN'}   ${property}\n${reason.replace(/^/gm, ' '.repeat(11))}`;
}

export default class Check extends Command {
  static override summary = 'Run the contract suite on a learner, and name each property that it breaks';
  static override examples = [
    '<%= config.bin %> learners check ./mine.mjs',
    '<%= config.bin %> learners check exec:"python mine.py" --set depth=3',
  ];

  static override args = {
    name: Args.string({
      required: true,
      ignoreStdin: true,
      description: 'A built-in learner, a module, exec:COMMAND or py:CLASS',
    }),
  };

  static override flags = {
    set: Flags.string({ ...REPEATABLE, helpValue: 'KEY=VALUE', summary: 'An option of the learner' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Check);
    const { definition, record } = await chooseLearner({ name: args.name, options: parseAssignments(flags.set) });
    const broken: string[] = [];
    for await (const verdict of checkContract({ definition, options: record.options, hostStream: hostTemporarily })) {
      this.log(verdictText(verdict));
      if (verdict.outcome === 'broken') broken.push(`"${verdict.property}"`);
    }
    if (broken.length > 0) throw new Failure(`${record.name} breaks ${broken.join(', ')}.`);
    this.log(`${record.name} keeps the contract.`);
  }
}
