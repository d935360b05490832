import { Args, Command, Flags } from '@oclif/core';
import { forceFlag } from '../cli/force-flag.js';
import { generatedLike } from '../cli/generated-file.js';
import { describeGenerators } from '../cli/generator-text.js';
import { print } from '../cli/print.js';
import { seedFlag } from '../cli/protocol-flags.js';
import { countFlag, parseAssignments, REPEATABLE } from '../cli/values.js';
import { chooseGenerator } from '../data/generators/index.js';
import { saveStream } from '../data/generators/save.js';
import { streamText } from '../data/generators/text.js';
import { Outputs } from '../system/outputs.js';

export default class Generate extends Command {
  static override summary = 'Write a synthetic stream to a file, or list the generators';
  static override examples = [
    '<%= config.bin %> generate',
    '<%= config.bin %> generate sea --rows 50000 --set drift=gradual --out sea.csv',
    '<%= config.bin %> generate agrawal:noise=0.05,drifts=9 --seed 2 --out loans.arff.gz',
    '<%= config.bin %> generate c4-I50k-d10-p5-N1000-t0.1-h0.2 > c4.csv',
  ];

  static override args = {
    generator: Args.string({ ignoreStdin: true, description: 'NAME or NAME:key=value,key=value' }),
  };

  static override flags = {
    out: Flags.string({
      default: '-',
      helpValue: 'FILE',
      summary: 'A .csv, .arff or .jsonl file, with .gz to compress it, or - for CSV on standard output',
    }),
    rows: countFlag({ min: 1, summary: "Length of the stream (default: the generator's)" }),
    set: Flags.string({ ...REPEATABLE, helpValue: 'KEY=VALUE', summary: 'A parameter of the generator' }),
    seed: seedFlag,
    force: forceFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Generate);
    if (this.argv.length === 0) return this.log(describeGenerators());
    const { out, rows, seed } = flags;
    const generator = chooseGenerator(args.generator, { ...parseAssignments(flags.set), ...(rows && { rows }) });
    if (out === '-') return print(streamText(generator, seed, 'csv'));
    await saveStream(generator, seed, new Outputs([], flags.force).file('--out', out, generatedLike(generator)));
    this.logToStderr(`Saved ${generator.rows.toLocaleString('en-US')} rows to ${out}`);
  }
}
