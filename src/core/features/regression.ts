// A least squares fit to the standardised view, rewritten when that view changes.
import type { Encoding } from '../../kernels/linear/encoded-rows.js';
import type { Regression } from '../../kernels/linear/least-squares.js';
import { packedCell } from '../../kernels/memory/packed.js';
import { mapSymmetric, mapVectors, type Rescaling, rowSteps, weightSteps } from './rescaling.js';
import type { Growth } from './standardised.js';
import { widenMatrix, widenSymmetric } from './widening.js';

/** The information matrix is right to about 1e-6, so a difference of its cells needs this margin to stay definite. */
const ROUNDING_MARGIN = 1e-5;

/**
 * The fit that knew of the new categories and classes from the start: no earlier row had any of them, so their weights
 * are 0. `omega` is the initial covariance.
 */
export function widenRegression({ weights, information }: Regression, growth: Growth, omega: number): Regression {
  return {
    weights: widenMatrix(weights, growth.classes, growth.inputs),
    information: widenSymmetric(information, growth.inputs, 1 / omega),
  };
}

/** Leaves one row's worth of information on a weight, and on the others what they had without knowing it. In place. */
function release(information: Float64Array, inputs: number, input: number): void {
  const column = Float64Array.from({ length: inputs }, (_, row) => information[packedCell(row, input)]);
  const share = Math.max(0, 1 - 1 / column[input]) / column[input];
  for (let row = 0, cell = 0; row < inputs; row++) {
    if (row !== input) information[cell + row] *= 1 + ROUNDING_MARGIN;
    for (let other = 0; other <= row; other++) information[cell++] -= share * column[row] * column[other];
  }
}

/** The same fit in the new coordinates. After a jump, the next rows decide that input's weight and the intercept. */
export function rescaleRegression(fit: Regression, { moves, jumps }: Rescaling, encoding: Encoding): Regression {
  const { inputs, numeric: constant } = encoding;
  const weights = mapVectors(
    fit.weights,
    inputs,
    moves.flatMap((move) => weightSteps(move, constant)),
  );
  const information = mapSymmetric(
    fit.information,
    inputs,
    moves.flatMap((move) => rowSteps(move, constant)),
  );
  if (jumps.length > 0) for (const input of [...jumps, constant]) release(information, inputs, input);
  return { weights, information };
}
