import { join, parse } from 'node:path';
import { Args, Command, Flags } from '@oclif/core';
import { batchChoices, commonGridFlags, parseSettings } from '../cli/grid-flags.js';
import { runAndPublish, throwIfAnyFailed } from '../cli/grid-output.js';
import { countFlag, parseValue, REPEATABLE } from '../cli/values.js';
import type { Result } from '../core/result.js';
import { settingsIn } from '../core/settings/protocol.js';
import { anyNumber } from '../core/settings/values.js';
import { readConfig, shippedConfigs } from '../run/grid/config.js';
import { expandGrid } from '../run/grid/expand.js';
import { narrowAll } from '../run/grid/narrow.js';

const NAMES = { ...REPEATABLE, delimiter: ',', helpValue: 'NAME,NAME' } as const;

const POINTS = {
  expects: 'percentage points from 0 to 100',
  parse: (text: string) => [anyNumber.parse(text) ?? -1].find((points) => points >= 0 && points <= 100),
};

export default class Reproduce extends Command {
  static override summary = "Run YAML configs, such as the papers' tables and figures";
  static override examples = [
    '<%= config.bin %> reproduce smoke',
    '<%= config.bin %> reproduce wescatternet-table3 --dry-run',
    '<%= config.bin %> reproduce wescatternet-table5 --streams higgs,poker --batch-size 10000',
    '<%= config.bin %> reproduce dsesal-table2 dsesal-table3 --check 2',
    '<%= config.bin %> reproduce my-study.yaml --resume',
  ];

  static override strict = false;
  static override args = {
    config: Args.string({
      ignoreStdin: true,
      description: 'Files, or names of shipped configs; without any, it lists those',
    }),
  };

  static override flags = {
    ...commonGridFlags,
    streams: Flags.string({ ...NAMES, aliases: ['stream'], summary: "Only these of the config's streams" }),
    learners: Flags.string({ ...NAMES, aliases: ['learner'], summary: "Only these of the config's learners" }),
    check: Flags.custom<number>({ parse: async (text) => parseValue(POINTS, text) })({
      helpValue: 'POINTS',
      exclusive: ['dry-run'],
      summary: "Exit 3 if a figure is further than this from the paper's, in percentage points",
    }),
    limit: countFlag({ min: 1, helpValue: 'ROWS', summary: 'Read only the first rows of each stream' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Reproduce);
    if (argv.length === 0) {
      for (const name of shippedConfigs()) this.log(`${name.padEnd(22)}${readConfig(name).view?.title}`);
      return;
    }
    const configs = argv.map((name) => readConfig(String(name)));
    const set = parseSettings(
      flags.set,
      configs.flatMap(({ learners }) => learners),
      '--set',
    );
    const grids = narrowAll(configs, { ...flags, set, protocol: settingsIn(flags), batches: batchChoices(flags) });
    // A mistake in the last config must not wait for the runs of the first.
    if (grids.length > 1) for (const grid of grids) await expandGrid(grid);
    const results: Result[] = [];
    for (const grid of grids) {
      // Each config's predictions have an index of their own.
      const own = grids.length > 1 && flags.predictions && join(flags.predictions, parse(String(grid.config)).name);
      const result = await runAndPublish(grid, own ? { ...flags, predictions: own } : flags);
      if (result) results.push(result);
    }
    if (flags.check !== undefined) {
      const { text, passes } = (await import('../cli/check-output.js')).paperCheck(results, flags.check);
      (flags.json ? process.stderr : process.stdout).write(text);
      if (!passes) process.exitCode = 3;
    }
    throwIfAnyFailed(results);
  }
}
