import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { type LeastSquares, newRegression, type Regression } from '../../../kernels/linear/least-squares.js';
import type { NormalEquations } from '../../../kernels/linear/linear-model.js';
import { packedLength } from '../../../kernels/memory/packed.js';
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
  const sumOf = (gram: Float64Array, input: number): number =>
    gram[packedLength(Math.max(input, numeric)) + Math.min(input, numeric)];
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
