import { Command, Flags } from '@oclif/core';
import { totalSize } from '../../cli/data-text.js';
import { distinct } from '../../core/support/collections.js';
import { clearStored } from '../../data/cache/usage.js';
import { listed } from '../../data/wording.js';

export default class Clear extends Command {
  static override summary = 'Remove the cached tables, which the next run makes again';
  static override examples = ['<%= config.bin %> cache clear', '<%= config.bin %> cache clear --all'];

  static override flags = {
    all: Flags.boolean({ summary: 'Remove downloaded and added datasets too' }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Clear);
    const { removed, kept } = await clearStored(flags.all);
    this.log(`Freed ${totalSize(removed)}.`);
    if (kept.length === 0) return;
    const names = listed(distinct(kept.map(({ name }) => name)));
    this.log(`Kept ${totalSize(kept)} that a run in progress may need: ${names}. Clear again when it has ended.`);
  }
}
