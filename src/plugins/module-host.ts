/** The program that runs a user's module, so that its crashes, endless loops and prints cannot harm the run. */
import { readSync, writeSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import type { Batch, CreateLearner, Diagnostics, LabelOracle, Learner, Revealed } from '../core/learner.js';
import type { Offer, OwnAlarm } from '../core/own-parts.js';
import type { Schema } from '../core/schema.js';
import type { OptionValues } from '../core/settings/options.js';
import { Failure } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { Tokens } from '../core/tokens.js';
import { watchModules } from './loaded-modules.js';
import { encodeMessage, type Message, MessageDecoder } from './messages.js';
import type { Role } from './program.js';

const decoder = new MessageDecoder();
const chunk = Buffer.alloc(2 ** 18);
const loadedModules = watchModules();

/** Blocks, because the oracle answers at once. Undefined at the end of the input. */
function receive<T>(): T | undefined {
  for (let count = readSync(0, chunk); count > 0; count = readSync(0, chunk)) {
    const [message] = decoder.push(chunk.subarray(0, count));
    if (message) return message as T;
  }
  return undefined;
}

function send(message: Message): void {
  const bytes = Buffer.concat(encodeMessage(message));
  for (let done = 0; done < bytes.length; ) done += writeSync(1, bytes, done);
}

/** `drawn` holds the labels that came with the batch, for a learner that always draws all of them. */
function remoteOracle(allowance: number, drawn?: Revealed): LabelOracle {
  let remaining = allowance;
  let unclaimed = drawn;
  const request = (message: Message): Revealed => {
    send(message);
    const answer = receive<{ type: string; message: string; remaining: number; arrays: Revealed }>();
    if (answer?.type !== 'granted') throw new Error(answer?.message ?? 'The run has ended.');
    remaining = answer.remaining;
    return answer.arrays;
  };
  return {
    get remaining() {
      return remaining;
    },
    available: () => request({ type: 'available' }).rows,
    draw(count) {
      const ready = count === undefined ? unclaimed : undefined;
      if (ready) unclaimed = undefined;
      if (!ready && (count ?? remaining) !== 0) return request({ type: 'draw', count });
      return ready ?? { rows: new Uint32Array(0), labels: new Uint16Array(0) };
    },
    ask: (rows) => request({ type: 'ask', arrays: { rows: Uint32Array.from(rows) } }),
  };
}

type Start = Schema &
  Pick<Snapshot, 'arrays'> & {
    type: string;
    role: Role;
    options: OptionValues;
    seed: number;
    snapshot: Snapshot | null;
  };
type Exports = {
  create: CreateLearner;
  variants?: unknown;
  declaredOptions?: unknown;
  tuningGrid?: unknown;
  drawsAll?: unknown;
  takesTokens?: unknown;
};

type Alarm = number | OwnAlarm | null | undefined;

interface Detector {
  reset?(): unknown;
  update?(errors: Uint8Array): Alarm | Promise<Alarm>;
  observe?(batch: Batch): Alarm | Promise<Alarm>;
}

interface Query {
  choose(batch: Batch, offer: Offer): ArrayLike<number> | Promise<ArrayLike<number>>;
  learn?(batch: Batch, bought: Revealed): unknown;
}

/** What `create` returns has the methods of one of these. */
type Part = Learner & Detector & Query;

/** A message of wescatter's. Each type has some of these fields. */
interface Order {
  type: string;
  classes: string[];
  categories: string[][];
  batch: number;
  rows: number;
  offset?: number;
  remaining: number;
  allowance: number;
  arrays: Partial<Revealed & Tokens> & Omit<Offer, 'allowance'> & { features?: Float32Array; errors: Uint8Array };
}

/** Its named exports, its default object, or a default function as `create`. */
async function load(path: string): Promise<Exports> {
  const named = await import(pathToFileURL(path).href);
  const forms = [named, named.default, { ...named, create: named.default }];
  const found = forms.find((form) => typeof form?.create === 'function');
  if (found) return found;
  throw new Failure('It must export create(schema, options, seed, snapshot).');
}

function report(type: string, { pseudoLabels, ...counts }: Diagnostics): Message {
  return { ...counts, type, arrays: pseudoLabels && { pseudoLabels: new Int16Array(pseudoLabels) } };
}

async function learnerAnswer(learner: Learner, { type, remaining, arrays }: Order, batch: Batch): Promise<Message> {
  if (type === 'finish') {
    await learner.finish?.();
    return { type: 'finished' };
  }
  if (type === 'observe') return report('observed', (await learner.observe?.(batch)) ?? {});
  if (type === 'predict') {
    const scores = await learner.predict(batch);
    if (typeof scores?.[0] !== 'number') throw new Failure('Its predict must return one flat array of scores.');
    return { type: 'scores', arrays: { scores: new Float32Array(scores) } };
  }
  const drawn = arrays.rows && arrays.labels && { rows: arrays.rows, labels: arrays.labels };
  return report('learned', (await learner.learn(batch, remoteOracle(remaining, drawn))) ?? {});
}

/** -1 is no alarm, as `indexOf` and `findIndex` give it. */
async function detectorAnswer(detector: Detector, { type, arrays }: Order, batch: Batch): Promise<Message> {
  const given = await (type === 'update' ? detector.update?.(arrays.errors) : detector.observe?.(batch));
  const { at, columns } = typeof given === 'object' && given !== null ? given : { at: given, columns: undefined };
  return { type: 'verdict', at: at === -1 ? null : (at ?? null), columns };
}

async function queryAnswer(query: Query, { type, allowance, arrays }: Order, batch: Batch): Promise<Message> {
  const { scores, candidates, rows, labels } = arrays;
  if (type === 'learn') {
    await query.learn?.(batch, { rows, labels } as Revealed);
    return { type: 'learned' };
  }
  const chosen = await query.choose(batch, { scores, candidates, allowance });
  const areRows = typeof chosen?.length === 'number' && Array.from(chosen).every((row) => row === row >>> 0);
  if (areRows) return { type: 'chosen', arrays: { rows: Uint32Array.from(chosen) } };
  throw new Failure('Its choose must return a list of rows.');
}

const ANSWERS = { learner: learnerAnswer, detector: detectorAnswer, query: queryAnswer };

function grown(schema: Schema, added: Order): Schema {
  const features = schema.features.map((feature, at) =>
    feature.kind === 'nominal' ? { ...feature, categories: feature.categories.concat(added.categories[at]) } : feature,
  );
  return { ...schema, features, classes: schema.classes.concat(added.classes) };
}

/** On Linux a process inherits the peak of its parent, so there wescatter measures it from outside. */
function resources(): Message {
  const peakBytes = process.platform === 'linux' ? undefined : 1024 * process.resourceUsage().maxRSS;
  return { type: 'resources', ...loadedModules(), peakBytes };
}

/** `sent` holds the rows that came last. Each call gets its own copy of the features, which it may change. */
function batchOf(
  { batch: index, rows, offset }: Order,
  { features, ends, hashes, values }: Partial<Order['arrays']>,
): Batch {
  let copy: Float32Array | undefined;
  const tokens = ends && hashes && values && { tokens: () => ({ ends, hashes, values }) };
  return {
    index,
    rows,
    ...(offset && { offset }),
    features: () => (copy ??= (features as Float32Array).slice()),
    ...tokens,
  };
}

function readyMessage(part: Part, { role }: Start, { drawsAll, takesTokens }: Exports): Message {
  const has = (method: keyof Part): boolean => typeof part?.[method] === 'function';
  if (role === 'learner' && !(has('predict') && has('learn'))) {
    throw new Failure('Its create must return an object with predict and learn.');
  }
  const methods = ['snapshot', 'observe', 'finish', 'update', 'choose', 'learn'] as const;
  return {
    type: 'ready',
    ...Object.fromEntries(methods.map((method) => [method, has(method)])),
    grow: has('grow') || role !== 'learner',
    drawsAll: drawsAll === true,
    tokens: takesTokens === true,
    resources: true,
  };
}

async function answerOrders(exported: Exports, start: Start): Promise<void> {
  const { role, features, classes, categoryTokens, seed, snapshot, arrays } = start;
  if (exported.declaredOptions) send({ type: 'declare', options: exported.declaredOptions });
  const { options } = (exported.declaredOptions ? receive<Start>() : start) ?? process.exit(0);
  let schema: Schema = { features, classes, ...(exported.takesTokens === true && { categoryTokens }) };
  const create = async (saved?: Snapshot): Promise<Part> =>
    (await exported.create(structuredClone(schema), options, seed, saved)) as Part;
  let part = await create(snapshot ? { ...snapshot, arrays } : undefined);
  send(readyMessage(part, start, exported));
  let sent: Partial<Order['arrays']> = {};
  for (let order = receive<Order>(); order; order = receive<Order>()) {
    if (order.arrays.features) sent = order.arrays;
    if (order.type === 'snapshot') send({ ...(await part.snapshot?.()), type: 'snapshot' });
    else if (order.type === 'resources') send(resources());
    else if (order.type === 'grow') {
      schema = grown(schema, order);
      await part.grow?.(schema);
      send({ type: 'grown' });
    } else {
      const answer = await ANSWERS[role](part, order, batchOf(order, sent));
      if (answer.type === 'verdict' && answer.at !== null) {
        await (part.reset ? part.reset() : part.close?.());
        if (!part.reset) part = await create();
      }
      send(answer);
    }
  }
  await part.close?.();
}

async function serve(path: string): Promise<void> {
  const exported = await load(path);
  const start = receive<Start>();
  if (start?.type === 'start') return answerOrders(exported, start);
  const { variants, declaredOptions: options, tuningGrid: tuning, takesTokens } = exported;
  const tokens = takesTokens === true;
  if (start) send({ type: 'description', variants, options, tuning, tokens, packages: loadedModules().packages });
}

function exitWith(error: unknown): never {
  // Node shows the file and line of a syntax error only if nothing catches it.
  if (error instanceof SyntaxError) throw error;
  console.error(error instanceof Failure ? error.message : error);
  process.exit(1);
}

// The real standard streams carry the messages.
Object.defineProperties(process, { stdout: { value: process.stderr }, stdin: { value: Readable.from([]) } });
process.once('beforeExit', () => exitWith(new Failure('It waits for a promise that will never settle.')));
serve(process.argv[2]).then(() => process.exit(0), exitWith);
