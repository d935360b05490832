import type { Address } from '../linear/kernels.js';
import { lastingView } from '../linear/kernels.js';
import type { Trainer } from './trainer.js';

/** Statistical process control of one signal: its running moments and their minima since the last alarm. Plain data. */
export interface ControlChart {
  count: number;
  mean: number;
  squares: number;
  lowestMean: number;
  lowestDeviation: number;
}

/** What decides on growing and pruning rules (equations 10 to 14). Plain data. */
export interface MonitorState {
  /** The input mean with forgetting, and the weight of the rows behind it (mu and F, 11). */
  inputMean: Float64Array;
  inputWeight: number;
  bias: ControlChart;
  variance: ControlChart;
  rowsSinceChange: number;
}

export type Alarm = 'bias' | 'variance';

const ALARMS = [undefined, 'bias', 'variance'] as const;
/** Places in the kernel's charts. Each of the first five pairs has the bias, then the variance. */
const LOWEST_MEAN = 6;
const LOWEST_DEVIATION = 8;
const ROWS_SINCE_CHANGE = 10;
const ALARM = 11;

/** k1 and k2: the larger the signal, the easier the alarm. */
function confidenceFactor(signal: number): number {
  return 1.25 * Math.exp(-signal * signal) + 0.75;
}

/** A `MonitorState` in a trainer's heap. */
export class StructureMonitor {
  /** A view of the size of each rule's expected outputs (16), as the last `watch` found them. */
  readonly contributions: () => Float64Array;
  private inputWeight = 0;
  private readonly inputMeanAt: Address;
  private readonly chartsAt: Address;
  private readonly biasesAt: Address;
  private readonly contributionsAt: Address;
  private readonly inputMean: () => Float64Array;
  private readonly charts: () => Float64Array;
  /** For each class a bias, and then for each its confidence factor. */
  private readonly biases: () => Float64Array;

  constructor(private readonly trainer: Trainer) {
    const { heap, rows, size } = trainer;
    const { inputs } = rows.encoding;
    this.inputMeanAt = heap.allocate(inputs * 8);
    this.chartsAt = heap.allocate((ALARM + 1) * 8);
    this.biasesAt = heap.allocate(2 * size.classes * 8);
    this.contributionsAt = heap.allocate(2 * size.rules * 8);
    this.inputMean = lastingView(() => heap.f64(this.inputMeanAt, inputs));
    this.charts = lastingView(() => heap.f64(this.chartsAt, ALARM + 1));
    this.biases = lastingView(() => heap.f64(this.biasesAt, 2 * size.classes));
    this.contributions = lastingView(() => heap.f64(this.contributionsAt, size.rules));
  }

  write(state: MonitorState): void {
    this.inputWeight = state.inputWeight;
    this.inputMean().set(state.inputMean);
    this.writeChart(0, state.bias);
    this.writeChart(1, state.variance);
    this.charts()[ROWS_SINCE_CHANGE] = state.rowsSinceChange;
  }

  read(): MonitorState {
    return {
      inputMean: this.inputMean().slice(),
      inputWeight: this.inputWeight,
      bias: this.readChart(0),
      variance: this.readChart(1),
      rowsSinceChange: this.charts()[ROWS_SINCE_CHANGE],
    };
  }

  /**
   * Equations 10, 13 and 14, for the rows up to the first alarm. Returns the row after the last that it took. An alarm needs
   * `grace` values in its chart, and more than `wait` rows since the last change.
   */
  watch(from: number, to: number, grace: number, wait: number): number {
    const { heap, record, labels, size } = this.trainer;
    const { classes } = size;
    const { biasesAt, contributionsAt } = this;
    this.charts()[ALARM] = 0;
    // Until a row has been seen there is no input mean, and so nothing to expect.
    if (this.inputWeight === 0) return to;
    const variance = heap.kernels.expectOutputs(
      record,
      this.inputMeanAt,
      biasesAt,
      contributionsAt,
      contributionsAt + size.rules * 8,
    );
    const biases = this.biases();
    for (let label = 0; label < classes; label++) biases[classes + label] = confidenceFactor(biases[label]);
    const varianceFactor = 2 * confidenceFactor(variance);
    return heap.kernels.watchCharts(
      this.chartsAt,
      labels,
      from,
      to,
      biasesAt,
      biasesAt + classes * 8,
      variance,
      varianceFactor,
      grace,
      wait,
    );
  }

  /** The alarm that ended the last `watch`, if one did. Its chart forgets its minima, and the wait begins again. */
  takeAlarm(): Alarm | undefined {
    const charts = this.charts();
    const alarm = charts[ALARM];
    if (alarm === 0) return undefined;
    charts[LOWEST_MEAN + alarm - 1] = Number.POSITIVE_INFINITY;
    charts[LOWEST_DEVIATION + alarm - 1] = Number.POSITIVE_INFINITY;
    charts[ROWS_SINCE_CHANGE] = 0;
    return ALARMS[alarm];
  }

  /** Equation 11 for a block of rows at once: F = f F + 1, and the mean moves by 1 / F towards each row. */
  updateInputMean(from: number, count: number, factor: number): void {
    const { heap, rows } = this.trainer;
    const remaining = factor ** count;
    const kept = this.inputWeight * remaining;
    this.inputWeight = kept + (factor === 1 ? count : (1 - remaining) / (1 - factor));
    heap.kernels.addDecayedSums(rows.record, from, count, factor, kept, this.inputWeight, this.inputMeanAt);
  }

  private writeChart(lane: number, { count, mean, squares, lowestMean, lowestDeviation }: ControlChart): void {
    const charts = this.charts();
    charts[lane] = count;
    charts[2 + lane] = mean;
    charts[4 + lane] = squares;
    charts[LOWEST_MEAN + lane] = lowestMean;
    charts[LOWEST_DEVIATION + lane] = lowestDeviation;
  }

  private readChart(lane: number): ControlChart {
    const charts = this.charts();
    return {
      count: charts[lane],
      mean: charts[2 + lane],
      squares: charts[4 + lane],
      lowestMean: charts[LOWEST_MEAN + lane],
      lowestDeviation: charts[LOWEST_DEVIATION + lane],
    };
  }
}
