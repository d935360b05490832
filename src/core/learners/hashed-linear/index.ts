import { integerOption, numberOption } from '../../settings/options.js';
import { pack, unpack } from '../../support/snapshot.js';
import { andThen } from '../../task.js';
import { defineLearner } from '../definition.js';
import { TokenModel, type TokenState } from './token-model.js';

const STATE_VERSION = 1;
/** Without it, a token's first step would be as long for a small error as for a large one. */
const FIRST_SQUARES = 0.3;

/**
 * Logistic regression on hashed tokens, learned row by row with AdaGrad, as in Vowpal Wabbit (Weinberger and others 2009;
 * Duchi, Hazan and Singer 2011). Its memory is fixed, whatever the number of ids and words.
 *
 *     wescatter run sms-spam --learner hashed-linear
 */
export const hashedLinear = defineLearner({
  name: 'hashed-linear',
  summary: 'Logistic regression on hashed ids, words and binned numbers, in the manner of Vowpal Wabbit',
  options: {
    bits: integerOption(20, [8, 26], 'The table has 2 to this power weights, of 8 bytes each'),
    rate: numberOption(0.15, [1e-4, 100], 'The step size of AdaGrad'),
  },
  tuning: { rate: [0.05, 0.15, 0.5] },
  defaultLabels: 1,
  takesTokens: () => true,
  create(schema, { bits, rate }, _seed, snapshot) {
    const state = snapshot && unpack<TokenState>(STATE_VERSION, snapshot);
    const model = new TokenModel(
      schema,
      { bits, rate, firstSquares: FIRST_SQUARES, mostColumns: Number.POSITIVE_INFINITY },
      state,
    );
    return {
      predict: (batch) => model.probabilities(batch),
      learn: (batch, oracle) =>
        andThen(model.watch(batch), () => {
          model.learn(batch, oracle.draw());
          return { modelBytes: 8 * 2 ** bits };
        }),
      grow: (grown) => model.grow(grown),
      snapshot: async () => pack(STATE_VERSION, model.save()),
    };
  },
});
