import type { Schema } from '../../../core/schema.js';
import { readRows } from '../../table/building/read-rows.js';
import { Vocabulary } from '../../table/building/vocabulary.js';
import type { Layout, PlacedBlock } from '../../table/cells/block.js';
import { nameIn } from '../../table/cells/cells.js';
import { faultAt } from '../../table/cells/fault.js';
import { classesOf, mergedName, negativeAmong, silentClass } from '../../table/classes.js';
import type { Columns } from '../../table/columns/columns.js';
import { layoutOf } from '../../table/columns/layout.js';
import type { BlockTaker } from '../../table/columns/row-source.js';
import type { ReadOptions } from '../../table/reading.js';
import { removeTable } from '../../table/writer.js';
import { Bytes } from '../bytes/bytes.js';
import { decoded } from '../text/open.js';
import type { TextStart } from '../text/parsing/syntax.js';
import { placed } from '../text/parsing/text-blocks.js';
import { Clock, type ClockState } from './clock.js';
import { Encoder } from './encoder.js';
import { LineInput, untilStopped } from './line-input.js';
import { LineParser } from './line-parser.js';
import type { LivePart, LiveReaderState, LiveStream, SettledColumns } from './parts.js';
import { learnOrder } from './row-times.js';
import { readStart } from './start.js';

export interface LiveRequest {
  /** For messages, such as "standard input". */
  name: string;
  /** `limit` does not apply. */
  options: ReadOptions;
  /** How many rows decide the columns, offsets and first categories and classes, unless `options.known` gives them. */
  warmup: number;
  /** Ends the input. A last line that is unfinished is dropped. */
  stop?: AbortSignal;
  /** Goes on after the part that had this state. `options.known` must have that part's schema. */
  state?: LiveReaderState;
  /** Gets each whole line, in UTF-8, that comes before the stream is open. */
  onEarlyLines?(lines: Buffer): void;
  /** What `onEarlyLines` got in a process that stopped before the stream was open. They are read first. */
  earlierLines?: Uint8Array;
}

/** What is known of a stream when its first part is due. */
interface Opening extends Pick<LiveStream, 'schema' | 'state' | 'classCounts' | 'warmupIsWhole' | 'notices'> {
  start?: TextStart['start'];
}

interface Warmup extends Omit<Opening, 'state'> {
  clock: ClockState;
  /** The layout that it ended with. */
  units?: Layout['units'];
}

/** Makes a temporary table of the warm-up rows, so that they are judged exactly as a file of them would be. */
async function readWarmup(text: TextStart, columns: Columns, input: LineInput, request: LiveRequest): Promise<Warmup> {
  const { name, options, warmup } = request;
  const { source, syntax, start } = text;
  const clock = new Clock().state;
  const labels: string[] = [];
  let units: Warmup['units'];
  async function* blocks(taker: BlockTaker, limit: number): AsyncGenerator<PlacedBlock, boolean> {
    const sampled = new Set(source.sample.map((cells) => nameIn(cells[columns.target ?? -1] ?? '', source.numbers)));
    const isClass = (label: string): boolean => label !== '' && sampled.has(label);
    const parser = new LineParser({ name, dialect: { syntax }, start, isClass }, taker, limit);
    let rows = 0;
    let firstBad: Error | undefined;
    for await (const parsed of parser.parseAll(input.pass())) {
      const { block, line, labelLines, bad } = parsed;
      for (const [row, word] of block.labels.entries()) {
        learnOrder(clock, block, row);
        labels.push(block.words[word]?.name ?? '');
      }
      for (const labelLine of labelLines) labels.push(labelLine.name);
      rows += block.labels.length;
      firstBad ??= bad && faultAt(`${name}, line ${bad.line}`, bad.fault);
      yield { ...placed(parsed, name, line), times: undefined, notices: [] };
    }
    if (rows === 0 && firstBad) throw firstBad;
    units = taker.layout.units;
    return true;
  }
  const { table, notices } = await readRows([{ ...source, blocks }], { ...options, limit: warmup });
  removeTable(table);
  const { schema, rows } = table;
  return { schema, notices, clock, units, classCounts: countsOf(labels, schema), warmupIsWhole: rows === warmup };
}

/** An empty name stands for no label. */
function countsOf(labels: string[], { classes }: Schema): number[] {
  const vocabulary = new Vocabulary(classes);
  const negative = negativeAmong(classes);
  const counts = classes.map(() => 0);
  for (const name of labels) {
    const label = name === '' ? undefined : vocabulary.find(mergedName(name, negative));
    if (label !== undefined) counts[label]++;
  }
  return counts;
}

/** A saved model needs no warm-up, but the flags may declare more classes. */
function withoutWarmup({ source }: TextStart, schema: Schema, options: ReadOptions): Warmup {
  const { classes } = classesOf(source.name, [], options);
  return {
    schema: classes.length > schema.classes.length ? { ...schema, classes } : schema,
    notices: source.notices,
    clock: new Clock().state,
    classCounts: classes.map(() => 0),
    warmupIsWhole: true,
  };
}

/** With --label-deadline, the class of the rows that get no label is a class from the start. */
function withSilentClass(warmup: Warmup, options: ReadOptions): Warmup & { silent?: number } {
  const { schema, classCounts } = warmup;
  const name = options.labelDeadline === undefined ? undefined : silentClass(schema.classes, options, classCounts);
  if (name === undefined) return warmup;
  if (schema.classes.includes(name)) return { ...warmup, silent: schema.classes.indexOf(name) };
  const classes = options.known ? [...schema.classes, name] : [...schema.classes, name].sort();
  const counts = classes.map((other) => classCounts[schema.classes.indexOf(other)] ?? 0);
  return { ...warmup, schema: { ...schema, classes }, classCounts: counts, silent: classes.indexOf(name) };
}

const flagsOf = ({ id, time, labelTime }: ReadOptions): SettledColumns['flags'] => ({ id, time, labelTime });

async function begin(input: LineInput, request: LiveRequest): Promise<Opening> {
  const { name, options } = request;
  const { known } = options;
  const { text, columns } = await readStart(name, input, options, known ? 1 : request.warmup);
  const { source, syntax, start } = text;
  const found = known ? withoutWarmup(text, known.schema, options) : await readWarmup(text, columns, input, request);
  const { schema, notices, clock, units, silent, classCounts, warmupIsWhole } = withSilentClass(found, options);
  const places = new Map(columns.features.map(({ column, feature }) => [feature.name, column]));
  const layout = layoutOf(columns, source, options);
  const settled: SettledColumns = {
    names: columns.names,
    header: source.header,
    target: columns.target,
    features: schema.features.map((feature) => places.get(feature.name) as number),
    texts: columns.texts,
    extras: columns.extras,
    flags: flagsOf(options),
    undecided: columns.undecided,
    numbers: source.numbers,
    units: [...(units ?? layout.units)],
    timePatterns: [...layout.timePatterns],
    silentClass: silent,
  };
  const state = { columns: settled, dialect: { syntax }, ...(known && { rowsWait: true }), clock, notices };
  return { schema, state, start, notices, classCounts, warmupIsWhole };
}

/** Undefined unless there is a state, and it was made with the same columns for ids and times. */
function resumption({ state, options }: LiveRequest): Opening | undefined {
  if (!state || !options.known) return undefined;
  if (JSON.stringify(flagsOf(state.columns.flags)) !== JSON.stringify(flagsOf(options))) return undefined;
  const { schema } = options.known;
  return { schema, state, notices: [], classCounts: schema.classes.map(() => 0), warmupIsWhole: true };
}

function layoutFor(name: string, settled: SettledColumns, schema: Schema, options: ReadOptions): Layout {
  const { names, header, target, texts, extras, undecided, numbers } = settled;
  const features = schema.features.map((feature, slot) => ({ column: settled.features[slot], feature }));
  const columns = { names, target, features, texts, extras, undecided, nominalTarget: true, merged: [], notices: [] };
  return {
    ...layoutOf(columns, { name, names, header, numbers, sample: [], notices: [] }, options),
    units: new Map(settled.units),
    timePatterns: new Map(settled.timePatterns),
    textIsMissing: undecided,
  };
}

function streamOf({ start, ...opening }: Opening, input: LineInput, { name, options }: LiveRequest): LiveStream {
  const { schema, state } = opening;
  const { columns, dialect } = state;
  const encoder = new Encoder(name, schema, state, options);
  const isClass = (label: string): boolean => encoder.schema.hasClass(label);
  const parser = new LineParser(
    { name, dialect, start, isClass, rowsWait: state.rowsWait },
    { layout: layoutFor(name, columns, schema, options) },
  );
  async function* parts(): AsyncGenerator<LivePart> {
    try {
      for await (const parsed of parser.parseAll(input.pass(true))) {
        const part = encoder.encode(parsed);
        if (part) yield part;
      }
    } finally {
      input.close();
    }
  }
  const extras = (['time', 'labelTime', 'id'] as const).filter((key) => columns.extras[key] !== undefined);
  return {
    ...opening,
    target: options.known?.target ?? columns.names[columns.target ?? -1],
    header: columns.header,
    has: { ...Object.fromEntries(extras.map((key) => [key, true])), ...(schema.tokenColumns && { tokens: true }) },
    silentClass: columns.silentClass,
    parts: parts(),
  };
}

/**
 * Reads CSV, JSON Lines or sparse rows from a pipe that stays open, and keeps none of it beyond the warm-up. The chunks may be cut
 * anywhere. It resolves once the warm-up rows have come, for a saved model at the first row, and with a `state` at once.
 * Undefined if it is stopped before that.
 */
export async function readLive(chunks: AsyncIterable<Uint8Array>, given: LiveRequest): Promise<LiveStream | undefined> {
  const { name, stop } = given;
  const { known, id, time } = given.options;
  // Label lines can stand in for the label column.
  const labelsOptional = known?.labelsOptional ?? id !== undefined;
  const options = { ...given.options, limit: undefined, isWarmup: true, known: known && { ...known, labelsOptional } };
  const request = { ...given, options, warmup: Math.max(1, given.warmup) };
  const text = decoded(new Bytes(name, untilStopped(chunks, stop), { done: 0 }), options, stop);
  const input = new LineInput(name, text, { ...given, knowsReplays: (id ?? time) !== undefined });
  const wasStopped = (): boolean => input.hasEnded && stop?.aborted === true;
  try {
    const opening = resumption(request) ?? (await begin(input, request));
    if (!wasStopped() || (opening.warmupIsWhole && !known)) return streamOf(opening, input, request);
  } catch (error) {
    input.close();
    if (!wasStopped()) throw error;
  }
  return undefined;
}
