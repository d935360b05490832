import { Args, Flags, type Interfaces } from '@oclif/core';
import { DEFAULT_LEARNER } from '../core/learners/registry.js';
import { type NamedSetting, settingFor, settingsIn } from '../core/settings/protocol.js';
import { UserError } from '../core/support/errors.js';
import { DEFAULT_STREAM } from '../data/generators/index.js';
import { splitList } from '../plugins/names.js';
import type { LearnerRequest } from '../run/execution/learner.js';
import { parseLearnerList } from '../run/grid/learner-list.js';
import { type BatchChoice, type GridRequest, MOST_SEEDS } from '../run/grid/request.js';
import { engineFlags } from './engine-flags.js';
import { forceFlag } from './force-flag.js';
import { outputFlags } from './output.js';
import { checkedSetting, protocolFlags, settingFlag } from './protocol-flags.js';
import { offlineFlag, streamFlags, streamRequest } from './stream-flags.js';
import { countFlag, parseAssignments, REPEATABLE } from './values.js';

const LIST = { ...REPEATABLE, delimiter: ',' } as const;

/** A setting's flag that takes a list, and gives a run for each value. */
function listFlag(
  key: NamedSetting['key'],
  helpValue = settingFor(key).placeholder,
): Interfaces.OptionFlag<string[] | undefined> {
  const { helpGroup, summary, exclusive } = settingFlag(settingFor(key));
  const parse = async (text: string): Promise<string> => {
    if (key !== 'batchSize' || !/^0\d\d$/.test(text)) return checkedSetting(settingFor(key), text);
    throw new UserError('Commas separate the items of a list. Write a size as 10000 or 10_000.');
  };
  return Flags.string({ ...LIST, helpValue, helpGroup, summary, exclusive, parse });
}

export const streamsArgument = {
  streams: Args.string({ ignoreStdin: true, description: 'Datasets, generators, files, or - for standard input' }),
};

/** The flags that all grid commands share, including `reproduce`. */
export const commonGridFlags = {
  learners: Flags.string({
    ...REPEATABLE,
    aliases: ['learner'],
    helpValue: '[ALIAS=]NAME',
    summary: 'A list with commas. See `wescatter learners`; also ./mine.mjs or "exec:python mine.py"',
  }),
  set: Flags.string({
    ...REPEATABLE,
    helpValue: '[ALIAS.]KEY=VALUE',
    summary: 'An option, or a setting such as labels or protocol.warmup, for one learner or all that have it',
  }),
  'batch-size': listFlag('batchSize', 'N,N'),
  setting: listFlag('setting'),
  seeds: countFlag({ min: 1, max: MOST_SEEDS, summary: 'Repeat each run with this many consecutive seeds' }),
  baseline: Flags.string({
    helpValue: 'NAME',
    summary: 'The learner that the others are tested against (default: the first)',
  }),
  reference: Flags.string({
    ...LIST,
    helpValue: 'NAME,NAME',
    summary: 'Learners that are shown, but never bold, ranked or tested',
  }),
  timed: Flags.boolean({ allowNo: true, summary: 'One run at a time on all workers, so that times are not contended' }),
  resume: Flags.boolean({ summary: 'Keep the runs that already finished into --out, and do only the rest' }),
  'dry-run': Flags.boolean({
    summary: 'List the runs and downloads, and do nothing; with --resume, those that remain',
  }),
  predictions: Flags.string({
    helpValue: 'FOLDER',
    helpGroup: 'Output',
    summary: "Write each run's predictions into this folder",
  }),
  force: forceFlag,
  ...protocolFlags('labels', 'batch-size', 'setting'),
  ...offlineFlag,
  ...engineFlags,
  ...outputFlags,
};

export type CommonGridFlags = Interfaces.InferredFlags<typeof commonGridFlags>;

export const gridFlags = {
  labels: listFlag('labels', 'BUDGET,BUDGET'),
  sweep: Flags.string({
    ...REPEATABLE,
    helpValue: '[ALIAS.]KEY=A,B',
    summary: 'Like --set, with a run for each value',
  }),
  ...commonGridFlags,
  ...streamFlags(),
};

export function batchChoices(flags: CommonGridFlags): BatchChoice[] | undefined {
  return flags['batch-size'] ?? flags.setting;
}

export function learnersOf({ learners = [DEFAULT_LEARNER] }: Pick<CommonGridFlags, 'learners'>): LearnerRequest[] {
  return learners.flatMap(parseLearnerList);
}

/** A learner's name may hold "=", so a value starts at the first one after the learner that is addressed. */
export function parseSettings(texts: string[] = [], learners: LearnerRequest[], flag: string): Record<string, string> {
  const addresses = learners.map(({ alias, name }) => `${alias ?? name}.`).sort((a, b) => b.length - a.length);
  const entries = texts.flatMap((text) => {
    const address = addresses.find((known) => text.startsWith(known)) ?? '';
    const assignment = parseAssignments([text.slice(address.length)], flag);
    return Object.entries(assignment).map(([key, value]) => [address + key, value]);
  });
  return Object.fromEntries(entries);
}

/** The grid that `compare`, `label-sweep` or `ablate` is asked for. */
export function gridRequest(
  command: string,
  sources: unknown[],
  flags: Interfaces.InferredFlags<typeof gridFlags>,
  learners = learnersOf(flags),
): GridRequest {
  const swept = Object.entries(parseSettings(flags.sweep, learners, '--sweep'));
  if ('alias' in flags && sources.length > 1)
    throw new UserError('--alias names one stream.', 'a config, where each stream has its own alias');
  return {
    command,
    streams: (sources.length > 0 ? sources : [DEFAULT_STREAM]).map((source) => streamRequest(String(source), flags)),
    learners,
    set: parseSettings(flags.set, learners, '--set'),
    sweep: {
      ...(flags.labels && { labels: flags.labels }),
      ...Object.fromEntries(swept.map(([key, values]) => [key, splitList(values).map((value) => value.trim())])),
    },
    batches: batchChoices(flags),
    protocol: settingsIn(flags),
    seeds: flags.seeds,
    timed: flags.timed,
    view: { metric: flags.metric, baseline: flags.baseline, reference: flags.reference },
  };
}
