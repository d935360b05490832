// Matrices are float64 and packed: the lower triangle, row by row. A factor's diagonal holds reciprocals.
import { dot, packedRow } from '../linear/vectors';

/** The packed matrix of the dot products of `count` float64 vectors that follow one another. */
export function gramMatrix(vectors: usize, count: usize, length: usize, matrix: usize): void {
  for (let row: usize = 0; row < count; row++) {
    for (let column: usize = 0; column <= row; column++) {
      const product = dot(vectors + row * length * 8, vectors + column * length * 8, length);
      store<f64>(packedRow(matrix, row) + column * 8, product);
    }
  }
}

/** Solves L x = b in place, where x is known up to row `first`. */
function substituteForward(factor: usize, size: usize, vector: usize, first: usize = 0): void {
  for (let row = first; row < size; row++) {
    const own = packedRow(factor, row);
    const rest = load<f64>(vector + row * 8) - inline.always(dot(own, vector, row));
    store<f64>(vector + row * 8, rest * load<f64>(own + row * 8));
  }
}

function addProduct(total: v128, known: v128, address: usize): v128 {
  return f64x2.add(total, f64x2.mul(known, v128.load(address)));
}

/** Ends a dot product as `dot` does, and with it one row of a substitution. */
function finishRow(own: usize, row: usize, vector: usize, even: v128, odd: v128): void {
  const pair = f64x2.add(even, odd);
  let total = f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
  for (let at = (row & ~3) * 8; at < row * 8; at += 8) total += load<f64>(own + at) * load<f64>(vector + at);
  store<f64>(vector + row * 8, (load<f64>(vector + row * 8) - total) * load<f64>(own + row * 8));
}

/** `substituteForward` for three vectors, with the same bits. It reads the factor once, and no sum waits for another. */
function substituteThree(factor: usize, size: usize, a: usize, b: usize, c: usize): void {
  for (let row: usize = 0; row < size; row++) {
    const own = packedRow(factor, row);
    let evenA = f64x2.splat(0);
    let oddA = evenA;
    let evenB = evenA;
    let oddB = evenA;
    let evenC = evenA;
    let oddC = evenA;
    for (let at: usize = 0, end = (row & ~3) * 8; at < end; at += 32) {
      const even = v128.load(own + at);
      const odd = v128.load(own + at, 16);
      evenA = inline.always(addProduct(evenA, even, a + at));
      oddA = inline.always(addProduct(oddA, odd, a + at + 16));
      evenB = inline.always(addProduct(evenB, even, b + at));
      oddB = inline.always(addProduct(oddB, odd, b + at + 16));
      evenC = inline.always(addProduct(evenC, even, c + at));
      oddC = inline.always(addProduct(oddC, odd, c + at + 16));
    }
    inline.always(finishRow(own, row, a, evenA, oddA));
    inline.always(finishRow(own, row, b, evenB, oddB));
    inline.always(finishRow(own, row, c, evenC, oddC));
  }
}

/**
 * Cholesky's factorisation in place and row by row. The first `factored` rows already hold the factor, and the others
 * the matrix. So a factor can grow by a row, and gets the same bits as if it had been computed at once.
 */
export function extendFactor(factor: usize, factored: usize, size: usize): void {
  for (let first = factored; first < size; first += 3) {
    const isWhole = first + 3 <= size;
    if (isWhole)
      substituteThree(
        factor,
        first,
        packedRow(factor, first),
        packedRow(factor, first + 1),
        packedRow(factor, first + 2),
      );
    for (let row = first; row < min(size, first + 3); row++) {
      const own = packedRow(factor, row);
      substituteForward(factor, row, own, isWhole ? first : 0);
      store<f64>(own + row * 8, 1 / sqrt(max(1e-9, load<f64>(own + row * 8) - dot(own, own, row))));
    }
  }
}

/** Writes the inverse of a factor as float32, column by column, `pitch` floats apart. `scratch` holds one column. */
export function invertFactor(factor: usize, size: usize, pitch: usize, inverse: usize, scratch: usize): void {
  memory.fill(inverse, 0, size * pitch * 4);
  for (let column: usize = 0; column < size; column++) {
    memory.fill(scratch, 0, size * 8);
    store<f64>(scratch + column * 8, 1);
    substituteForward(factor, size, scratch);
    for (let row = column; row < size; row++) {
      const entry = load<f64>(scratch + row * 8);
      // Tiny entries would become denormal numbers, which are slow.
      store<f32>(inverse + (column * pitch + row) * 4, abs(entry) < 1e-12 ? 0 : f32(entry));
    }
  }
}

/** Solves L L' x = b in place, for `count` vectors that follow one another. */
export function solve(factor: usize, size: usize, vectors: usize, count: usize): void {
  for (let vector = vectors, end = vectors + count * size * 8; vector < end; vector += size * 8) {
    substituteForward(factor, size, vector);
    for (let next = size; next > 0; next--) {
      const row = next - 1;
      const own = packedRow(factor, row);
      const value = load<f64>(vector + row * 8) * load<f64>(own + row * 8);
      const values = f64x2.splat(value);
      // An odd row's last pair runs into its own place, which is written afterwards.
      for (let at: usize = 0; at < row * 8; at += 16) {
        v128.store(vector + at, f64x2.sub(v128.load(vector + at), f64x2.mul(v128.load(own + at), values)));
      }
      store<f64>(vector + row * 8, value);
    }
  }
}
