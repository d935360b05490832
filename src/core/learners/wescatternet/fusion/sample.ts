// The sample that fusion and the audit judge rules on. Its rows are the only features that leave the partitions.
import { reusedRuleHeap } from '../../../../kernels/wescatternet/kernels.js';
import { type Sample, ValidationSet } from '../../../../kernels/wescatternet/validation-set.js';
import { concatenate } from '../../../support/arrays.js';
import type { LabelledRows } from '../../../task.js';
import type { ModelSettings } from '../model.js';

export const NO_SAMPLE: Sample = { features: new Float32Array(0), labels: new Uint16Array(0) };

/** Every `step`th of the labelled rows. */
export function takeSample(labelled: LabelledRows, step: number): Sample {
  const { width } = labelled;
  const labels = new Uint16Array(Math.ceil(labelled.count / step));
  const features = new Float32Array(labels.length * width);
  for (let at = 0; at < labels.length; at++) labels[at] = labelled.labels[at * step];
  if (step === 1) labelled.read(features, 0, labels.length);
  else for (let at = 0; at < labels.length; at++) labelled.read(features.subarray(at * width), at * step, 1);
  return { features, labels };
}

/** The last `most` rows. */
export function latestOf({ features, labels }: Sample, most: number): Sample {
  const from = Math.max(0, labels.length - Math.max(0, most));
  const width = features.length / Math.max(1, labels.length);
  return { features: features.subarray(from * width), labels: labels.subarray(from) };
}

/** The new samples joined, after as many of the earlier one's latest rows as it takes to have `fewest`. */
export function renewSample(earlier: Sample, fresh: readonly Sample[], fewest: number): Sample {
  const lacking = fresh.reduce((count, { labels }) => count - labels.length, fewest);
  const parts = [latestOf(earlier, lacking), ...fresh];
  return {
    features: concatenate(parts.map((part) => part.features)),
    labels: concatenate(parts.map((part) => part.labels)),
  };
}

const emptyHeap = reusedRuleHeap();
let kept: { settings: ModelSettings; set: ValidationSet } | undefined;

/** The sample, ready to judge up to `mostRules` rules together. It is valid until the next call. */
export function validationSetOf(sample: Sample, settings: ModelSettings, mostRules: number): ValidationSet {
  const rows = sample.labels.length;
  if (kept?.settings !== settings || kept.set.mostRows < rows || kept.set.mostRules < mostRules) {
    const { encoding, classes, options } = settings;
    const rules = Math.max(mostRules, options.maxRules);
    kept = { settings, set: new ValidationSet(emptyHeap(), encoding, classes, rows, rules, options.gamma) };
  }
  return kept.set.load(sample);
}
