import type { Schema } from '../../../core/schema.js';
import { readRows } from '../../table/building/read-rows.js';
import { timeNamesOf } from '../../table/building/time-order.js';
import type { PlacedBlock } from '../../table/cells/block.js';
import { faultAt } from '../../table/cells/fault.js';
import type { Columns } from '../../table/columns/columns.js';
import { layoutOf } from '../../table/columns/layout.js';
import type { BlockTaker } from '../../table/columns/row-source.js';
import type { Admit, ReadOptions } from '../../table/reading.js';
import { removeTable } from '../../table/writer.js';
import { Bytes } from '../bytes/bytes.js';
import { decoded } from '../text/open.js';
import type { TextStart } from '../text/parsing/syntax.js';
import { placed } from '../text/parsing/text-blocks.js';
import { Encoder } from './encoder.js';
import { LineInput } from './line-input.js';
import { LineParser } from './line-parser.js';
import type { LivePart, LiveStream } from './parts.js';
import { readStart } from './start.js';
import { TimeWatch } from './time-watch.js';

export interface LiveRequest {
  /** For messages, such as "standard input". */
  name: string;
  /** `limit` does not apply. */
  options: ReadOptions;
  /** How many rows decide the columns, offsets, categories and classes, unless `options.known` gives them. */
  warmup: number;
  admit?: Admit;
}

/** Makes a temporary table of the warm-up rows, so that they are judged exactly as a file of them would be. */
async function learnSchema(
  text: TextStart,
  input: LineInput,
  { name, options, warmup, admit }: LiveRequest,
  times: TimeWatch | undefined,
): Promise<{ schema: Schema; notices: string[] }> {
  async function* blocks(taker: BlockTaker, rows: number): AsyncGenerator<PlacedBlock, boolean> {
    let [found, firstBad]: [number, Error?] = [0];
    for await (const { block, line, labelLines, bad } of new LineParser(text, taker, rows).parseAll(input.pass())) {
      for (let row = 0; row < block.labels.length; row++) times?.learn(block, row);
      found += block.labels.length;
      firstBad ??= bad && faultAt(`${name}, line ${bad.line}`, bad.fault);
      const laterLabels = labelLines.map((labelLine) => labelLine.name);
      yield { ...placed(block, name, line), times: undefined, ids: undefined, laterLabels };
    }
    if (found === 0 && firstBad) throw firstBad;
    return true;
  }
  const { table, notices } = await readRows([{ ...text.source, blocks }], { ...options, limit: warmup }, { admit });
  removeTable(table);
  return { schema: table.schema, notices };
}

/** The columns with the features that the warm-up ended with. */
function withSchema(columns: Columns, { features }: Schema): Columns {
  const places = new Map(columns.features.map(({ column, feature }) => [feature.name, column]));
  return { ...columns, features: features.map((feature) => ({ column: places.get(feature.name) as number, feature })) };
}

async function openLive(input: LineInput, request: LiveRequest): Promise<LiveStream> {
  const { name, options, warmup } = request;
  const { known } = options;
  const { text, columns: chosen } = await readStart(name, input, options, known ? 1 : warmup);
  const timeNames = timeNamesOf(chosen);
  const times = timeNames && new TimeWatch(name, timeNames);
  const { schema, notices } = known
    ? { ...known, notices: text.source.notices }
    : await learnSchema(text, input, request, times);
  const columns = withSchema(chosen, schema);
  const layout = { ...layoutOf(columns, text.source, options), textIsMissing: chosen.undecided };
  const parser = new LineParser(text, { layout });
  const encoder = new Encoder(name, columns, schema.classes, times, new Set(notices));
  async function* parts(): AsyncGenerator<LivePart> {
    try {
      for await (const parsed of parser.parseAll(input.pass(true))) {
        const part = encoder.encode(parsed);
        if (part.labels.length + part.deliveries.length + part.skipped.length + part.notices.length > 0) yield part;
      }
    } finally {
      input.close();
    }
  }
  const has = Object.fromEntries(Object.keys(columns.extras).map((key) => [key, true]));
  const target = known?.target ?? columns.names[columns.target ?? -1];
  return { schema, target, header: text.source.header, has, notices, parts: parts() };
}

/**
 * Reads CSV or JSON Lines from a pipe that stays open, and keeps none of it beyond the warm-up. It resolves once the
 * warm-up rows have come or, for a saved model, the first row. The chunks may be cut anywhere.
 */
export async function readLive(chunks: AsyncIterable<Uint8Array>, request: LiveRequest): Promise<LiveStream> {
  async function* buffers(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
  const { known } = request.options;
  // Label lines can stand in for the label column.
  const labelsOptional = known?.labelsOptional ?? request.options.id !== undefined;
  const options = { ...request.options, limit: undefined, known: known && { ...known, labelsOptional } };
  const input = new LineInput(decoded(new Bytes(request.name, buffers(), { done: 0 }), options));
  return openLive(input, { ...request, options, warmup: Math.max(1, request.warmup) }).catch((error) => {
    input.close();
    throw error;
  });
}
