// Equations 19 to 24: every rule learns each row, weighted by its share of the firing.
import { addNormalEquations } from '../linear/equations';
import { project, unpackQuads } from '../linear/projection';
import { Rows } from '../linear/rows';
import { fixedGainStep, pullToAnchor, solverAt } from '../linear/solver';
import { addTo } from '../linear/vectors';
import { firingAt, inferStep, keepTeacher, loadRule, projectionsAt, RuleSet, scoresAt, sumOfQuads } from './inference';

/** A base learner in training. */
@unmanaged
export class Trainer {
  rows: Rows;
  /** Uint16, one for each encoded row. */
  labels: usize;
  set: RuleSet;
  /** Int32: each rule's solver. */
  solvers: usize;
  /** A quad of int32 per step: the labels of a block. */
  labelQuads: usize;
  /** Float32, for each row of a block: a weight per rule, and an error per column. */
  weights: usize;
  errors: usize;
  /** Float64, for each rule: its firing summed over a block, and the rows on which it fired most. */
  tallies: usize;
  /** For `addNormalEquations`. */
  scratch: usize;
}

function targets(labels: v128, label: usize): v128 {
  return v128.and(i32x4.eq(labels, i32x4.splat(i32(label))), f32x4.splat(1));
}

/**
 * Scores rows with the solvers' present weights. An even row has its target as the teacher signal, and an odd row the
 * output before it, so all pairs of rows are independent. The quads start at the even row at or before `from`, and each
 * of their runs has an even length. Returns that length.
 */
function inferForced(trainer: Trainer, from: usize, count: usize): usize {
  const set = trainer.set;
  const first = from & ~1;
  const last = from + count - 1;
  const steps: usize = last === first ? 1 : ((last - first + 8) >> 3) * 2;
  for (let rule: usize = 0; rule < set.rules; rule++) {
    loadRule(set, rule, solverAt(trainer.solvers, rule).weights, trainer.rows.inputs);
  }
  project(trainer.rows, first, last + 1 - first, steps, set.matrix, set.rules * set.classes, set.projections);
  for (let step: usize = 0; step < steps; step++) {
    for (let lane: usize = 0; lane < 4; lane++) {
      const label = load<u16>(trainer.labels + min(last, first + lane * steps + step) * 2);
      store<u32>(trainer.labelQuads + step * 16 + lane * 4, label);
    }
  }
  for (let step: usize = 0; step < steps; step += 2) {
    const labels = v128.load(trainer.labelQuads + step * 16);
    for (let label: usize = 0; label < set.classes; label++)
      v128.store(set.signals + label * 16, targets(labels, label));
    inferStep(set, step, set.signals);
  }
  // The row before an odd first row belongs to the last block, whose output for it stands.
  for (let label: usize = 0; first < from && label < set.classes; label++) {
    store<f32>(set.scores + label * 16, load<f32>(set.teacher + label * 4));
  }
  for (let step: usize = 1; step < steps; step += 2) inferStep(set, step, scoresAt(set, step - 1));
  keepTeacher(set, last - first, steps);
  return steps;
}

/** Sets `tallies` from `count` rows of the firing's quads, after the first `skipped`. */
export function tallyFiring(trainer: Trainer, skipped: usize, count: usize, steps: usize): void {
  const set = trainer.set;
  const bytes = set.rules * 4;
  const tallies = trainer.tallies;
  unpackQuads(set.firing, bytes * 4, set.rules, steps, trainer.weights, bytes);
  const start = trainer.weights + skipped * bytes;
  const end = start + count * bytes;
  for (let rule: usize = 0; rule < set.rules; rule++) {
    let sum: f64 = 0;
    for (let at = start + rule * 4; at < end; at += bytes) sum += load<f32>(at);
    store<f64>(tallies + rule * 16, sum);
    store<f64>(tallies + rule * 16, 0, 8);
  }
  for (let row = start; row < end; row += bytes) {
    let winner: usize = 0;
    let strongest = 0;
    for (let at: usize = 0; at < bytes; at += 4) {
      // Positive floats are ordered as their bits are, and integers can be selected without a branch.
      const bits = load<i32>(row + at);
      winner = select(at, winner, bits > strongest);
      strongest = max(strongest, bits);
    }
    addTo(tallies + winner * 4 + 8, 1);
  }
}

/** In place: the firing becomes each rule's share of it, and a projection becomes share * (target - projection). */
function weighResiduals(trainer: Trainer, steps: usize): void {
  const set = trainer.set;
  const bytes = set.rules * 16;
  for (let step: usize = 0; step < steps; step++) {
    const shares = firingAt(set, step);
    const labels = v128.load(trainer.labelQuads + step * 16);
    const total = inline.always(sumOfQuads(shares, bytes >> 4));
    for (let at = shares; at < shares + bytes; at += 16) v128.store(at, f32x4.div(v128.load(at), total));
    for (let label: usize = 0, cell = projectionsAt(set, step); label < set.classes; label++) {
      const target = targets(labels, label);
      for (let at = shares; at < shares + bytes; at += 16) {
        v128.store(cell, f32x4.mul(v128.load(at), f32x4.sub(target, v128.load(cell))));
        cell += 16;
      }
    }
  }
}

/** Adds `count` rows to every rule's normal equations, for its next FWGRLS step. Sets `tallies`. */
export function addRows(trainer: Trainer, from: usize, count: usize): void {
  const set = trainer.set;
  const rules = set.rules;
  const columns = rules * set.classes;
  const skipped = from & 1;
  const steps = inferForced(trainer, from, count);
  tallyFiring(trainer, skipped, count, steps);
  weighResiduals(trainer, steps);
  unpackQuads(set.firing, rules * 16, rules, steps, trainer.weights, rules * 4);
  unpackQuads(set.projections, set.projectionStep, columns, steps, trainer.errors, columns * 4);
  const weights = trainer.weights + skipped * rules * 4;
  const errors = trainer.errors + skipped * columns * 4;
  addNormalEquations(trainer.rows, from, count, weights, errors, trainer.solvers, rules, trainer.scratch);
}

/** Each rule takes a step towards one row that keeps its Omega, and is then pulled back at its float64 entry of `rates`. */
export function learnPseudoLabel(trainer: Trainer, row: usize, rates: usize, throughOmega: bool): bool {
  const set = trainer.set;
  const firing = firingAt(set, inferForced(trainer, row, 1) - 1);
  let total: f64 = 0;
  for (let rule: usize = 0; rule < set.rules; rule++) total += load<f32>(firing + rule * 16);
  for (let rule: usize = 0; rule < set.rules; rule++) {
    const solver = solverAt(trainer.solvers, rule);
    const share = f64(load<f32>(firing + rule * 16)) / total;
    if (!fixedGainStep(solver, trainer.rows, row, share, load<u16>(trainer.labels + row * 2))) return false;
    if (!pullToAnchor(solver, load<f64>(rates + rule * 8), throughOmega)) return false;
  }
  return true;
}
