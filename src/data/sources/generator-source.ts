import type { Schema } from '../../core/schema.js';
import type { StreamGenerator } from '../generators/generator.js';
import { type Cell, PLAIN_NUMBERS } from '../table/cells/cells.js';
import type { RowSource } from '../table/columns/row-source.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import type { RowBlock } from '../table/table.js';
import { writeTable } from '../table/writer.js';
import type { ReadContext, Source } from './source.js';

const TARGET = 'class';

function* firstRows(generator: StreamGenerator, seed: number, rows: number): Generator<RowBlock> {
  const width = generator.schema.features.length;
  let left = rows;
  for (const { features, labels } of generator.blocks(seed)) {
    yield { features: features.subarray(0, left * width), labels: labels.subarray(0, left) };
    left -= labels.length;
    if (left <= 0) return;
  }
}

function* cellsOf({ features, classes }: Schema, blocks: Iterable<RowBlock>): Generator<Cell[]> {
  for (const block of blocks) {
    for (let row = 0; row < block.labels.length; row++) {
      const cells = features.map((feature, at): Cell => {
        const value = block.features[row * features.length + at];
        return feature.kind === 'numeric' ? value + feature.offset : (feature.categories[value] ?? '');
      });
      yield [...cells, classes[block.labels[row]] ?? ''];
    }
  }
}

/** Reads the rows as if they came from a file, so that the flags that choose columns and labels apply to them too. */
async function readAsFile(generator: StreamGenerator, seed: number, options: ReadOptions): Promise<Reading> {
  const [{ readRows }, { cellBlocks }] = await Promise.all([
    import('../table/building/read-rows.js'),
    import('../table/cells/cell-blocks.js'),
  ]);
  const { name, schema } = generator;
  const source: RowSource = {
    name,
    names: [...schema.features.map((feature) => feature.name), TARGET],
    header: null,
    declarations: [
      ...schema.features.map((feature) => (feature.kind === 'numeric' ? feature.kind : feature.categories)),
      schema.classes,
    ],
    sample: [],
    numbers: PLAIN_NUMBERS,
    notices: [],
    async *blocks({ layout }, limit) {
      yield* cellBlocks(name, [cellsOf(schema, generator.blocks(seed))], layout, limit);
      return generator.rows > limit;
    },
  };
  return readRows([source], options);
}

export function generatorSource(
  generator: StreamGenerator,
  options: ReadOptions,
  { feedback, known }: ReadContext,
): Source {
  const { name, schema } = generator;
  const { limit = generator.rows, ...others } = options;
  const rows = Math.min(limit, generator.rows);
  async function read(seed: number): Promise<Reading> {
    if (known || Object.values(others).some((value) => value !== undefined))
      return readAsFile(generator, seed, { ...options, known });
    const table = await writeTable(
      { schema },
      firstRows(generator, seed, rows),
      feedback.progress(`Generating ${name}`, rows, 'rows'),
    );
    return { table, target: TARGET, header: null, limited: rows < generator.rows, notices: [] };
  }
  const { drifts, batchSize } = generator;
  return { name, kind: 'generator', address: name, batchSizes: { default: batchSize }, drifts, read };
}
