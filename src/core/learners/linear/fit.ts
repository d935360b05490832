import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { type LeastSquares, newRegression, type Regression } from '../../../kernels/linear/least-squares.js';
import type { NormalEquations } from '../../../kernels/linear/linear-model.js';
import { packedCell } from '../../../kernels/memory/packed.js';
import { mapSymmetric, type Rescaling, rowSteps } from '../../features/rescaling.js';
import { addInto, sum } from '../../support/arrays.js';

/** The fit to all earlier rows and to those of `parts`, which are equations about the earlier fit's weights. */
export function extendFit(solver: LeastSquares, fit: Regression, parts: readonly NormalEquations[]): Regression {
  solver.write(fit);
  for (const { gram, gradient } of parts) {
    addInto(solver.information(), gram);
    addInto(solver.gradient(), gradient);
  }
  solver.step();
  return solver.read();
}

/**
 * The fit in which a row of class c weighs n / (K n_c), for the n rows and K classes that have been seen. `grams` has each
 * class's X'X. Its products with the constant input are the class's sums and its count, so nothing else is needed.
 */
export function balancedFit(
  solver: LeastSquares,
  grams: readonly Float64Array[],
  { inputs, numeric }: Encoding,
  ridge: number,
): Regression {
  const sumOf = (gram: Float64Array, input: number): number => gram[packedCell(input, numeric)];
  const counts = grams.map((gram) => sumOf(gram, numeric));
  const evenCount = sum(counts) / counts.filter((count) => count > 0).length;
  solver.write(newRegression(inputs, grams.length, 0, 1 / ridge));
  const gradient = solver.gradient();
  grams.forEach((gram, label) => {
    if (counts[label] === 0) return;
    const weight = evenCount / counts[label];
    addInto(solver.information(), gram, weight);
    for (let input = 0; input < inputs; input++) gradient[label * inputs + input] = weight * sumOf(gram, input);
  });
  solver.step();
  return solver.read();
}

/** A class's X'X in the new coordinates. Its rows count as missing in a column that has jumped. */
export function rescaleGram(
  gram: Float64Array,
  { moves, jumps }: Rescaling,
  { inputs, numeric }: Encoding,
): Float64Array {
  const erasures = jumps.map((input) => ({ input, factor: 0, shift: 0 }));
  return mapSymmetric(
    gram,
    inputs,
    [...moves, ...erasures].flatMap((move) => rowSteps(move, numeric)),
  );
}
