import { basename } from 'node:path';
import { answersTo, columnName } from '../../core/result.js';
import type { OptionValues } from '../../core/settings/options.js';
import { type ProtocolRequest, settingValue, USER_SETTINGS } from '../../core/settings/protocol.js';
import type { StreamRequest } from '../../core/stream-record.js';
import { distinct } from '../../core/support/collections.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import type { GridRequest } from './request.js';
import { splitAddress } from './routing.js';

/** What the command line changes about a config. */
export interface Narrowing extends Pick<GridRequest, 'batches' | 'seeds' | 'timed'> {
  streams?: string[];
  learners?: string[];
  limit?: number;
  set: OptionValues;
  metric?: string;
  baseline?: string;
  reference?: string[];
  protocol?: ProtocolRequest;
}

function isStream({ source, alias = source }: StreamRequest, name: string): boolean {
  return [source, alias, basename(source), source.split(/[-:]/)[0]].some(
    (form) => form.toLowerCase() === name.toLowerCase(),
  );
}

function only<T>(all: T[], names: string[] | undefined, means: (item: T, name: string) => boolean): T[] {
  return all.filter((item) => names?.some((name) => means(item, name)) ?? true);
}

/** The config's grid on some of its streams and learners, and with other settings where they are given. */
function narrow(request: GridRequest, changes: Narrowing): GridRequest {
  const streams = only(request.streams, changes.streams, isStream);
  const learners = only(request.learners, changes.learners, answersTo);
  const isKept = (name: string): boolean => !changes.learners || learners.some((learner) => answersTo(learner, name));
  const flagged = USER_SETTINGS.filter((one) => settingValue(one, changes.protocol ?? {}) !== undefined).map(
    ({ name }) => `protocol.${name}`,
  );
  const stillMeant = ([key]: [string, unknown]): boolean => {
    const { address } = splitAddress(key, request.learners);
    return !Object.hasOwn(changes.set, key) && !flagged.includes(key) && (address === undefined || isKept(address));
  };
  const { metric, baseline, reference } = request.view ?? {};
  return {
    ...request,
    streams: streams.map((stream) => ({ ...stream, limit: changes.limit ?? stream.limit })),
    learners,
    set: { ...Object.fromEntries(Object.entries(request.set ?? {}).filter(stillMeant)), ...changes.set },
    sweep: Object.fromEntries(Object.entries(request.sweep ?? {}).filter(stillMeant)),
    batches: changes.batches ?? request.batches,
    protocol: { ...request.protocol, ...changes.protocol },
    seeds: changes.seeds ?? request.seeds,
    timed: changes.timed ?? request.timed,
    view: {
      ...request.view,
      metric: changes.metric ?? metric,
      reference: changes.reference ?? reference?.filter(isKept),
      baseline: changes.baseline ?? (baseline !== undefined && isKept(baseline) ? baseline : undefined),
    },
  };
}

/** Every stream and learner that is named must be in some config. A config that has none of them is left out. */
export function narrowAll(configs: GridRequest[], changes: Narrowing): GridRequest[] {
  const [streams, learners] = [configs.flatMap((one) => one.streams), configs.flatMap((one) => one.learners)];
  const owner = configs.length > 1 ? 'these configs' : 'this config';
  const stream = changes.streams?.find((name) => !streams.some((one) => isStream(one, name)));
  if (stream !== undefined)
    throw unknownName(`stream of ${owner}`, stream, distinct(streams.map(({ source }) => source)));
  const learner = changes.learners?.find((name) => !learners.some((one) => answersTo(one, name)));
  if (learner !== undefined) throw unknownName(`learner of ${owner}`, learner, distinct(learners.map(columnName)));
  const grids = configs
    .map((config) => narrow(config, changes))
    .filter((grid) => grid.streams.length > 0 && grid.learners.length > 0);
  if (grids.length > 0) return grids;
  throw new UserError(
    'No config has both one of these streams and one of these learners.',
    'other --streams or --learners',
  );
}
