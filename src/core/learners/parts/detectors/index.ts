import { choiceOption } from '../../../settings/options.js';
import { adwin } from './adwin.js';
import { cusum } from './cusum.js';
import { ddm } from './ddm.js';
import type { Detector, Levels } from './detector.js';
import { eddm } from './eddm.js';
import { hddm, weightedHddm } from './hddm.js';
import { pageHinkley } from './page-hinkley.js';

/** The detectors that watch a model's errors. Being listed here makes one a value of the option `detector`. */
export const DETECTORS = {
  adwin,
  ddm,
  eddm,
  'page-hinkley': pageHinkley,
  hddm,
  'hddm-w': weightedHddm,
  cusum: () => cusum(),
} satisfies Record<string, (levels?: Levels) => Detector>;

export type DetectorName = keyof typeof DETECTORS;

export const detectorOption = choiceOption(
  'adwin',
  Object.keys(DETECTORS) as DetectorName[],
  'The drift detector that watches the errors',
);

/** `levels` apply to ADWIN and HDDM. The other detectors have no significance levels. */
export function detectorNamed(name: DetectorName, levels?: Levels): Detector {
  return DETECTORS[name](levels);
}
