// Equations 1 to 3, on quads: each lane of a vector is a row, and the rules are taken one after another.
import { placePlane } from '../linear/projection';
import { dot } from '../linear/vectors';

/** One base learner's rules, and what they gave for the last rows. Class c and rule i have column c * rules + i. */
@unmanaged
export class RuleSet {
  rules: usize;
  /** The bytes from one step of `projections` to the next. */
  projectionStep: usize;
  classes: usize;
  /** The matrix of hyperplanes, which several sets may share, and this set's first column in it. */
  matrix: usize;
  firstColumn: usize;
  /** The rows times the whole matrix, in quads. */
  projections: usize;
  /** Float32, per column: 1 / sqrt(1 + |w|^2). */
  inverseNorms: usize;
  /** Float32, per class: the output for the previous row. */
  teacher: usize;
  /** Quads, per step and class: the outputs. */
  scores: usize;
  /** Quads, per step and rule: its mean membership over the classes. */
  firing: usize;
  /** A quad per class: the teacher signals of a first step. */
  signals: usize;
  /** A quad for each column, each class and each rule. */
  scratch: usize;
  /** Two float32: -gamma / ln 2, and 1 / classes. */
  constants: usize;
}

/** Copies one rule's float64 hyperplanes, classes x inputs, into the matrix. */
export function loadRule(set: RuleSet, rule: usize, planes: usize, inputs: usize): void {
  for (let label: usize = 0; label < set.classes; label++) {
    const plane = planes + label * inputs * 8;
    const column = label * set.rules + rule;
    placePlane(set.matrix, inputs, set.firstColumn + column, plane);
    store<f32>(set.inverseNorms + column * 4, f32(1 / sqrt(1 + dot(plane, plane, inputs))));
  }
}

export function projectionsAt(set: RuleSet, step: usize): usize {
  return set.projections + step * set.projectionStep + set.firstColumn * 16;
}

export function scoresAt(set: RuleSet, step: usize): usize {
  return set.scores + step * set.classes * 16;
}

export function firingAt(set: RuleSet, step: usize): usize {
  return set.firing + step * set.rules * 16;
}

/** Read from memory, as V8 would build each constant vector anew from integer registers. */
const TERMS = memory.data<f32>([12582912, 1, f32(Math.LN2), 0.2402265, 0.05550411, 0.00961813, 0.00133336, 0.00015404]);

/** 2^power for powers from -100 to 0, within 3e-7 of it: a Taylor polynomial on the fraction, in Estrin's order. */
function exp2(power: v128): v128 {
  const rounder = v128.load32_splat(TERMS);
  const shifted = f32x4.add(power, rounder);
  const x = f32x4.sub(power, f32x4.sub(shifted, rounder));
  const square = f32x4.mul(x, x);
  const first = f32x4.add(v128.load32_splat(TERMS, 4), f32x4.mul(x, v128.load32_splat(TERMS, 8)));
  const second = f32x4.add(v128.load32_splat(TERMS, 12), f32x4.mul(x, v128.load32_splat(TERMS, 16)));
  const third = f32x4.add(
    f32x4.add(v128.load32_splat(TERMS, 20), f32x4.mul(x, v128.load32_splat(TERMS, 24))),
    f32x4.mul(square, v128.load32_splat(TERMS, 28)),
  );
  const fraction = f32x4.add(f32x4.add(first, f32x4.mul(square, second)), f32x4.mul(f32x4.mul(square, square), third));
  return i32x4.add(fraction, i32x4.shl(shifted, 23));
}

/** The sum of `count` quads. They go to four partial sums in turn, and those are added as (0 + 2) + (1 + 3). */
export function sumOfQuads(quads: usize, count: usize): v128 {
  let sum0 = v128.load(quads);
  if (count === 1) return sum0;
  let sum1 = v128.load(quads, 16);
  if (count === 2) return f32x4.add(sum0, sum1);
  let sum2 = v128.load(quads, 32);
  if (count === 3) return f32x4.add(f32x4.add(sum0, sum2), sum1);
  let sum3 = v128.load(quads, 48);
  for (let at = quads + 64, end = quads + count * 16; at < end; at += 64) {
    sum0 = f32x4.add(sum0, v128.load(at));
    if (at + 16 < end) sum1 = f32x4.add(sum1, v128.load(at, 16));
    if (at + 32 < end) sum2 = f32x4.add(sum2, v128.load(at, 32));
    if (at + 48 < end) sum3 = f32x4.add(sum3, v128.load(at, 48));
  }
  return f32x4.add(f32x4.add(sum0, sum2), f32x4.add(sum1, sum3));
}

/**
 * Scores the four rows of one step, measuring distances from the teacher `signals`. Tells whether any score differs from
 * the one that it replaces. All classes find their distances first, so that their divisions overlap.
 */
export function inferStep(set: RuleSet, step: usize, signals: usize): bool {
  const rules = set.rules;
  const bytes = rules * 16;
  const classBytes = set.classes * 16;
  const projections = projectionsAt(set, step);
  const scores = scoresAt(set, step);
  const firing = firingAt(set, step);
  const scales = set.scratch;
  const distances = scales + classBytes;
  const slope = v128.load32_splat(set.constants);
  const share = v128.load32_splat(set.constants, 4);
  const norms = set.inverseNorms;
  for (let label: usize = 0, at: usize = 0; label < classBytes; label += 16) {
    const signal = v128.load(signals + label);
    let farthest = f32x4.splat(1e-30);
    for (const end = at + bytes; at < end; at += 16) {
      const gap = f32x4.abs(f32x4.sub(signal, v128.load(projections + at)));
      const distance = f32x4.mul(gap, v128.load32_splat(norms + (at >> 2)));
      v128.store(distances + at, distance);
      farthest = f32x4.pmax(farthest, distance);
    }
    v128.store(scales + label, f32x4.div(slope, farthest));
  }
  let changes = i32x4.splat(0);
  const weighted = distances + rules * classBytes;
  for (let label: usize = 0, first: usize = 0; label < classBytes; label += 16) {
    const scale = v128.load(scales + label);
    const memberships = distances + first;
    for (let at: usize = 0; at < bytes; at += 16) {
      const membership = inline.always(exp2(f32x4.mul(v128.load(memberships + at), scale)));
      v128.store(memberships + at, membership);
      v128.store(weighted + at, f32x4.mul(membership, v128.load(projections + first + at)));
      const part = f32x4.mul(membership, share);
      v128.store(firing + at, label === 0 ? part : f32x4.add(v128.load(firing + at), part));
    }
    const output = f32x4.div(inline.always(sumOfQuads(weighted, rules)), inline.always(sumOfQuads(memberships, rules)));
    changes = v128.or(changes, v128.xor(output, v128.load(scores + label)));
    v128.store(scores + label, output);
    first += bytes;
  }
  return v128.any_true(changes);
}

/** The outputs for one of the rows become the teacher. */
export function keepTeacher(set: RuleSet, row: usize, steps: usize): void {
  const outputs = scoresAt(set, row % steps) + (row / steps) * 4;
  for (let label: usize = 0; label < set.classes; label++) {
    store<f32>(set.teacher + label * 4, load<f32>(outputs + label * 16));
  }
}

/**
 * Scores `count` projected rows, each with the previous row's output as its teacher signal.
 *
 * That is one long chain of dependent steps. Here the four runs of rows start at once, three of them from a guess. Each
 * then starts again from the end of the run before it, until a step gives the very bits that it gave before, after which
 * all later steps would too. Outputs depend little on the signal, so that takes a few steps. At worst each repeat makes
 * one more run right. The result is always that of the single chain.
 */
export function inferInOrder(set: RuleSet, count: usize, steps: usize): void {
  const classes = set.classes;
  for (let run: usize = 0, settled = false; run * steps < count && !settled; run++) {
    for (let label: usize = 0; label < classes; label++) {
      const teacher = v128.load32_splat(set.teacher + label * 4);
      const ends = run === 0 ? teacher : v128.load(scoresAt(set, steps - 1) + label * 16);
      v128.store(set.signals + label * 16, v128.shuffle<f32>(teacher, ends, 0, 4, 5, 6));
    }
    for (let step: usize = 0; step < steps && !settled; step++) {
      settled = !inferStep(set, step, step === 0 ? set.signals : scoresAt(set, step - 1)) && run > 0;
    }
  }
  keepTeacher(set, count - 1, steps);
}
