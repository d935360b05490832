import { Flags } from '@oclif/core';

export const forceFlag = Flags.boolean({
  helpGroup: 'Output',
  summary: 'Let an output replace an existing file of another kind. It never replaces an input.',
});
