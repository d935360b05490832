import { Command, Flags } from '@oclif/core';
import { totalSize } from '../../cli/data-text.js';
import { clearStored } from '../../data/cache/usage.js';

export default class Clear extends Command {
  static override summary = 'Remove the cached tables, which the next run makes again';
  static override examples = ['<%= config.bin %> cache clear', '<%= config.bin %> cache clear --all'];

  static override flags = {
    all: Flags.boolean({ summary: 'Remove downloaded and added datasets too' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Clear);
    this.log(`Freed ${totalSize(clearStored(flags.all))}.`);
  }
}
