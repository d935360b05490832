/** What each key of `--set` and `--sweep` means, and which learners of a grid it is for. */
import type { LearnerDefinition } from '../../core/learners/definition.js';
import { sameName } from '../../core/metrics/catalogue.js';
import { answersTo, columnName } from '../../core/result.js';
import type { OptionValue, OptionValues } from '../../core/settings/options.js';
import { type NamedSetting, USER_SETTINGS } from '../../core/settings/protocol.js';
import { distinct } from '../../core/support/collections.js';
import { type UserError, unknownName } from '../../core/support/errors.js';
import type { LearnerRequest } from '../execution/learner.js';

const PREFIXED = /^(protocol|option)\.(.+)$/;
/** All learners must be tuned on the same rows, so `tune` cannot be set for one. */
const SETTABLE = USER_SETTINGS.filter(({ key }) => key !== 'tune');

export interface GridLearner extends LearnerRequest {
  definition: LearnerDefinition;
  /** The options that it takes. Undefined for a user's learner that declares none, and so takes any. */
  optionNames?: string[];
  /** Whether it starts a user's code. */
  isOwn: boolean;
}

/** A protocol setting, or else the learner's option of that name. */
export interface Key {
  name: string;
  setting?: NamedSetting;
  /** It was written without `protocol.` or `option.`. */
  isBare: boolean;
}

/** A key with its values. */
export interface Assignment extends Key {
  values: OptionValue[];
}

/** One entry of `set` or `sweep`, with the learners that it is for. */
export interface RoutedAssignment extends Assignment {
  learners: GridLearner[];
  addressed: boolean;
}

/** The options under keys that cannot be taken for settings. */
export function asOptions(options: OptionValues): OptionValues {
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [`option.${key}`, value]));
}

export function optionKeyOf(text: string): string {
  return text.replace(/^option\./, '');
}

/** A bare key is a setting only if the settings table says so. */
function readKey(text: string): Key {
  const [, prefix, name = text] = PREFIXED.exec(text) ?? [];
  if (prefix === 'option') return { name, isBare: false };
  const setting = SETTABLE.find((one) => (prefix ? sameName(one.name, name) : one.bare && one.name === name));
  return setting ? { name: setting.name, setting, isBare: !prefix } : { name: text, isBare: !prefix };
}

/** Splits `[LEARNER.][protocol.]KEY`. Names may hold dots, and a learner that is called "protocol" keeps its name. */
export function splitAddress(text: string, learners: LearnerRequest[]): { address?: string; key: string } {
  const dot = text.lastIndexOf('.');
  if (dot < 0) return { key: text };
  const before = text.slice(0, dot);
  const prefixed = /^(?:(.+)\.)?(protocol|option)$/.exec(before);
  if (!prefixed || learners.some((learner) => answersTo(learner, before)))
    return { address: before, key: text.slice(dot + 1) };
  return { address: prefixed[1], key: prefixed[2] + text.slice(dot) };
}

function takes({ optionNames }: GridLearner, { name, setting }: Key): boolean {
  return setting !== undefined || (optionNames?.includes(name) ?? true);
}

function unknownKey({ name }: Key, learners: GridLearner[]): UserError {
  const prefixed = (one: NamedSetting): string => `protocol.${one.name}`;
  if (name.startsWith('protocol.')) return unknownName('setting', name, SETTABLE.map(prefixed));
  const options = learners.flatMap(({ optionNames = [] }) => optionNames);
  const settings = SETTABLE.flatMap((one) => (one.bare ? one.name : sameName(one.name, name) ? prefixed(one) : []));
  return unknownName(
    `option of ${distinct(learners.map((one) => one.name)).join(', ')}`,
    name,
    distinct([...options, ...settings]),
  );
}

export function route(text: string, values: OptionValue[], all: GridLearner[]): RoutedAssignment {
  const { address, key: keyText } = splitAddress(text, all);
  const named = all.filter((learner) => address === (learner.alias ?? learner.name));
  const addressees =
    address === undefined ? all : named.length > 0 ? named : all.filter((learner) => answersTo(learner, address));
  if (addressees.length === 0) throw unknownName(`learner in ${text}:`, String(address), all.map(columnName));
  const key = readKey(keyText);
  const learners = addressees.filter((learner) => takes(learner, key));
  if (learners.length === 0 || key.name.startsWith('protocol.')) throw unknownKey(key, addressees);
  return { ...key, values, learners, addressed: address !== undefined };
}

/** Tells one key from another, where a setting and an option have the same name. */
export function keyId({ name, setting }: Key): string {
  return `${setting ? 'protocol' : 'option'}.${name}`;
}

/** All that is set for one learner. A value for one learner, or its variant's, overrides the value for all. */
export function assignmentsOf(learner: GridLearner, routed: RoutedAssignment[]): Assignment[] {
  const variant = learner.definition.variants?.[learner.variant ?? ''];
  const isFixed = ({ name, setting }: Key): boolean =>
    setting
      ? setting.key === 'partitions' && variant?.partitions !== undefined
      : Object.hasOwn(variant?.options ?? {}, name);
  const mine = routed.filter((one) => one.learners.includes(learner) && !isFixed(one));
  const own = Object.entries(learner.options ?? {}).map(([text, value]): Assignment => {
    const key = readKey(text);
    if (!takes(learner, key)) throw unknownKey(key, [learner]);
    return { ...key, values: [value] };
  });
  const inOrder = [...mine.filter(({ addressed }) => !addressed), ...own, ...mine.filter(({ addressed }) => addressed)];
  return [...new Map(inOrder.map((one) => [keyId(one), one])).values()];
}

export function isSettingName(name: string): boolean {
  return SETTABLE.some((one) => one.name === name);
}

/** For a bare key that could be a setting or an option of a user's learner: which it was, and how to write the other. */
export function ambiguityNotice(learner: GridLearner, { name, setting, isBare }: Key): string | undefined {
  const isBoth = isSettingName(name) && takes(learner, { name, isBare });
  if (!isBare || !learner.isOwn || !isBoth) return undefined;
  return setting
    ? `"${name}" was taken as the protocol's setting. To give it to ${columnName(learner)} as an option, write option.${name}.`
    : `"${name}" was given to ${columnName(learner)} as an option. To change the protocol's setting, write protocol.${name}.`;
}
