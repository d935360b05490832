// Adds a block of rows to the normal equations of several solvers, each of which weighs the rows in its own way.
import { storeTransposed } from './projection';
import { Rows } from './rows';
import { followRows, solverAt } from './solver';
import { addTo, addWidened, packedRow } from './vectors';

/** The information's products are summed in float32 over this many rows, and then added in float64. */
const CHUNK: usize = 128;
/** Two strips of four weighted inputs, side by side, for each row of a chunk. */
const STRIPS = memory.data(128 * 32, 64);
/** Four rows of eight sums, and room to turn half of them. */
const TILE = memory.data(128, 64);
const TURNED = memory.data(64, 64);

/**
 * Sets `TILE` to the sum over `count` rows of four scalars times eight values. Its sums stay in registers, so the loop
 * is bound by arithmetic.
 */
function tile(scalars: usize, scalarStep: usize, vectors: usize, vectorStep: usize, count: usize): void {
  let low0 = f32x4.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  let scalar = scalars;
  for (let vector = vectors, end = vectors + count * vectorStep; vector < end; vector += vectorStep) {
    const low = v128.load(vector);
    const high = v128.load(vector, 16);
    let value = v128.load32_splat(scalar);
    low0 = f32x4.add(low0, f32x4.mul(value, low));
    high0 = f32x4.add(high0, f32x4.mul(value, high));
    value = v128.load32_splat(scalar, 4);
    low1 = f32x4.add(low1, f32x4.mul(value, low));
    high1 = f32x4.add(high1, f32x4.mul(value, high));
    value = v128.load32_splat(scalar, 8);
    low2 = f32x4.add(low2, f32x4.mul(value, low));
    high2 = f32x4.add(high2, f32x4.mul(value, high));
    value = v128.load32_splat(scalar, 12);
    low3 = f32x4.add(low3, f32x4.mul(value, low));
    high3 = f32x4.add(high3, f32x4.mul(value, high));
    scalar += scalarStep;
  }
  v128.store(TILE, low0);
  v128.store(TILE, high0, 16);
  v128.store(TILE, low1, 32);
  v128.store(TILE, high1, 48);
  v128.store(TILE, low2, 64);
  v128.store(TILE, high2, 80);
  v128.store(TILE, low3, 96);
  v128.store(TILE, high3, 112);
}

/** Fills `STRIPS` with two strips of cells times their weights, and leaves the sums of both in `TILE`. */
function weighStrips(
  cellsA: usize,
  cellsB: usize,
  step: usize,
  weightsA: usize,
  weightsB: usize,
  weightStep: usize,
  count: usize,
): void {
  let sumA = f32x4.splat(0);
  let sumB = sumA;
  let cell: usize = 0;
  let weight: usize = 0;
  for (let to = STRIPS, end = STRIPS + count * 32; to < end; to += 32) {
    const a = f32x4.mul(v128.load(cellsA + cell), v128.load32_splat(weightsA + weight));
    const b = f32x4.mul(v128.load(cellsB + cell), v128.load32_splat(weightsB + weight));
    v128.store(to, a);
    v128.store(to, b, 16);
    sumA = f32x4.add(sumA, a);
    sumB = f32x4.add(sumB, b);
    cell += step;
    weight += weightStep;
  }
  v128.store(TILE, sumA);
  v128.store(TILE, sumB, 16);
}

function addTwo(target: usize, source: usize): void {
  v128.store(target, f64x2.add(v128.load(target), f64x2.promote_low_f32x4(v128.load64_zero(source))));
}

function addFour(target: usize, values: v128): void {
  const high = v128.shuffle<f64>(values, values, 1, 1);
  v128.store(target, f64x2.add(v128.load(target), f64x2.promote_low_f32x4(values)));
  v128.store(target, f64x2.add(v128.load(target, 16), f64x2.promote_low_f32x4(high)), 16);
}

/** Adds half of `TILE` to the matrix's block at (`row`, `column`), as far as that is in the triangle of `size` rows. */
function addBlock(matrix: usize, size: usize, row: usize, column: usize, half: usize): void {
  const sums = TILE + half;
  inline.always(
    storeTransposed(TURNED, v128.load(sums), v128.load(sums, 32), v128.load(sums, 64), v128.load(sums, 96)),
  );
  let target = packedRow(matrix, row) + column * 8;
  for (let at: usize = 0, end = min(4, size - row); at < end; at++) {
    if (column < row) {
      inline.always(addTwo(target, TURNED + at * 16));
      inline.always(addTwo(target + 16, TURNED + at * 16 + 8));
    } else inline.always(addWidened(target, TURNED + at * 16, at + 1));
    target += (row + at + 1) * 8;
  }
}

/**
 * Lists a chunk's rows by the one-hot inputs that they have, in row order within an input. `starts` is scratch, with an
 * int32 per input. `list` gets, for each input that occurs: the input, a count, and that many row numbers. Returns its end.
 */
function listByCategory(rows: Rows, from: usize, count: usize, starts: usize, list: usize): usize {
  const nominal = rows.nominal;
  const hot = rows.hot + from * nominal * 4;
  // Entry 0 takes the missing categories.
  for (let at: usize = 0; at <= rows.inputs; at += 4) v128.store(starts + at * 4, i32x4.splat(0));
  for (let at = hot, end = hot + count * nominal * 4; at < end; at += 4) {
    const cell = starts + 4 + load<i32>(at) * 4;
    store<u32>(cell, load<u32>(cell) + 1);
  }
  let end = list;
  for (let input = rows.numeric + 1; input < rows.inputs; input++) {
    const found = load<usize>(starts + input * 4, 4);
    if (found === 0) continue;
    store<usize>(end, input);
    store<usize>(end, found, 4);
    store<usize>(starts + input * 4, end + 8, 4);
    end += 8 + found * 4;
  }
  store<usize>(starts, end);
  for (let row: usize = 0; row < count; row++) {
    for (let at = row * nominal; at < (row + 1) * nominal; at++) {
      const cell = starts + 4 + load<i32>(hot + at * 4) * 4;
      const to = load<usize>(cell);
      store<usize>(to, row);
      store<usize>(cell, to + 4);
    }
  }
  return end;
}

/**
 * Adds each row of `STRIPS` to the matrices' rows of its one-hot inputs, from columns `columnA` and `columnB`. A strip may
 * end in zeros, which change nothing. `paired` is false if the second strip is only a filler.
 */
function addStripsByCategory(
  list: usize,
  listEnd: usize,
  matrixA: usize,
  matrixB: usize,
  columnA: usize,
  columnB: usize,
  paired: bool,
): void {
  for (let at = list; at < listEnd; ) {
    const input = load<usize>(at);
    const end = at + 8 + load<usize>(at, 4) * 4;
    const a = packedRow(matrixA, input) + columnA * 8;
    const b = packedRow(matrixB, input) + columnB * 8;
    let sumA = f32x4.splat(0);
    let sumB = sumA;
    for (at += 8; at < end; at += 4) {
      const cells = STRIPS + load<usize>(at) * 32;
      sumA = f32x4.add(sumA, v128.load(cells));
      sumB = f32x4.add(sumB, v128.load(cells, 16));
    }
    inline.always(addFour(a, sumA));
    if (paired) inline.always(addFour(b, sumB));
  }
}

/** The products of one-hot inputs with each other and, if no strip holds it, with the constant 1. */
function addCategoryPairs(
  rows: Rows,
  from: usize,
  count: usize,
  weights: usize,
  weightStep: usize,
  matrix: usize,
): void {
  const bytes = rows.nominal * 4;
  const constant = rows.numeric * 8;
  for (let row: usize = 0; row < count; row++) {
    const weight = f64(load<f32>(weights + row * weightStep));
    const first = rows.hot + (from + row) * bytes;
    for (let at = first; at < first + bytes; at += 4) {
      const input = load<i32>(at);
      if (input < 0) continue;
      const own = packedRow(matrix, input);
      if ((constant & 31) === 0) addTo(own + constant, weight);
      addTo(own + input * 8, weight);
      for (let earlier = first; earlier < at; earlier += 4) {
        const other = load<i32>(earlier);
        if (other >= 0) addTo(own + other * 8, weight);
      }
    }
  }
}

/**
 * Adds X' diag(w) X for up to `CHUNK` rows. Each solver's inputs are cut into strips of four, and the strips of all
 * solvers are taken two at a time, longest first, so that few products above the diagonal are computed. If the numeric
 * inputs fill their strips, the constant 1 gets none: its products are the sums of the strips.
 */
function addInformation(
  rows: Rows,
  from: usize,
  count: usize,
  weights: usize,
  solvers: usize,
  solverCount: usize,
  scratch: usize,
): void {
  const step = rows.stride * 4;
  const weightStep = solverCount * 4;
  const cells = rows.dense + from * step;
  const numeric = rows.numeric;
  const constantApart = (numeric & 3) === 0;
  const list = scratch + (rows.inputs + 4) * 4;
  const listEnd = rows.nominal > 0 ? listByCategory(rows, from, count, scratch, list) : list;
  for (let left = ((numeric + 3) >> 2) * solverCount; left > 0; left -= min(left, 2)) {
    const paired = left > 1;
    const second = paired ? left - 2 : 0;
    const rowA = ((left - 1) / solverCount) * 4;
    const rowB = (second / solverCount) * 4;
    const solverA = (left - 1) % solverCount;
    const solverB = second % solverCount;
    const matrixA = solverAt(solvers, solverA).information;
    const matrixB = solverAt(solvers, solverB).information;
    weighStrips(
      cells + rowA * 4,
      cells + rowB * 4,
      step,
      weights + solverA * 4,
      weights + solverB * 4,
      weightStep,
      count,
    );
    if (constantApart) {
      addWidened(packedRow(matrixA, numeric) + rowA * 8, TILE, 4);
      if (paired) addWidened(packedRow(matrixB, numeric) + rowB * 8, TILE + 16, 4);
    }
    for (let column: usize = 0; column <= rowA; column += 4) {
      inline.always(tile(cells + column * 4, step, STRIPS, 32, count));
      addBlock(matrixA, numeric + 1, rowA, column, 0);
      if (paired && column <= rowB) addBlock(matrixB, numeric + 1, rowB, column, 16);
    }
    addStripsByCategory(list, listEnd, matrixA, matrixB, rowA, rowB, paired);
  }
  for (let at: usize = 0; at < solverCount; at++) {
    const matrix = solverAt(solvers, at).information;
    const own = weights + at * 4;
    if (constantApart) {
      let total: f32 = 0;
      for (let row: usize = 0; row < count; row++) total += load<f32>(own + row * weightStep);
      addTo(packedRow(matrix, numeric) + numeric * 8, total);
    }
    if (rows.nominal > 0) addCategoryPairs(rows, from, count, own, weightStep, matrix);
  }
}

function gradientOf(solvers: usize, solverCount: usize, column: usize): usize {
  const solver = solverAt(solvers, column % solverCount);
  return solver.gradient + (column / solverCount) * solver.inputs * 8;
}

/** Adds X' E to the gradients. `scratch` gets the sums of the one-hot inputs, for four columns of E at a time. */
function addGradients(
  rows: Rows,
  from: usize,
  count: usize,
  errors: usize,
  solvers: usize,
  solverCount: usize,
  scratch: usize,
): void {
  const step = rows.stride * 4;
  const used = rows.numeric + 1;
  const nominal = rows.nominal;
  const columns = solverCount * solverAt(solvers, 0).classes;
  for (let first: usize = 0; first < columns; first += 4) {
    const last = min(columns, first + 4);
    for (let input: usize = 0; input < used; input += 8) {
      tile(errors + first * 4, columns * 4, rows.dense + from * step + input * 4, step, count);
      for (let column = first; column < last; column++) {
        const gradient = gradientOf(solvers, solverCount, column);
        addWidened(gradient + input * 8, TILE + (column - first) * 32, min(8, used - input));
      }
    }
    if (nominal === 0) continue;
    for (let input = used; input < rows.inputs; input++) v128.store(scratch + input * 16, f32x4.splat(0));
    for (let row: usize = 0, hot = rows.hot + from * nominal * 4; row < count; row++) {
      const error = v128.load(errors + (row * columns + first) * 4);
      for (const end = hot + nominal * 4; hot < end; hot += 4) {
        const cell = scratch + max(0, load<i32>(hot)) * 16;
        v128.store(cell, f32x4.add(v128.load(cell), error));
      }
    }
    for (let column = first; column < last; column++) {
      const gradient = gradientOf(solvers, solverCount, column);
      const sums = scratch + (column - first) * 4;
      for (let input = used; input < rows.inputs; input++) addTo(gradient + input * 8, load<f32>(sums + input * 16));
    }
  }
}

/**
 * Adds `count` rows, from row `from`, to the information and the gradient of each solver in an int32 list. For each row,
 * `weights` has a float32 per solver, and `errors` one per class and solver: the weight times (target - output).
 * `scratch` has 16 bytes for each input, for each of 128 cells of a nominal feature, and for one more.
 */
export function addNormalEquations(
  rows: Rows,
  from: usize,
  count: usize,
  weights: usize,
  errors: usize,
  solvers: usize,
  solverCount: usize,
  scratch: usize,
): void {
  addGradients(rows, from, count, errors, solvers, solverCount, scratch);
  for (let done: usize = 0; done < count; done += CHUNK) {
    const own = weights + done * solverCount * 4;
    addInformation(rows, from + done, min(CHUNK, count - done), own, solvers, solverCount, scratch);
  }
  for (let at: usize = 0; at < solverCount; at++) {
    followRows(solverAt(solvers, at), rows, from, count, load<f32>(weights + at * 4));
  }
}

/** Turns rows of `classes` float32 outputs into (one-hot target - output), in place. `labels` are uint16. */
export function subtractFromTargets(outputs: usize, count: usize, classes: usize, labels: usize): void {
  for (let row: usize = 0, cell = outputs; row < count; row++) {
    const actual = usize(load<u16>(labels + row * 2));
    for (let label: usize = 0; label < classes; label++, cell += 4) {
      store<f32>(cell, f32(label === actual) - load<f32>(cell));
    }
  }
}
