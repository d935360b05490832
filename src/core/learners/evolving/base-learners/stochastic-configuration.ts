import { argmax, sum } from '../../../support/arrays.js';
import type { Random } from '../../../support/random.js';

/** Candidates' precisions are drawn up to each of these in turn: wide rules first. */
const SCOPES = [0.1, 0.5, 1, 2, 5, 10, 30, 50, 100];
/** The fraction of the error that a new rule may leave (rho), and each halfway step towards 1. */
const TOLERANCES = [0.9, 0.95, 0.975, 0.9875, 0.99375];

/** Recent rows, relative to the centre of a new rule. */
export interface Neighbourhood {
  /** Rows x inputs squared differences from the new centre. */
  gaps: Float64Array;
  /** Rows x classes targets minus outputs. */
  residuals: Float64Array;
  rows: number;
}

interface Candidate {
  precision: Float64Array;
  /** Per class, the squared error that its firing could take away. */
  explained: Float64Array;
}

function drawCandidate(scope: number, { gaps, residuals, rows }: Neighbourhood, random: Random): Candidate {
  const precision = new Float64Array(gaps.length / rows).map(() => scope * (1 - random.uniform()));
  const overlaps = new Float64Array(residuals.length / rows);
  let energy = 0;
  for (let row = 0; row < rows; row++) {
    let distance = 0;
    for (let at = 0; at < precision.length; at++) distance += precision[at] * gaps[row * precision.length + at];
    const firing = Math.exp(-distance / 2);
    energy += firing * firing;
    for (let at = 0; at < overlaps.length; at++) overlaps[at] += firing * residuals[row * overlaps.length + at];
  }
  return { precision, explained: overlaps.map((overlap) => (overlap * overlap) / energy) };
}

function best(candidates: readonly Candidate[]): Float64Array {
  return candidates[argmax(candidates.map(({ explained }) => sum(explained)))].precision;
}

/**
 * A random diagonal precision for a rule that joins `rules` others. It comes from the first scope in which a candidate
 * explains enough of every class's error; failing that, it is the best drawn. The rows include the centre's own.
 */
export function configurePrecision(near: Neighbourhood, rules: number, draws: number, random: Random): Float64Array {
  const classes = near.residuals.length / near.rows;
  const errors = new Float64Array(classes);
  near.residuals.forEach((residual, at) => {
    errors[at % classes] += residual * residual;
  });
  const drawn: Candidate[][] = [];
  for (const tolerance of TOLERANCES) {
    const required = (1 - tolerance) * (1 - 1 / (rules + 1));
    for (const [at, scope] of SCOPES.entries()) {
      drawn[at] ??= Array.from({ length: draws }, () => drawCandidate(scope, near, random));
      const passed = drawn[at].filter(({ explained }) =>
        explained.every((part, label) => part >= required * errors[label]),
      );
      if (passed.length > 0) return best(passed);
    }
  }
  return best(drawn.flat());
}
