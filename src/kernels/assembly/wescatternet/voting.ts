// Equations 4 to 7 and 18, on the quads that a member's rules gave.
import { project, unpackQuads } from '../linear/projection';
import { encodeRows, Rows } from '../linear/rows';
import { firingAt, inferInOrder, RuleSet } from './inference';

/** The members of an ensemble, whose rules share one matrix, and the outcome of their last vote. */
@unmanaged
export class Ballot {
  rows: Rows;
  /** Int32: each member's rule set. */
  sets: usize;
  members: usize;
  /** Of the matrix. */
  columns: usize;
  /** Float32: what each member counts for, and then the confidence that a pseudo-label needs. */
  votes: usize;
  /** Quads: the weighted scores per step and class, and the agreed class per step, as int32. */
  scoreQuads: usize;
  agreedQuads: usize;
  /** The same for each row, as float32 and int16. */
  scores: usize;
  agreed: usize;
}

function memberOf(ballot: Ballot, member: usize): RuleSet {
  return changetype<RuleSet>(load<usize>(ballot.sets + member * 4));
}

/**
 * Adds a member's scores, times its vote. A row keeps its best class as the agreed one if top / (top + second), on scores
 * clipped at 0, reaches the confidence, and all earlier members agreed on that class. Otherwise it gets -1.
 */
function addVote(ballot: Ballot, member: usize, steps: usize): void {
  const set = memberOf(ballot, member);
  const totals = ballot.scoreQuads;
  const agreed = ballot.agreedQuads;
  const votes = v128.load32_splat(ballot.votes + member * 4);
  const confidences = v128.load32_splat(ballot.votes + ballot.members * 4);
  const isFirst = i32x4.splat(-i32(member === 0));
  const zero = i32x4.splat(0);
  const minusOne = i32x4.eq(zero, zero);
  const scores = set.scores;
  const bytes = set.classes * 16;
  for (let cell = agreed, at: usize = 0; cell < agreed + steps * 16; cell += 16) {
    let label = zero;
    let best = zero;
    let top = zero;
    let second = zero;
    for (const end = at + bytes; at < end; at += 16) {
      const score = v128.load(scores + at);
      v128.store(totals + at, f32x4.add(v128.andnot(v128.load(totals + at), isFirst), f32x4.mul(score, votes)));
      // Positive floats are ordered as their bits are, and negative ones are below 0 as integers too.
      second = i32x4.max_s(second, i32x4.min_s(top, score));
      best = v128.bitselect(label, best, i32x4.gt_s(score, top));
      top = i32x4.max_s(top, score);
      label = i32x4.sub(label, minusOne);
    }
    const sure = v128.and(i32x4.gt_s(top, zero), f32x4.ge(top, f32x4.mul(confidences, f32x4.add(top, second))));
    const agrees = v128.or(isFirst, i32x4.eq(v128.load(cell), best));
    v128.store(cell, v128.or(best, v128.xor(v128.and(sure, agrees), minusOne)));
  }
}

/** Turns the quads of `agreed` into an int16 for each row. */
function unpackAgreement(agreed: usize, steps: usize, out: usize): void {
  for (let step: usize = 0; step < steps; step++) {
    const from = agreed + step * 16;
    store<u16>(out + step * 2, load<u16>(from));
    store<u16>(out + (steps + step) * 2, load<u16>(from, 4));
    store<u16>(out + (2 * steps + step) * 2, load<u16>(from, 8));
    store<u16>(out + (3 * steps + step) * 2, load<u16>(from, 12));
  }
}

/** Equations 7 and 18 for the first `count` encoded rows. */
export function vote(ballot: Ballot, count: usize): void {
  const steps = (count + 3) >> 2;
  const first = memberOf(ballot, 0);
  project(ballot.rows, 0, count, steps, first.matrix, ballot.columns, first.projections);
  for (let member: usize = 0; member < ballot.members; member++) inferInOrder(memberOf(ballot, member), count, steps);
  for (let member: usize = 0; member < ballot.members; member++) addVote(ballot, member, steps);
  unpackQuads(ballot.scoreQuads, first.classes * 16, first.classes, steps, ballot.scores, first.classes * 4);
  unpackAgreement(ballot.agreedQuads, steps, ballot.agreed);
}

/** Encodes the one row at `source` and votes on it, in a single call. Returns the agreed class, or -1. */
export function voteOnRow(ballot: Ballot, source: usize): i32 {
  encodeRows(ballot.rows, source, 0, 1);
  vote(ballot, 1);
  return load<i16>(ballot.agreed);
}

/** Walks the two weights in lanes 0 and 1 over some rows. `factors` has a quad per step. */
function walk(weights: v128, factors: usize, steps: usize, from: usize, to: usize, floor: f32): v128 {
  const floors = f32x4.splat(floor);
  const ones = f32x4.splat(1);
  let walked = weights;
  for (let row = from, step = from % steps, lane = factors + (from / steps) * 4; row < to; row++) {
    walked = f32x4.pmax(f32x4.pmin(f32x4.mul(walked, v128.load32_splat(lane + step * 16)), ones), floors);
    if (++step < steps) continue;
    step = 0;
    lane += 4;
  }
  return walked;
}

/** A walk of this many rows nearly always meets the floor or the ceiling, and so forgets where it began. */
const LAST_ROWS: usize = 48;

/**
 * Row by row, the weight grows by the fraction `factor`, up to 1, where a rule fires at `threshold`, and otherwise shrinks
 * to that fraction, down to `floor`. Returns the last weight. `scratch` has a quad per step.
 */
export function rewardCoverage(
  set: RuleSet,
  count: usize,
  steps: usize,
  threshold: f32,
  factor: f32,
  floor: f32,
  start: f32,
  scratch: usize,
): f32 {
  const reward = f32x4.splat(1 + factor);
  const penalty = f32x4.splat(factor);
  for (let step: usize = 0, at = set.firing; step < steps; step++) {
    let strongest = f32x4.splat(0);
    for (const end = firingAt(set, step + 1); at < end; at += 16) strongest = f32x4.pmax(strongest, v128.load(at));
    v128.store(scratch + step * 16, v128.bitselect(reward, penalty, f32x4.ge(strongest, f32x4.splat(threshold))));
  }
  if (count > LAST_ROWS) {
    // A step never swaps the order of two weights. So if the floor and the ceiling end alike, every weight does.
    const ends = walk(f32x4.replace_lane(f32x4.splat(1), 0, floor), scratch, steps, count - LAST_ROWS, count, floor);
    if (f32x4.extract_lane(ends, 0) === f32x4.extract_lane(ends, 1)) return f32x4.extract_lane(ends, 0);
  }
  return f32x4.extract_lane(walk(f32x4.splat(start), scratch, steps, 0, count, floor), 0);
}
