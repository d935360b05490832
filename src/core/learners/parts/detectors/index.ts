import { choiceOption, type Option, resolveOptions, type ValuesOf } from '../../../settings/options.js';
import { adwin } from './adwin.js';
import { CUSUM_OPTIONS, cusum } from './cusum.js';
import { DDM_OPTIONS, ddm } from './ddm.js';
import type { Detector, Levels } from './detector.js';
import { EDDM_OPTIONS, eddm } from './eddm.js';
import { HDDM_OPTIONS, hddm, weightedHddm } from './hddm.js';
import { PAGE_HINKLEY_OPTIONS, pageHinkley } from './page-hinkley.js';

/** Each begins with its detector's name, so that none collides with an option of a learner. */
export const DETECTOR_OPTIONS = {
  ...DDM_OPTIONS,
  ...EDDM_OPTIONS,
  ...PAGE_HINKLEY_OPTIONS,
  ...HDDM_OPTIONS,
  ...CUSUM_OPTIONS,
};

/** The significance levels apply to ADWIN and HDDM. */
export type DetectorSettings = ValuesOf<typeof DETECTOR_OPTIONS> & Levels;

/** The detectors that watch a model's errors. Being listed here makes one a value of the option `detector`. */
export const DETECTORS = {
  adwin,
  ddm,
  eddm,
  'page-hinkley': pageHinkley,
  hddm,
  'hddm-w': weightedHddm,
  cusum: ({ cusumThreshold, cusumOdds, cusumTolerance }) => cusum(cusumThreshold, cusumOdds, cusumTolerance),
} satisfies Record<string, (settings: DetectorSettings) => Detector>;

export type DetectorName = keyof typeof DETECTORS;

const choice = choiceOption(
  'adwin',
  Object.keys(DETECTORS) as DetectorName[],
  'The drift detector that watches the errors',
);

export const detectorOption: Option<DetectorName> = {
  ...choice,
  expects: `${choice.expects}; the learner reset-on-drift takes any other`,
};

export function detectorNamed(name: DetectorName, settings?: Partial<DetectorSettings>): Detector {
  return DETECTORS[name]({ ...resolveOptions(name, DETECTOR_OPTIONS), ...settings });
}
