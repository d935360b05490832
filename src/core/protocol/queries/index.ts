import { coverage } from './coverage.js';
import { margin } from './margin.js';
import type { QueryStrategy } from './strategy.js';
import { variableUncertainty } from './variable-uncertainty.js';

export type { Guess, QueryContext, QueryMemory, QueryStrategy } from './strategy.js';

/** Every strategy but "random", which is the oracle's own order. */
export const QUERY_STRATEGIES: Record<string, QueryStrategy> = {
  margin,
  'variable-uncertainty': variableUncertainty(0),
  split: variableUncertainty(0.5),
  coverage,
};
