import { Args, Command, Flags } from '@oclif/core';
import { batchChoices, commonGridFlags, parseSettings } from '../cli/grid-flags.js';
import { performGrid } from '../cli/grid-output.js';
import { countFlag, REPEATABLE } from '../cli/values.js';
import { settingsIn } from '../core/settings/protocol.js';
import { readConfig, shippedConfigs } from '../run/grid/config.js';
import { narrow } from '../run/grid/narrow.js';

const NAMES = { ...REPEATABLE, delimiter: ',', helpValue: 'NAME,NAME' } as const;

export default class Reproduce extends Command {
  static override summary = "Run a YAML config, such as one of the papers' tables or figures";
  static override examples = [
    '<%= config.bin %> reproduce smoke',
    '<%= config.bin %> reproduce wescatternet-table3 --dry-run',
    '<%= config.bin %> reproduce wescatternet-table5 --streams higgs,poker --batch-size 10000',
    '<%= config.bin %> reproduce my-study.yaml --resume',
  ];

  static override args = {
    config: Args.string({
      ignoreStdin: true,
      description: 'A file, or the name of a shipped config; leave it out to list those',
    }),
  };

  static override flags = {
    ...commonGridFlags,
    streams: Flags.string({ ...NAMES, aliases: ['stream'], summary: "Only these of the config's streams" }),
    learners: Flags.string({ ...NAMES, aliases: ['learner'], summary: "Only these of the config's learners" }),
    limit: countFlag({ min: 1, helpValue: 'ROWS', summary: 'Read only the first rows of each stream' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Reproduce);
    if (args.config === undefined) {
      for (const name of shippedConfigs()) this.log(`${name.padEnd(22)}${readConfig(name).view?.title}`);
      return;
    }
    const config = readConfig(args.config);
    const set = parseSettings(flags.set, config.learners, '--set');
    await performGrid(
      narrow(config, { ...flags, set, protocol: settingsIn(flags), batches: batchChoices(flags) }),
      flags,
    );
  }
}
