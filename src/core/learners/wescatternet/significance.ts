import { addInto, mean } from '../../support/arrays.js';

/** Statistical process control of one signal: its running moments and their minima since the last alarm. */
export interface ControlChart {
  count: number;
  mean: number;
  squares: number;
  lowestMean: number;
  lowestDeviation: number;
}

/** What decides on growing and pruning rules (equations 10 to 14). */
export interface Monitor {
  /** The input mean with forgetting, and the weight of the rows behind it (mu and F, 11). */
  inputMean: Float64Array;
  inputWeight: number;
  bias: ControlChart;
  variance: ControlChart;
  rowsSinceChange: number;
}

function newChart(): ControlChart {
  const unset = Number.POSITIVE_INFINITY;
  return { count: 0, mean: 0, squares: 0, lowestMean: unset, lowestDeviation: unset };
}

export function newMonitor(inputs: number): Monitor {
  return {
    inputMean: new Float64Array(inputs),
    inputWeight: 0,
    bias: newChart(),
    variance: newChart(),
    rowsSinceChange: 0,
  };
}

/** The mean of the monitors that the partitions end with. Of one monitor, it is a copy. */
export function meanMonitor(monitors: readonly Monitor[]): Monitor {
  const meanChart = (charts: ControlChart[]): ControlChart => ({
    count: mean(charts.map((chart) => chart.count)),
    mean: mean(charts.map((chart) => chart.mean)),
    squares: mean(charts.map((chart) => chart.squares)),
    lowestMean: mean(charts.map((chart) => chart.lowestMean)),
    lowestDeviation: mean(charts.map((chart) => chart.lowestDeviation)),
  });
  const inputMean = new Float64Array(monitors[0].inputMean.length);
  for (const monitor of monitors) addInto(inputMean, monitor.inputMean, 1 / monitors.length);
  return {
    inputMean,
    inputWeight: mean(monitors.map((monitor) => monitor.inputWeight)),
    bias: meanChart(monitors.map((monitor) => monitor.bias)),
    variance: meanChart(monitors.map((monitor) => monitor.variance)),
    rowsSinceChange: mean(monitors.map((monitor) => monitor.rowsSinceChange)),
  };
}

/** k1 and k2: the larger the signal, the easier the alarm. */
export function confidenceFactor(signal: number): number {
  return 1.25 * Math.exp(-signal * signal) + 0.75;
}

/**
 * Adds a value, and tells whether mean + deviation has passed its minimum by `factor` deviations (13, 14).
 * Minima are kept from `grace` values on, since the deviation of the first few is close to 0.
 */
export function observe(chart: ControlChart, value: number, factor: number, grace: number): boolean {
  const gap = value - chart.mean;
  const share = 1 / ++chart.count;
  chart.mean += gap * share;
  chart.squares += gap * (value - chart.mean);
  if (chart.count < grace) return false;
  const deviation = Math.sqrt(chart.squares * share);
  if (chart.mean < chart.lowestMean) chart.lowestMean = chart.mean;
  if (deviation < chart.lowestDeviation) chart.lowestDeviation = deviation;
  return chart.mean + deviation > chart.lowestMean + factor * chart.lowestDeviation;
}

export function resetMinima(chart: ControlChart): void {
  chart.lowestMean = Number.POSITIVE_INFINITY;
  chart.lowestDeviation = Number.POSITIVE_INFINITY;
}

/** What the rules are expected to give at the input mean. */
export interface Expectation {
  /** For a row of each class: the mean over classes of (target - E[y]) squared. */
  biasOfClass: number[];
  /** Of the rules' expected outputs, averaged over classes. */
  variance: number;
  /** Per rule, the size of its expected outputs (16). */
  contributions: number[];
}

/** Equation 10, with the mean over rules that equation 3 takes. */
export function expectation(rules: readonly Float64Array[], inputMean: Float64Array): Expectation {
  const inputs = inputMean.length;
  const classes = rules[0].length / inputs;
  const contributions = rules.map(() => 0);
  const expected: number[] = [];
  let [variance, squares] = [0, 0];
  for (let label = 0; label < classes; label++) {
    const outputs = rules.map((weights, rule) => {
      let output = 0;
      for (let input = 0; input < inputs; input++) output += weights[label * inputs + input] * inputMean[input];
      contributions[rule] += Math.abs(output);
      return output;
    });
    const centre = mean(outputs);
    for (const output of outputs) variance += (output - centre) ** 2 / (rules.length * classes);
    squares += centre * centre;
    expected.push(centre);
  }
  return { biasOfClass: expected.map((own) => (squares - 2 * own + 1) / classes), variance, contributions };
}
