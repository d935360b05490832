import { BY_CATEGORY, CHILDREN, COLUMN, FALLBACK, IS_CATEGORY, TEST, THRESHOLD } from '../../trees/fields';
import { isMissing } from './functions';
import { nodeBytes, rowAddress, rowBytes } from './shape';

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

/** With fewer rows at a node, dividing them costs more than following each. */
const FEWEST_TO_DIVIDE: usize = 6;

/**
 * Moves the rows that take a two-way split's first branch to the front of a list, and returns where the others begin.
 * It has no branch that depends on a row, which the processor would often guess wrong.
 */
function divideRows(node: usize, first: usize, end: usize): usize {
  const column = rowAddress(0) + load<usize>(node, COLUMN);
  const threshold = v128.load32_splat(node, THRESHOLD);
  const lowest = load<i32>(node, TEST) === IS_CATEGORY ? threshold : f32x4.splat(-Infinity);
  const missingGoesFirst = i32x4.splat(load<i32>(node, FALLBACK) - 1);
  const stride = rowBytes;
  let boundary = first;
  for (let at = first; at < end; at += 4) {
    const row = load<usize>(at);
    const value = v128.load32_zero(column + row * stride);
    const isWithin = v128.and(f32x4.le(value, threshold), f32x4.ge(value, lowest));
    const goesFirst = v128.or(isWithin, v128.and(f32x4.ne(value, value), missingGoesFirst));
    store<usize>(at, load<usize>(boundary));
    store<usize>(boundary, row);
    boundary += i32x4.extract_lane(goesFirst, 0) & 4;
  }
  return boundary;
}

/** It recurses into the smaller part only, so the stack stays shallow in the most lopsided tree. */
function routeList(node: usize, first: usize, end: usize, leaves: usize): void {
  while (end - first >= FEWEST_TO_DIVIDE * 4 && load<usize>(node, CHILDREN) && load<i32>(node, TEST) !== BY_CATEGORY) {
    const boundary = divideRows(node, first, end);
    node = load<usize>(node, CHILDREN);
    if (boundary - first < end - boundary) {
      routeList(node, first, boundary, leaves);
      node += nodeBytes;
      first = boundary;
    } else {
      routeList(node + nodeBytes, boundary, end, leaves);
      end = boundary;
    }
  }
  for (let at = first; at < end; at += 4)
    store<usize>(leaves + load<usize>(at) * 4, inline.always(leafFor(node, load<usize>(at))));
}

/** Writes the leaf of each row from `from` to `to`. `order` gets those rows' indices as int32, grouped by leaf. */
export function routeRows(root: usize, from: usize, to: usize, leaves: usize, order: usize): void {
  for (let row = from; row < to; row++) store<usize>(order + (row - from) * 4, row);
  routeList(root, order, order + (to - from) * 4, leaves);
}
