import { BY_CATEGORY, CHILDREN, COLUMN, FALLBACK, TEST, THRESHOLD } from '../../trees/fields';
import { isMissing } from './functions';
import { nodeBytes, rowAddress } from './shape';

/** The child of a split that a row goes to. */
export function childFor(node: usize, row: usize): usize {
  const value = load<f32>(rowAddress(row) + load<usize>(node, COLUMN));
  const threshold = load<f32>(node, THRESHOLD);
  const test = load<i32>(node, TEST);
  let branch = usize(value > threshold);
  if (isMissing(value)) branch = load<usize>(node, FALLBACK);
  else if (test) branch = test === BY_CATEGORY ? usize(i32(value)) : usize(value !== threshold);
  return load<usize>(node, CHILDREN) + branch * nodeBytes;
}

export function leafFor(root: usize, row: usize): usize {
  let node = root;
  while (load<usize>(node, CHILDREN)) node = inline.always(childFor(node, row));
  return node;
}

/**
 * Writes the leaf of each row from `from` to `to`. All rows go down one level at a time, so that the processor can
 * overlap their steps and has no branch to guess. `waiting` is scratch for an int32 per row.
 */
export function routeRows(root: usize, from: usize, to: usize, leaves: usize, waiting: usize): void {
  for (let row = from; row < to; row++) {
    store<usize>(leaves + row * 4, root);
    store<usize>(waiting + (row - from) * 4, row);
  }
  let end = load<usize>(root, CHILDREN) ? waiting + (to - from) * 4 : waiting;
  while (end > waiting) {
    let kept = waiting;
    for (let at = waiting; at < end; at += 4) {
      const row = load<usize>(at);
      const child = inline.always(childFor(load<usize>(leaves + row * 4), row));
      store<usize>(leaves + row * 4, child);
      store<usize>(kept, row);
      kept += usize(load<usize>(child, CHILDREN) !== 0) * 4;
    }
    end = kept;
  }
}
