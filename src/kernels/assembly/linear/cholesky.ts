// A Cholesky factor L that is packed row by row, with the reciprocals of its diagonal in place of that.
import { dot, packedRow } from './vectors';

export { dot, packedRow };

/** Solves L L' x = b in place, for `count` vectors that follow one another. */
export function solve(factor: usize, size: usize, vectors: usize, count: usize): void {
  for (let vector = vectors, end = vectors + count * size * 8; vector < end; vector += size * 8) {
    for (let row: usize = 0; row < size; row++) {
      const own = packedRow(factor, row);
      store<f64>(
        vector + row * 8,
        (load<f64>(vector + row * 8) - inline.always(dot(own, vector, row))) * load<f64>(own + row * 8),
      );
    }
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
