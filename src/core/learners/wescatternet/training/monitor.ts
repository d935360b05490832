import type { ControlChart, MonitorState } from '../../../../kernels/wescatternet/structure-monitor.js';
import { newMoments } from '../../../statistics/moments.js';
import { addInto, mean } from '../../../support/arrays.js';

function newChart(): ControlChart {
  const unset = Number.POSITIVE_INFINITY;
  return { ...newMoments(), lowestMean: unset, lowestDeviation: unset };
}

export function newMonitor(inputs: number): MonitorState {
  return {
    inputMean: new Float64Array(inputs),
    inputWeight: 0,
    bias: newChart(),
    variance: newChart(),
    rowsSinceChange: 0,
  };
}

/** The mean of the monitors that the partitions end with. */
export function meanMonitor(monitors: readonly MonitorState[]): MonitorState {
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
