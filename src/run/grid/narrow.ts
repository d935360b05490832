import { basename } from 'node:path';
import { answersTo, columnName } from '../../core/result.js';
import type { OptionValues } from '../../core/settings/options.js';
import type { ProtocolRequest } from '../../core/settings/protocol.js';
import { unknownName } from '../../core/support/errors.js';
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

function only<T>(
  kind: string,
  all: T[],
  names: string[] | undefined,
  nameOf: (item: T) => string,
  means: (item: T, name: string) => boolean,
): T[] {
  const unknown = names?.find((name) => !all.some((item) => means(item, name)));
  if (unknown !== undefined) throw unknownName(`${kind} of this config`, unknown, all.map(nameOf));
  return all.filter((item) => names?.some((name) => means(item, name)) ?? true);
}

/** The config's grid on some of its streams and learners, and with other settings where they are given. */
export function narrow(request: GridRequest, changes: Narrowing): GridRequest {
  const streams = only(
    'stream',
    request.streams,
    changes.streams,
    ({ source }) => source,
    ({ source }, name) =>
      [source, basename(source), source.split(/[-:]/)[0]].some((form) => form.toLowerCase() === name.toLowerCase()),
  );
  const learners = only('learner', request.learners, changes.learners, columnName, answersTo);
  const isKept = (name: string): boolean => !changes.learners || learners.some((learner) => answersTo(learner, name));
  const stillMeant = ([key]: [string, unknown]): boolean => {
    const { address } = splitAddress(key, request.learners);
    return !Object.hasOwn(changes.set, key) && (address === undefined || isKept(address));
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
