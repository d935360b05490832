/** Which runs saw the same data, and what a report calls each such stream. */
import type { RunResult } from '../../core/result.js';
import { optionsWhere, readingRequest, STREAM_OPTIONS } from '../../core/settings/stream.js';
import { groupBy } from '../../core/support/collections.js';
import { byOrigin, newest } from './origin.js';

export interface StreamRuns {
  name: string;
  runs: RunResult[];
  /** A newer result read other rows from the same file with the same options. */
  isOutdated: boolean;
}

/** The options whose whole effect shows in a stream's fingerprint and classes. */
const IN_FINGERPRINT =
  'target ignore missing keep unlabelled negative id header delimiter encoding limit shuffle sort labelsFrom'.split(
    ' ',
  );

/** A shuffled or generated stream has a fingerprint for each seed. */
function followsSeed({ stream }: RunResult): boolean {
  return stream.shuffled || stream.kind === 'generator';
}

/** Equal for the runs of all seeds on one stream. */
export function streamKey(run: RunResult): unknown {
  const { name, alias, rows, features, classes, positiveClass, fingerprint, request } = run.stream;
  const data = followsSeed(run)
    ? readingRequest(request)
    : [fingerprint, optionsWhere(request, ({ key, affects }) => !affects && !IN_FINGERPRINT.includes(key))];
  return [name, alias, rows, features, classes, positiveClass, request.drifts, data];
}

/** Parts the runs of one key if two results have different rows for one seed. */
function versionsOf(runs: RunResult[]): RunResult[][] {
  const versions: { fingerprints: Map<number, string>; runs: RunResult[] }[] = [];
  for (const together of byOrigin(runs)) {
    const seen = together.map(({ protocol, stream }): [number, string] => [protocol.seed, stream.fingerprint]);
    let version = versions.find(({ fingerprints }) =>
      seen.every(([seed, fingerprint]) => (fingerprints.get(seed) ?? fingerprint) === fingerprint),
    );
    if (!version) {
      version = { fingerprints: new Map(), runs: [] };
      versions.push(version);
    }
    for (const [seed, fingerprint] of seen) version.fingerprints.set(seed, fingerprint);
    version.runs = version.runs.concat(together);
  }
  return versions.map((version) => version.runs);
}

export function streamName({ stream }: RunResult): string {
  return stream.alias ?? stream.name;
}

/** Streams of one name are told apart by their source, and then by the options in which they differ. */
function describedName(run: RunResult, others: RunResult[]): string {
  const { alias, request } = run.stream;
  const namesakes = others.filter((other) => streamName(other) === streamName(run)).map(({ stream }) => stream.request);
  const name =
    alias === undefined && namesakes.some(({ source }) => source !== request.source) ? request.source : streamName(run);
  const rivals = namesakes.filter(({ source }) => alias !== undefined || source === request.source);
  const options = STREAM_OPTIONS.flatMap(({ key, name: flag }) => {
    const value = request[key];
    if (value === undefined || rivals.every((other) => String(other[key]) === String(value))) return [];
    return typeof value === 'boolean' ? `${value ? '' : 'no-'}${flag}` : `${flag} ${value}`;
  });
  return options.length > 0 ? `${name} (${options.join(', ')})` : name;
}

function isSameFile({ stream }: RunResult, { stream: other }: RunResult): boolean {
  const [first, second] = [stream, other].map(({ name, request, classes }) => JSON.stringify([name, request, classes]));
  return stream.kind !== 'stdin' && first === second;
}

export function streamsOf(runs: RunResult[]): StreamRuns[] {
  const groups = groupBy(runs, streamKey).flatMap(versionsOf);
  const latest = groups.map(newest);
  const described = latest.map((run) => describedName(run, latest));
  const outdated = latest.map(
    (run) => newest(latest.filter((other) => other === run || isSameFile(run, other))) !== run,
  );
  const names = described.map((name, at) => {
    const data = `data ${latest[at].stream.fingerprint.slice(0, 8)}`;
    if (outdated[at]) return `${name} (earlier ${data})`;
    return described.some((other, index) => other === name && index !== at && !outdated[index])
      ? `${name} (${data})`
      : name;
  });
  return groups.map((group, at) => ({
    name: names.indexOf(names[at]) === at ? names[at] : `${names[at]} (${at + 1})`,
    runs: group,
    isOutdated: outdated[at],
  }));
}
