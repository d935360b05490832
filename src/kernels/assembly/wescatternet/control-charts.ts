// Equations 10, 13, 14 and 16: the bias and the variance that decide on growing and pruning rules.
import { solverAt } from '../linear/solver';
import { addTo } from '../linear/vectors';
import { Trainer } from './training';

/**
 * Equation 10, with the mean over rules that equation 3 takes. Writes float64: to `biases`, for a row of each class, the
 * mean over classes of (target - E[y]) squared; to `contributions`, the size of each rule's expected outputs. Returns the
 * variance of the rules' expected outputs, averaged over classes. `outputs` has room for a float64 per rule.
 */
export function expectOutputs(
  trainer: Trainer,
  inputMean: usize,
  biases: usize,
  contributions: usize,
  outputs: usize,
): f64 {
  const rules = trainer.set.rules;
  const classes = trainer.set.classes;
  const bytes = trainer.rows.inputs * 8;
  let variance: f64 = 0;
  let squares: f64 = 0;
  for (let rule: usize = 0; rule < rules; rule++) store<f64>(contributions + rule * 8, 0);
  for (let label: usize = 0; label < classes; label++) {
    let total: f64 = 0;
    for (let rule: usize = 0; rule < rules; rule++) {
      const plane = solverAt(trainer.solvers, rule).weights + label * bytes;
      let output: f64 = 0;
      for (let at: usize = 0; at < bytes; at += 8) output += load<f64>(plane + at) * load<f64>(inputMean + at);
      store<f64>(outputs + rule * 8, output);
      addTo(contributions + rule * 8, abs(output));
      total += output;
    }
    const centre = total / f64(rules);
    for (let rule: usize = 0; rule < rules; rule++) {
      const gap = load<f64>(outputs + rule * 8) - centre;
      variance += (gap * gap) / f64(rules * classes);
    }
    squares += centre * centre;
    store<f64>(biases + label * 8, centre);
  }
  for (let at = biases; at < biases + classes * 8; at += 8) {
    store<f64>(at, (squares - 2 * load<f64>(at) + 1) / f64(classes));
  }
  return variance;
}

/**
 * Adds each row's bias and the variance to two control charts, one in each lane, up to the first alarm: when a mean plus
 * its deviation passes the lowest mean by some factor of the lowest deviation. Minima are kept from `grace` values on,
 * since the deviation of the first few is close to 0.
 *
 * `charts` holds float64 pairs: count, mean, squares, lowest mean and lowest deviation. Then come the rows since the last
 * change, which must exceed `wait` for an alarm, and the alarm, which this sets: 0 for none, 1 for bias or 2 for variance.
 * `biases` and `biasFactors` have a float64 per class. Returns the row after the last one added.
 */
export function watchCharts(
  charts: usize,
  labels: usize,
  from: usize,
  to: usize,
  biases: usize,
  biasFactors: usize,
  variance: f64,
  varianceFactor: f64,
  grace: f64,
  wait: f64,
): usize {
  const ones = f64x2.splat(1);
  const graces = f64x2.splat(grace);
  const variances = f64x2.splat(variance);
  const varianceFactors = f64x2.splat(varianceFactor);
  let count = v128.load(charts);
  let mean = v128.load(charts, 16);
  let squares = v128.load(charts, 32);
  let lowestMean = v128.load(charts, 48);
  let lowestDeviation = v128.load(charts, 64);
  let sinceChange = load<f64>(charts, 80);
  let alarms = 0;
  let row = from;
  while (row < to && alarms === 0) {
    const own = usize(load<u16>(labels + row++ * 2)) * 8;
    const value = v128.load64_lane(biases + own, variances, 0);
    const gap = f64x2.sub(value, mean);
    count = f64x2.add(count, ones);
    const share = f64x2.div(ones, count);
    mean = f64x2.add(mean, f64x2.mul(gap, share));
    squares = f64x2.add(squares, f64x2.mul(gap, f64x2.sub(value, mean)));
    sinceChange += 1;
    // Both charts have always seen the same number of values.
    if (v128.any_true(f64x2.lt(count, graces))) continue;
    const deviation = f64x2.sqrt(f64x2.mul(squares, share));
    lowestMean = f64x2.pmin(lowestMean, mean);
    lowestDeviation = f64x2.pmin(lowestDeviation, deviation);
    const margin = f64x2.mul(v128.load64_lane(biasFactors + own, varianceFactors, 0), lowestDeviation);
    if (sinceChange > wait) alarms = i64x2.bitmask(f64x2.gt(f64x2.add(mean, deviation), f64x2.add(lowestMean, margin)));
  }
  v128.store(charts, count);
  v128.store(charts, mean, 16);
  v128.store(charts, squares, 32);
  v128.store(charts, lowestMean, 48);
  v128.store(charts, lowestDeviation, 64);
  store<f64>(charts, sinceChange, 80);
  store<f64>(charts, alarms & 1 ? 1 : alarms, 88);
  return row;
}
