// The detectors that `reset-on-drift` can have: those of errors, those that need no labels, and a user's own.
import { isOwnCode } from '../../own-parts.js';
import type { Schema } from '../../schema.js';
import { numberOption, type Option, type ValuesOf } from '../../settings/options.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { BatchDetector, Detector } from '../parts/detectors/detector.js';
import { DETECTOR_OPTIONS, DETECTORS, type DetectorName, detectorNamed } from '../parts/detectors/index.js';
import { D3_OPTIONS, d3 } from '../parts/detectors/label-free/d3.js';
import { KS_OPTIONS, kolmogorovSmirnov } from '../parts/detectors/label-free/kolmogorov-smirnov.js';
import { studd } from './studd.js';

const NAMES = [...Object.keys(DETECTORS), 'ks', 'd3', 'studd'];

const detector: Option<string> = {
  default: 'adwin',
  help: 'The drift detector; ks, d3 and studd need no labels',
  expects: `one of ${NAMES.join(', ')}, or a module, exec:COMMAND or py:CLASS`,
  parse: (text) => (isOwnCode(text) ? text : NAMES.find((name) => name === text.toLowerCase())),
};

export const BATCH_DETECTOR_OPTIONS = {
  detector,
  adwinLevel: numberOption(0.002, [1e-300, 1], 'adwin: significance level of a drift'),
  hddmLevel: numberOption(0.001, [1e-300, 1], 'hddm and hddm-w: significance level of a drift'),
  ...DETECTOR_OPTIONS,
  ...KS_OPTIONS,
  ...D3_OPTIONS,
};

function overErrors(rowByRow: Detector, snapshot?: Snapshot): BatchDetector {
  let state = snapshot ? unpack(1, snapshot) : rowByRow.start();
  return {
    update(errors) {
      const at = errors.findIndex((error) => rowByRow.update(state, error) === 'drift');
      if (at < 0) return undefined;
      state = rowByRow.start();
      return { at };
    },
    grow() {},
    snapshot: async () => pack(1, state),
  };
}

export function builtInDetector(
  schema: Schema,
  options: ValuesOf<typeof BATCH_DETECTOR_OPTIONS>,
  snapshot?: Snapshot,
): BatchDetector | Promise<BatchDetector> {
  const name = options.detector;
  if (name === 'ks') return kolmogorovSmirnov(schema, options, snapshot);
  if (name === 'd3') return d3(schema, options, snapshot);
  if (name === 'studd') return studd(schema, detectorNamed('page-hinkley', options), snapshot);
  const drift = name === 'adwin' ? options.adwinLevel : options.hddmLevel;
  return overErrors(detectorNamed(name as DetectorName, { ...options, drift }), snapshot);
}
