import { packedLength } from '../../../../kernels/memory/packed.js';

/** The sizes of a rule base's inputs and outputs. */
export interface RuleShape {
  inputs: number;
  /** How many of the first inputs also enter a consequent as Chebyshev's 2x² - 1. 0 for linear consequents. */
  curved: number;
  classes: number;
}

/** Where a rule applies. */
export interface Premise {
  centre: Float64Array;
  /** A packed matrix for a Gaussian rule, a diagonal for an interval rule. */
  precision: Float64Array;
  /** The covariance of the rule's rows is this times the inverse of `precision`. Always 1 for a Gaussian rule. */
  spread: number;
  /** Half the logarithm of the covariance's determinant. */
  logVolume: number;
}

export interface Rule extends Premise {
  /** The rows that it has won, in all and by class. */
  support: number;
  classCounts: Float64Array;
  /** The consequent, classes x terms. */
  weights: Float64Array;
  /** The packed covariance matrix of recursive least squares. */
  omega: Float64Array;
  /** Least-squares steps taken. */
  steps: number;
  /** Rows learned since it was added, and the sum of its normalised firing strengths on them. */
  age: number;
  firing: number;
}

/** A Takagi-Sugeno classifier as plain data. */
export interface RuleBase extends RuleShape {
  rules: Rule[];
  /** How many rows it has learned, and their mean. */
  rows: number;
  mean: Float64Array;
}

export function newRuleBase({ inputs, curved, classes }: RuleShape): RuleBase {
  return { inputs, curved, classes, rules: [], rows: 0, mean: new Float64Array(inputs) };
}

/** The length of a consequent for one class: a constant, the inputs and the curved terms. */
export function termCount({ inputs, curved }: RuleShape): number {
  return 1 + inputs + curved;
}

/** The most float64 values that one rule holds. */
export function ruleSize(shape: RuleShape): number {
  const terms = termCount(shape);
  return shape.inputs + packedLength(shape.inputs) + shape.classes * (terms + 1) + packedLength(terms);
}

/** Leaves out Omega, which is the largest part and which only learning needs. */
export function forInference<Base extends RuleBase>(base: Base): Base {
  return { ...base, rules: base.rules.map((rule) => ({ ...rule, omega: new Float64Array(0) })) };
}

export function logProduct(values: Float64Array): number {
  return values.reduce((total, value) => total + Math.log(value), 0);
}
