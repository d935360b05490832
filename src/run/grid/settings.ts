/** Which learner of a grid gets which of the settings that the user gave. */

import type { LearnerDefinition } from '../../core/learners/definition.js';
import { parseBudget } from '../../core/protocol/budget.js';
import { QUERY_STRATEGIES } from '../../core/protocol/queries/index.js';
import { answersTo, columnName } from '../../core/result.js';
import {
  choiceOption,
  integerOption,
  type OptionSchema,
  type OptionValue,
  type OptionValues,
  resolveOptions,
} from '../../core/settings/options.js';
import { distinct } from '../../core/support/collections.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import type { LearnerRequest, ProtocolRequest } from '../plan.js';

const PROTOCOL_OPTIONS = {
  delay: integerOption(0, [0, 1e9], ''),
  query: choiceOption('random', ['random', ...Object.keys(QUERY_STRATEGIES)], ''),
  partitions: integerOption(1, [1, 4096], ''),
};
const PROTOCOL_KEYS = ['labels', ...Object.keys(PROTOCOL_OPTIONS)];

export interface GridLearner extends LearnerRequest {
  definition: LearnerDefinition;
}

/** One entry of `set` or `sweep`, with the learners that it is for. */
export interface Setting {
  key: string;
  values: OptionValue[];
  learners: GridLearner[];
  addressed: boolean;
}

/** A user's own learner declares no options, and takes any. */
function takes({ definition }: GridLearner, key: string): boolean {
  return PROTOCOL_KEYS.includes(key) || !definition.options || Object.hasOwn(definition.options, key);
}

/** Names may hold dots, so the address is all that comes before the last one. */
export function routeSetting(text: string, values: OptionValue[], all: GridLearner[]): Setting {
  const dot = text.lastIndexOf('.');
  const [address, key] = [text.slice(0, Math.max(0, dot)), text.slice(dot + 1)];
  const named = all.filter((learner) => address === (learner.alias ?? learner.name));
  const addressees = dot < 0 ? all : named.length > 0 ? named : all.filter((learner) => answersTo(learner, address));
  if (addressees.length === 0) throw unknownName(`learner in ${text}:`, address, all.map(columnName));
  const learners = addressees.filter((learner) => takes(learner, key));
  if (learners.length > 0) return { key, values, learners, addressed: dot >= 0 };
  const valid = addressees.flatMap(({ definition }) => Object.keys(definition.options ?? {}));
  const owners = distinct(addressees.map(({ name }) => name)).join(', ');
  throw unknownName(`option of ${owners}`, key, distinct([...valid, ...PROTOCOL_KEYS]));
}

/** The values of each setting for one learner. What is its own, or its variant's, holds against what is for all. */
export function settingsOf(learner: GridLearner, settings: Setting[]): Map<string, OptionValue[]> {
  const variant = learner.definition.variants?.[learner.variant ?? ''];
  const fixed = (key: string): boolean =>
    Object.hasOwn(variant?.options ?? {}, key) || (key === 'partitions' && variant?.partitions !== undefined);
  const mine = settings.filter(({ learners, key }) => learners.includes(learner) && !fixed(key));
  const entries = (addressed: boolean): [string, OptionValue[]][] =>
    mine.filter((setting) => setting.addressed === addressed).map(({ key, values }) => [key, values]);
  const own = Object.entries(learner.options ?? {}).map(([key, value]): [string, OptionValue[]] => [key, [value]]);
  return new Map([...entries(false), ...own, ...entries(true)]);
}

/** Parts the protocol's settings from the learner's options, and checks the former. */
export function splitSettings(
  owner: string,
  values: OptionValues,
): { options: OptionValues; protocol: Partial<ProtocolRequest> } {
  const options: OptionValues = {};
  const protocol: OptionValues = {};
  for (const [key, value] of Object.entries(values)) {
    if (key === 'labels') protocol.labels = parseBudget(String(value));
    else if (!PROTOCOL_KEYS.includes(key)) options[key] = value;
    else protocol[key] = resolveOptions<OptionSchema>(owner, PROTOCOL_OPTIONS, { [key]: value })[key];
  }
  return { options, protocol };
}

export function checkColumns(learners: GridLearner[]): void {
  const columns = learners.map(columnName);
  const twice = columns.find((column, at) => columns.indexOf(column) < at);
  if (twice === undefined) return;
  throw new UserError(
    `Two learners would share the column "${twice}".`,
    'a name for each, as in --learners a=linear,b=linear',
  );
}
