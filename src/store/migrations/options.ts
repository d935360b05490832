import { LEARNERS } from '../../core/learners/registry.js';
import type { OptionValues } from '../../core/settings/options.js';
import { type ProtocolSettings, SETTINGS } from '../../core/settings/protocol.js';

/** How learners behaved before they had these options. */
const BEFORE_THE_OPTION: OptionValues = {
  scaling: 'frozen',
  distanceMembers: false,
  discountRuns: false,
  rankAllClasses: true,
  tokenModel: false,
  changeModel: false,
};

/** A stored learner's options, with those that its file implies by being older than they are. */
export function withImpliedOptions({ name, options }: { name: string; options: OptionValues }): OptionValues {
  const isWrapper = LEARNERS.some((learner) => learner.name === name && learner.wrap);
  const declared = LEARNERS.find((learner) => learner.name === (isWrapper ? options.base : name))?.options ?? {};
  const implied = Object.entries(BEFORE_THE_OPTION).filter(([key]) => key in declared);
  return { ...Object.fromEntries(implied), ...options };
}

/** Stored settings with the default of each that came later, and without the one that chose the bins of the AUCs. */
export function withImpliedSettings({
  aucBins: _,
  ...stored
}: ProtocolSettings & { aucBins?: string }): ProtocolSettings {
  const constant = SETTINGS.filter((one) => one.default !== undefined && typeof one.default !== 'function');
  return { ...Object.fromEntries(constant.map((one) => [one.key, one.default])), ...stored };
}
