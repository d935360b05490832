// The product of encoded rows and a float32 matrix whose columns are hyperplanes.
//
// The matrix is kept in panels of 8 columns. A panel has a row of zeros, which a missing category selects, and then a
// row for each input.
//
// Results are kept in quads, so that later work needs no sums across a vector. The rows are cut into four runs of `steps`
// rows. A quad is one column's values at one step of each run: lane l of step s belongs to row l * steps + s.
import { Rows } from './rows';

function panelBytes(inputs: usize): usize {
  return (inputs + 1) * 32;
}

/** Makes one column of the matrix a copy of a float64 hyperplane. */
export function placePlane(matrix: usize, inputs: usize, column: usize, plane: usize): void {
  let to = matrix + (column >> 3) * panelBytes(inputs) + (column & 7) * 4;
  for (let from = plane, end = plane + inputs * 8; from < end; from += 8) {
    store<f32>(to, f32(load<f64>(from)), 32);
    to += 32;
  }
}

export function storeTransposed(out: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  v128.store(out, v128.shuffle<f64>(lowAB, lowCD, 0, 2));
  v128.store(out, v128.shuffle<f64>(lowAB, lowCD, 1, 3), 16);
  const highAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(out, v128.shuffle<f64>(highAB, highCD, 0, 2), 32);
  v128.store(out, v128.shuffle<f64>(highAB, highCD, 1, 3), 48);
}

/** Four rows times one panel, as eight quads. The sums stay in registers, and a one-hot feature costs one addition. */
function projectTile(rows: Rows, a: usize, b: usize, c: usize, d: usize, panel: usize, out: usize): void {
  const step = rows.stride * 4;
  let cellA = rows.dense + a * step;
  let cellB = rows.dense + b * step;
  let cellC = rows.dense + c * step;
  let cellD = rows.dense + d * step;
  let lowA = f32x4.splat(0);
  let highA = lowA;
  let lowB = lowA;
  let highB = lowA;
  let lowC = lowA;
  let highC = lowA;
  let lowD = lowA;
  let highD = lowA;
  let weights = panel;
  for (const end = panel + rows.numeric * 32; weights <= end; weights += 32) {
    const low = v128.load(weights, 32);
    const high = v128.load(weights, 48);
    let value = v128.load32_splat(cellA);
    lowA = f32x4.add(lowA, f32x4.mul(value, low));
    highA = f32x4.add(highA, f32x4.mul(value, high));
    value = v128.load32_splat(cellB);
    lowB = f32x4.add(lowB, f32x4.mul(value, low));
    highB = f32x4.add(highB, f32x4.mul(value, high));
    value = v128.load32_splat(cellC);
    lowC = f32x4.add(lowC, f32x4.mul(value, low));
    highC = f32x4.add(highC, f32x4.mul(value, high));
    value = v128.load32_splat(cellD);
    lowD = f32x4.add(lowD, f32x4.mul(value, low));
    highD = f32x4.add(highD, f32x4.mul(value, high));
    cellA += 4;
    cellB += 4;
    cellC += 4;
    cellD += 4;
  }
  const hotStep = rows.nominal * 4;
  for (let hot = rows.hot, end = hot + hotStep; hot < end; hot += 4) {
    weights = panel + 32 + load<i32>(hot + a * hotStep) * 32;
    lowA = f32x4.add(lowA, v128.load(weights));
    highA = f32x4.add(highA, v128.load(weights, 16));
    weights = panel + 32 + load<i32>(hot + b * hotStep) * 32;
    lowB = f32x4.add(lowB, v128.load(weights));
    highB = f32x4.add(highB, v128.load(weights, 16));
    weights = panel + 32 + load<i32>(hot + c * hotStep) * 32;
    lowC = f32x4.add(lowC, v128.load(weights));
    highC = f32x4.add(highC, v128.load(weights, 16));
    weights = panel + 32 + load<i32>(hot + d * hotStep) * 32;
    lowD = f32x4.add(lowD, v128.load(weights));
    highD = f32x4.add(highD, v128.load(weights, 16));
  }
  inline.always(storeTransposed(out, lowA, lowB, lowC, lowD));
  inline.always(storeTransposed(out + 64, highA, highB, highC, highD));
}

/** The bytes from one step to the next in the result of `project`. */
export function projectionStep(columns: usize): usize {
  return ((columns + 7) & ~7) * 16;
}

/** Writes X W in quads, for `count` rows X from row `from`. Lanes past the last row repeat it. */
export function project(
  rows: Rows,
  from: usize,
  count: usize,
  steps: usize,
  matrix: usize,
  columns: usize,
  out: usize,
): void {
  const last = from + count - 1;
  const bytes = panelBytes(rows.inputs);
  let to = out;
  for (let row = from; row < from + steps; row++) {
    const b = min(last, row + steps);
    const c = min(last, row + 2 * steps);
    const d = min(last, row + 3 * steps);
    for (let column: usize = 0, panel = matrix; column < columns; column += 8) {
      projectTile(rows, min(last, row), b, c, d, panel, to);
      panel += bytes;
      to += 128;
    }
  }
}

/** Turns the first `columns` quads of each step into 4 * `steps` ordinary rows. Both step sizes are in bytes. */
export function unpackQuads(
  quads: usize,
  quadStep: usize,
  columns: usize,
  steps: usize,
  out: usize,
  outStep: usize,
): void {
  const run = steps * outStep;
  for (let column: usize = 0; column < columns; column++) {
    let from = quads + column * 16;
    for (let to = out + column * 4, end = to + run; to < end; to += outStep) {
      store<u32>(to, load<u32>(from));
      store<u32>(to + run, load<u32>(from, 4));
      store<u32>(to + 2 * run, load<u32>(from, 8));
      store<u32>(to + 3 * run, load<u32>(from, 12));
      from += quadStep;
    }
  }
}
