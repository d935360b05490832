import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { addToWindow, newAdaptiveWindow } from '../../../../src/core/learners/parts/detectors/adaptive-window.js';
import { DETECTORS, detectorNamed } from '../../../../src/core/learners/parts/detectors/index.js';
import { pack, unpack } from '../../../../src/core/support/snapshot.js';
import { describeWith, PYTHON } from '../../../support/available.js';
import { errorSeries, SERIES } from './error-series.js';

/** The rows of the warnings and of the drifts. `between` may replace the state after each row. */
function alarmsOf(detector, errors, between = (state, _row) => state) {
  const rows = { stable: [], warning: [], drift: [] };
  let state = detector.start();
  errors.forEach((error, row) => {
    const verdict = detector.update(state, error);
    rows[verdict].push(row);
    state = between(verdict === 'drift' ? detector.start() : state, row);
  });
  return { warning: rows.warning, drift: rows.drift };
}

describe.each(Object.keys(DETECTORS))('%s', (name) => {
  const create = () => detectorNamed(name);
  test('raises an alarm within 300 rows of a sharp rise', () => {
    const { drift } = alarmsOf(create(), errorSeries(4, [0.1, 0.7], 1000));
    expect(drift.find((row) => row >= 1000)).toBeLessThan(1300);
  });

  test('raises none for a model that is always right, or that improves', () => {
    expect(alarmsOf(create(), Array(3000).fill(0)).drift).toEqual([]);
    const improving = Array.from({ length: 3000 }, (_, row) => +((row + 1) % (row < 1000 ? 2 : 20) === 0));
    expect(alarmsOf(create(), improving).drift).toEqual([]);
  });

  test('goes on from a stored copy of its state as if there had been no break', () => {
    const restore = (state, row) => (row % 97 ? state : unpack(1, structuredClone(pack(1, state))));
    const detector = create({ warning: 0.01 });
    expect(alarmsOf(detector, SERIES[0], restore)).toEqual(alarmsOf(detector, SERIES[0]));
  });
});

describe('ADWIN', () => {
  /** What MOA's ADWIN (cuts and final width) and its ADWINChangeDetector (alarms) give on `SERIES`, with delta 0.002. */
  const MOA = [
    { cuts: [1535, 1567, 1599, 3103, 3135, 3167, 4543, 4575, 4639], width: 1504, alarms: [1535, 4543] },
    {
      cuts: [2079, 2431, 2655, 3231, 3647, 4447, 4511, 4543, 4575, 4959, 5183, 5951, 7039, 7583, 7839],
      width: 2624,
      alarms: [2079, 4511, 7679],
    },
    { cuts: [], width: 6000, alarms: [] },
  ];

  test.each([0, 1, 2])("cuts its window and raises alarms where MOA's does, on series %i", (at) => {
    const window = newAdaptiveWindow();
    const cuts = SERIES[at].flatMap((error, row) => (addToWindow(window, error, 0.002) ? [row] : []));
    expect({ cuts, width: window.width, alarms: alarmsOf(DETECTORS.adwin(), SERIES[at]).drift }).toEqual(MOA[at]);
  });

  test('warns before a slow drift if it has a level for that', () => {
    const { warning, drift } = alarmsOf(DETECTORS.adwin({ drift: 1e-5, warning: 0.05 }), SERIES[1]);
    expect(warning[0]).toBeLessThan(drift[0]);
  });

  test('keeps a million values in fewer than 100 buckets', () => {
    const window = newAdaptiveWindow();
    for (let row = 0; row < 1e6; row++) addToWindow(window, row % 2, 0.002);
    expect(window).toMatchObject({ width: 1e6, total: 5e5 });
    expect(window.counts.reduce((a, b) => a + b)).toBeLessThan(100);
  });
});

const RIVER = `
import json, sys
from river import drift
makers = {'ddm': drift.DDM, 'eddm': drift.EDDM, 'hddm': drift.HDDM_A, 'hddm-w': drift.HDDM_W,
          'page-hinkley': lambda: drift.PageHinkley(mode='up')}
def alarms(detector, errors):
    rows, warned = {'warning': [], 'drift': []}, False
    for row, error in enumerate(errors):
        detector.update(error)
        warns = getattr(detector, 'warning_detected', False) and not detector.drift_detected
        if detector.drift_detected: rows['drift'].append(row)
        if warns and not warned: rows['warning'].append(row)
        warned = warns
    return rows
series = json.load(sys.stdin)
print(json.dumps({name: [alarms(make(), errors) for errors in series] for name, make in makers.items()}))
`;

describeWith(PYTHON, 'beside River', () => {
  test('DDM, EDDM, Page-Hinkley and both HDDMs warn and raise alarms on the same rows', () => {
    const river = JSON.parse(execFileSync(PYTHON, ['-c', RIVER], { input: JSON.stringify(SERIES) }));
    for (const [name, expected] of Object.entries(river)) {
      expect(expected[0].drift.length, name).toBeGreaterThan(1);
      expect(
        SERIES.map((errors) => alarmsOf(detectorNamed(name), errors)),
        name,
      ).toEqual(expected);
    }
  });
});
