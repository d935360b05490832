import { Command } from '@oclif/core';
import { listStored } from '../../cli/data-text.js';
import { storedItems } from '../../data/cache/usage.js';

export default class Cache extends Command {
  static override summary = 'Show the cached tables and the datasets on this machine';
  static override examples = ['<%= config.bin %> cache'];

  async run(): Promise<void> {
    await this.parse(Cache);
    this.log(listStored(storedItems()));
  }
}
