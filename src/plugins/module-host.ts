/** The program that runs a user's module, so that its crashes, endless loops and prints cannot harm the run. */
import { readSync, writeSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import type {
  Learner as BaseLearner,
  Batch,
  CreateLearner,
  Diagnostics,
  LabelOracle,
  Revealed,
} from '../core/learner.js';
import type { Schema } from '../core/schema.js';
import type { OptionValues } from '../core/settings/options.js';
import { Failure } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import { watchModules } from './loaded-modules.js';
import { encodeMessage, type Message, MessageDecoder } from './messages.js';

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

type Learner = BaseLearner & { finish?(): Promise<void> };
type Start = Schema &
  Pick<Snapshot, 'arrays'> & { type: string; options: OptionValues; seed: number; snapshot: Snapshot | null };
type Exports = {
  create: CreateLearner;
  variants?: unknown;
  declaredOptions?: unknown;
  tuningGrid?: unknown;
  drawsAll?: unknown;
};

/** Its named exports, its default object, or a default function as `create`. */
async function load(path: string): Promise<Exports> {
  const named = await import(pathToFileURL(path).href);
  const forms = [named, named.default, { ...named, create: named.default }];
  const found = forms.find((form) => typeof form?.create === 'function');
  if (found) return found;
  throw new Failure('It must export create(schema, options, seed, snapshot).');
}

async function createLearner(exported: Exports, start: Start): Promise<Learner> {
  const { features, classes, seed, snapshot, arrays } = start;
  if (exported.declaredOptions) send({ type: 'declare', options: exported.declaredOptions });
  const { options } = (exported.declaredOptions ? receive<Start>() : start) ?? process.exit(0);
  const learner = await exported.create(
    { features, classes },
    options,
    seed,
    snapshot ? { ...snapshot, arrays } : undefined,
  );
  if (typeof learner?.predict === 'function' && typeof learner.learn === 'function') return learner;
  throw new Failure('Its create must return an object with predict and learn.');
}

interface Order {
  type: string;
  classes: string[];
  categories: string[][];
  batch: number;
  rows: number;
  offset?: number;
  remaining: number;
  arrays: Partial<Revealed> & { features?: Float32Array };
}

function report(type: string, { pseudoLabels, ...counts }: Diagnostics): Message {
  return { ...counts, type, arrays: pseudoLabels && { pseudoLabels: new Int16Array(pseudoLabels) } };
}

function grown({ features, classes }: Schema, added: Order): Schema {
  return {
    features: features.map((feature, at) =>
      feature.kind === 'nominal'
        ? { ...feature, categories: feature.categories.concat(added.categories[at]) }
        : feature,
    ),
    classes: classes.concat(added.classes),
  };
}

/** On Linux a process inherits the peak of its parent, so there wescatter measures it from outside. */
function resources(): Message {
  const peakBytes = process.platform === 'linux' ? undefined : 1024 * process.resourceUsage().maxRSS;
  return { type: 'resources', ...loadedModules(), peakBytes };
}

async function answer(learner: Learner, order: Order, values: Float32Array): Promise<Message> {
  if (order.type === 'snapshot') return { ...(await learner.snapshot?.()), type: 'snapshot' };
  if (order.type === 'resources') return resources();
  if (order.type === 'finish') {
    await learner.finish?.();
    return { type: 'finished' };
  }
  let copy: Float32Array | undefined;
  const { batch: index, rows, offset, remaining, arrays } = order;
  const batch: Batch = { index, rows, ...(offset && { offset }), features: () => (copy ??= values.slice()) };
  if (order.type === 'observe') return report('observed', (await learner.observe?.(batch)) ?? {});
  if (order.type === 'predict') {
    const scores = await learner.predict(batch);
    if (typeof scores?.[0] !== 'number') throw new Failure('Its predict must return one flat array of scores.');
    return { type: 'scores', arrays: { scores: new Float32Array(scores) } };
  }
  const drawn = arrays.rows && arrays.labels && { rows: arrays.rows, labels: arrays.labels };
  return report('learned', (await learner.learn(batch, remoteOracle(remaining, drawn))) ?? {});
}

async function serve(path: string): Promise<void> {
  const exported = await load(path);
  const start = receive<Start>();
  if (!start) return;
  const { variants, declaredOptions: options, tuningGrid: tuning, drawsAll } = exported;
  if (start.type === 'describe') {
    return send({ type: 'description', variants, options, tuning, packages: loadedModules().packages });
  }
  let schema: Schema = structuredClone({ features: start.features, classes: start.classes });
  const learner = await createLearner(exported, start);
  send({
    type: 'ready',
    snapshot: learner.snapshot !== undefined,
    observe: typeof learner.observe === 'function',
    grow: typeof learner.grow === 'function',
    finish: typeof learner.finish === 'function',
    drawsAll: drawsAll === true,
    resources: true,
  });
  let values: Float32Array = new Float32Array(0);
  for (let order = receive<Order>(); order; order = receive<Order>()) {
    values = order.arrays.features ?? values;
    if (order.type === 'grow') {
      schema = grown(schema, order);
      await learner.grow?.(schema);
      send({ type: 'grown' });
    } else send(await answer(learner, order, values));
  }
  await learner.close?.();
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
