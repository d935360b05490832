import { expandRow } from './columns';
import { cholesky, Factor, rankOneUpdate } from './factor';
import { Rows } from './rows';
import { solvePair } from './substitution';
import { addMultiple, addTo, dot, packedRow } from './vectors';

/**
 * Products are summed in float32, so the information matrix is right to about 1e-6. Raising its diagonal by this fraction
 * when it is factored keeps it definite on collinear inputs, for any length of stream. That shortens a step in such
 * directions and leaves the fixed point where it is.
 */
const DAMPING = 1e-5;

/** Recursive least squares in information form. Weights, gradient and anchor are float64, classes x inputs. */
@unmanaged
export class Solver {
  /** 1 while `factor` belongs to `information`. */
  factored: usize;
  inputs: usize;
  classes: usize;
  weights: usize;
  /** X' diag(w) (Y - X W) of the rows added since the last step. */
  gradient: usize;
  /** The weights W* that `pullToAnchor` pulls towards. */
  anchor: usize;
  /** The inverse of the covariance Omega, packed. */
  information: usize;
  factor: Factor;
  /** Room for two vectors. */
  scratch: usize;
}

/** Item `at` of an int32 list of solvers. */
export function solverAt(solvers: usize, at: usize): Solver {
  return changetype<Solver>(load<usize>(solvers + at * 4));
}

/** Fails only if the information holds a value that is not finite. So do the kernels that call this. */
function ensureFactor(solver: Solver): bool {
  for (let damping = DAMPING; !solver.factored; damping *= 10) {
    if (damping > f64(solver.inputs)) return false;
    solver.factored = usize(cholesky(solver.factor, solver.information, damping));
  }
  return true;
}

/** Keeps the factor in step with an information matrix that has gained `count` rows. One row needs no new factoring. */
export function followRows(solver: Solver, rows: Rows, from: usize, count: usize, weight: f32): void {
  if (count === 1 && solver.factored) {
    expandRow(rows, from, solver.scratch);
    rankOneUpdate(solver.factor, solver.scratch, weight);
  } else solver.factored = 0;
}

/** Moves the weights by `rate` times the gradient, or times Omega and the gradient, and clears the gradient. */
function applyGradient(solver: Solver, throughOmega: bool, rate: f64): bool {
  const bytes = solver.inputs * 8;
  const end = solver.gradient + solver.classes * bytes;
  if (throughOmega) {
    if (!ensureFactor(solver)) return false;
    for (let at = solver.gradient; at < end; at += 2 * bytes)
      solvePair(solver.factor, at, min(at + bytes, end - bytes));
  }
  addMultiple(solver.weights, solver.gradient, rate, solver.classes * solver.inputs);
  for (let at = solver.gradient; at < end; at += 16) v128.store(at, f64x2.splat(0));
  return true;
}

/** W += Omega (gradient - decay W), which lands on the least squares solution for all rows so far. */
export function stepSolver(solver: Solver, decay: f64): bool {
  addMultiple(solver.gradient, solver.weights, -decay, solver.classes * solver.inputs);
  return applyGradient(solver, true, 1);
}

/** W -= rate (W - W*), or rate Omega (W - W*). */
export function pullToAnchor(solver: Solver, rate: f64, throughOmega: bool): bool {
  addMultiple(solver.gradient, solver.anchor, 1, solver.classes * solver.inputs);
  addMultiple(solver.gradient, solver.weights, -1, solver.classes * solver.inputs);
  return applyGradient(solver, throughOmega, rate);
}

/**
 * One weighted recursive least squares step towards a one-hot target that leaves Omega as it is:
 * W += Omega x (target - x'W) / (1 / weight + x' Omega x).
 */
export function fixedGainStep(solver: Solver, rows: Rows, row: usize, weight: f64, label: usize): bool {
  if (!ensureFactor(solver)) return false;
  const inputs = solver.inputs;
  const input = solver.scratch;
  const gain = input + inputs * 8;
  expandRow(rows, row, input);
  for (let at: usize = 0; at < inputs * 8; at += 8) store<f64>(gain + at, load<f64>(input + at));
  solvePair(solver.factor, gain, gain);
  const scale = 1 / (1 / weight + dot(input, gain, inputs));
  for (let column: usize = 0; column < solver.classes; column++) {
    const plane = solver.weights + column * inputs * 8;
    addMultiple(plane, gain, scale * (f64(column === label) - dot(input, plane, inputs)), inputs);
  }
  return true;
}

/** Adds `share` of another regression's information A to the solver's, and of A (its weights - W) to the gradient. */
export function addToPool(solver: Solver, information: usize, weights: usize, share: f64): void {
  const inputs = solver.inputs;
  const constant = solver.factor.constant;
  const difference = solver.scratch;
  for (let label: usize = 0; label < solver.classes; label++) {
    const start = label * inputs * 8;
    const gradient = solver.gradient + start;
    for (let at: usize = 0; at < inputs * 8; at += 8) {
      store<f64>(difference + at, load<f64>(weights + start + at) - load<f64>(solver.weights + start + at));
    }
    for (let row: usize = 0; row < inputs; row++) {
      const own = packedRow(information, row);
      // The row of a category that was never seen is zero but for its last entry.
      const skipped = row > constant && load<f64>(own + constant * 8) === 0 ? row : 0;
      const length = row + 1 - skipped;
      const cells = own + skipped * 8;
      addTo(gradient + row * 8, share * inline.always(dot(cells, difference + skipped * 8, length)));
      inline.always(addMultiple(gradient, own, share * load<f64>(difference + row * 8), length - 1));
      if (label === 0) addMultiple(packedRow(solver.information, row) + skipped * 8, cells, share, length);
    }
  }
}
