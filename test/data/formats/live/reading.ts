import { readLive } from '../../../../src/data/formats/live/read-live.js';

export async function* cut(text, step) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
}

const LISTS = [
  'features',
  'labels',
  'lines',
  'ids',
  'times',
  'ownTimes',
  'labelTimes',
  'deliveries',
  'skipped',
  'notices',
];

/** All the parts of a stream as one, with the schema and the state of the last. */
export async function joined({ parts, ...stream }) {
  const all = {
    ...stream,
    firstSchema: stream.schema,
    tokens: [],
    ...Object.fromEntries(LISTS.map((key) => [key, []])),
  };
  for await (const part of parts) {
    const deliveries = part.deliveries.map((delivery) => ({
      ...delivery,
      before: delivery.before + all.labels.length,
    }));
    for (const key of LISTS) for (const value of { ...part, deliveries }[key] ?? []) all[key].push(value);
    if (part.tokens) all.tokens.push(part.tokens);
    Object.assign(all, { schema: part.schema, state: part.state });
  }
  return all;
}

export async function live(text, { step = 65_536, warmup = 2, state = undefined, ...options } = {}) {
  return joined(await readLive(cut(text, step), { name: 'pipe', options, warmup, state }));
}

/** Goes on after a stream from `live`, through JSON as a saved file would. */
export function resumed(before, text, options = {}) {
  const { schema, state, target } = JSON.parse(JSON.stringify(before));
  return live(text, { ...options, state, known: { schema, target, labelsOptional: true } });
}
