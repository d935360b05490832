import { isMainThread } from 'node:worker_threads';
import { numberWords } from '../../../table/building/categories.js';
import { risesIn } from '../../../table/building/rising.js';
import type { Block, StoringPlan } from '../../../table/cells/block.js';
import { storedParts } from '../../../table/tokens.js';
import { claim, writeTo } from '../../../table/write.js';
import type { Storing } from './job.js';

/** Several times as long as parsing a piece takes. After that the rows go to the main thread, so no wait can become a hang. */
const LONGEST_WAIT_MS = 40;

/** Says that all pieces before this one are in the table, and that this one begins with a row. */
export function giveTurn(turn: Int32Array, piece: number): void {
  Atomics.store(turn, 0, piece);
  Atomics.notify(turn, 0);
}

/** The main thread hands out turns itself, so it cannot wait for one. */
function awaitTurn(turn: Int32Array, piece: number): boolean {
  const deadline = performance.now() + (isMainThread ? 0 : LONGEST_WAIT_MS);
  for (let current = Atomics.load(turn, 0); current !== piece; current = Atomics.load(turn, 0)) {
    const left = deadline - performance.now();
    if (left <= 0) return false;
    Atomics.wait(turn, 0, current, left);
  }
  return true;
}

/** The number of each word that is a category. Undefined if one is new, since only the main thread may number it. */
function categoryNumbers({ words }: Block, { categories }: StoringPlan): Float32Array | undefined {
  const numbers = Float32Array.from(words, ({ column, name }) =>
    name === null ? Number.NaN : (categories.get(column)?.names.indexOf(name) ?? Number.NaN),
  );
  return numbers.includes(-1) ? undefined : numbers;
}

/**
 * Writes the features and tokens of a whole piece straight to the table, and returns the block without them. Where they belong is
 * known only when the pieces before are counted, so pieces take turns. A turn lasts only for the checksum.
 * Undefined, with the block unchanged, if the main thread has to store it.
 */
export function storeFeatures(block: Block, width: number, { plan, turn, piece }: Storing): Block | undefined {
  const [{ features }, { tail }] = [block, plan];
  const numbers = categoryNumbers(block, plan);
  if (!numbers || !awaitTurn(turn, piece) || tail.values[0] + features.length >= plan.rowLimit * width)
    return undefined;
  const slots = [...plan.categories.values()].map(({ slot }) => slot);
  numberWords(features, width, slots, numbers);
  const { tokens } = block;
  const { tokenTails = [] } = plan;
  const arrays = [features, ...(tokens ? storedParts(tokens, tokenTails) : [])];
  const tails = [tail, ...tokenTails];
  const positions = arrays.map((array, at) => claim(tails[at], array));
  giveTurn(turn, piece + 1);
  for (const [at, array] of arrays.entries()) writeTo(tails[at].path, array, positions[at]);
  return {
    ...block,
    features: new Float32Array(0),
    tokens: tokens && { ends: tokens.ends, hashes: new Uint32Array(0), values: new Float32Array(0) },
    stored: { rises: risesIn(features, width, plan.watched) },
  };
}
