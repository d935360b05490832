import { Flags, type Interfaces } from '@oclif/core';
import { QUERY_STRATEGIES } from '../core/protocol/queries/index.js';
import type { ProtocolRequest } from '../run/plan.js';
import { countFlag } from './values.js';

const helpGroup = 'Protocol';

/** The protocol's flags that take one value in every command. */
export const protocolFlags = {
  seed: countFlag({ min: 0, max: 2 ** 31 - 1, default: 1, helpGroup, summary: 'Seed of every random choice' }),
  partitions: countFlag({ min: 1, max: 4096, helpGroup, summary: 'Partitions per batch (default: by batch size)' }),
  delay: countFlag({ min: 0, helpGroup, summary: "Batches until a batch's labels arrive (default: 0)" }),
  query: Flags.string({
    options: ['random', ...Object.keys(QUERY_STRATEGIES)],
    helpGroup,
    summary: 'Which rows the budget is spent on (default: random)',
  }),
  folds: countFlag({ min: 2, max: 100, helpGroup, summary: 'Also score on held-out rows, one Nth of them in turn' }),
  'same-chunk': Flags.boolean({
    allowNo: true,
    helpGroup,
    summary: 'Also score each batch just after learning it (default: for the DSeSAL family)',
  }),
};

export function protocolRequest(flags: Interfaces.InferredFlags<typeof protocolFlags>): ProtocolRequest {
  const { seed, partitions, delay, query, folds } = flags;
  return { seed, partitions, delay, query, folds, sameChunk: flags['same-chunk'] };
}
