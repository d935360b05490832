import { whole } from '../../../core/support/wording.js';
import type { Layout, PlacedBlock } from './block.js';
import { BlockBuilder } from './block-builder.js';
import type { Cell } from './cells.js';
import { faultAt, RowFault } from './fault.js';

const BLOCK_ROWS = 16_384;

/** Blocks of up to `limit` rows from a source that gives its rows as cells, one group after another. */
export async function* cellBlocks(
  name: string,
  groups: AsyncIterable<Iterable<Cell[]>> | Iterable<Iterable<Cell[]>>,
  layout: Layout,
  limit: number,
): AsyncGenerator<PlacedBlock> {
  let builder = new BlockBuilder(layout, BLOCK_ROWS);
  let rows = 0;
  const finish = (): PlacedBlock => {
    const first = rows - builder.rows + 1;
    return { ...builder.finish(), placeOf: (row) => `${name}, row ${whole(first + row)}` };
  };
  try {
    for await (const group of groups) {
      for (const cells of group) {
        builder.add(cells);
        if (++rows === limit) return yield finish();
        if (!builder.full) continue;
        yield finish();
        builder = new BlockBuilder(layout, BLOCK_ROWS);
      }
    }
  } catch (error) {
    throw error instanceof RowFault ? faultAt(`${name}, row ${whole(rows + 1)}`, error) : error;
  }
  yield finish();
}
