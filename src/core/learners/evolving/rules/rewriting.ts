// A rule base, rewritten when its inputs or classes change.
import { packedCell } from '../../../../kernels/memory/packed.js';
import {
  type Move,
  mapSymmetric,
  mapVectors,
  movePoints,
  type Rescaling,
  type Step,
  weightSteps,
} from '../../../features/rescaling.js';
import {
  appending,
  joinWidenings,
  type Widening,
  widenMatrix,
  widenSymmetric,
  widenVector,
} from '../../../features/widening.js';
import { sum } from '../../../support/arrays.js';
import { FIRST_OMEGA } from './fwgrls.js';
import { type Rule, type RuleBase, type RuleShape, termCount } from './rule-base.js';

/** Where the parts of a `RuleShape` go when it grows. */
export interface ShapeWidening {
  inputs: Widening;
  curved: Widening;
  classes: Widening;
}

/** The two ways in which a premise keeps its precision: as a packed matrix, or as a diagonal. */
function isInterval(base: RuleBase): boolean {
  return 'uncertainty' in base;
}

/**
 * A new input has been 0 on all of a rule's rows, so the rule is as narrow along it as a rule can be. An interval rule's
 * shape says nothing of its rows, and gets a precision of 1. No output changes for a row without the new inputs.
 */
export function widenRuleBase<Base extends RuleBase>(base: Base, shape: ShapeWidening, safetyWidth: number): Base {
  const { inputs, curved, classes } = shape;
  const terms = joinWidenings([appending(1), inputs, curved]);
  const rules = base.rules.map((rule) => ({
    ...rule,
    centre: widenVector(rule.centre, inputs),
    precision: isInterval(base)
      ? widenVector(rule.precision, inputs, 1)
      : widenSymmetric(rule.precision, inputs, 1 / safetyWidth ** 2),
    logVolume: rule.logVolume + (inputs.length - base.inputs) * Math.log(safetyWidth),
    classCounts: widenVector(rule.classCounts, classes),
    weights: widenMatrix(rule.weights, classes, terms),
    omega: widenSymmetric(rule.omega, terms, FIRST_OMEGA),
  }));
  const mean = widenVector(base.mean, inputs);
  return { ...base, inputs: inputs.length, curved: curved.length, classes: classes.length, rules, mean };
}

/** The map of a consequent. With the old input a x + b, Chebyshev's term is a² (2x² - 1) + 4ab x + a² + 2b² - 1. */
function consequentSteps(move: Move, { inputs, curved }: RuleShape): Step[] {
  const linear = 1 + move.input;
  const steps = weightSteps({ ...move, input: linear }, 0);
  if (move.input >= curved) return steps;
  const square = linear + inputs;
  const a = 1 / move.factor;
  const b = -move.shift / move.factor;
  return [
    ...steps,
    { target: 0, own: 1, source: square, other: a * a + 2 * b * b - 1 },
    { target: linear, own: 1, source: square, other: 4 * a * b },
    { target: square, own: a * a, source: square, other: 0 },
  ];
}

function movePrecision({ precision }: Rule, base: RuleBase, moves: readonly Move[]): Float64Array {
  const scaling = (power: number): Step[] =>
    moves.map(({ input, factor }) => ({ target: input, own: factor ** power, source: input, other: 0 }));
  return isInterval(base)
    ? mapVectors(precision, base.inputs, scaling(-2))
    : mapSymmetric(precision, base.inputs, scaling(-1));
}

/** The terms whose weights are learned again after these inputs have jumped: their own, and the constant. */
function termsOfJumps(jumps: readonly number[], { inputs, curved }: RuleShape): number[] {
  const own = jumps.flatMap((input) => (input < curved ? [1 + input, 1 + inputs + input] : [1 + input]));
  return own.length > 0 ? [0, ...own] : [];
}

/** The same rules in the new coordinates. */
export function rescaleRuleBase<Base extends RuleBase>(base: Base, { moves, jumps }: Rescaling): Base {
  const steps = moves.flatMap((move) => consequentSteps(move, base));
  const rules = base.rules.map((rule) => {
    const omega = mapSymmetric(rule.omega, termCount(base), steps);
    for (const term of termsOfJumps(jumps, base)) omega[packedCell(term, term)] += 1;
    return {
      ...rule,
      centre: movePoints(rule.centre, base.inputs, moves),
      precision: movePrecision(rule, base, moves),
      logVolume: rule.logVolume + sum(moves.map(({ factor }) => Math.log(factor))),
      weights: mapVectors(rule.weights, termCount(base), steps),
      omega,
    };
  });
  return { ...base, rules, mean: movePoints(base.mean, base.inputs, moves) };
}
