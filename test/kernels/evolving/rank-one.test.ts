import { determinant, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { logDeterminant, Workspace } from '../../../src/kernels/evolving/rank-one.js';

const near = (values) => [...values].map((value) => expect.closeTo(value, 9));
const packed = (matrix) => Float64Array.from(matrix.to2DArray().flatMap((row, at) => row.slice(0, at + 1)));

// Rows go two at a time, so odd and even sizes take different paths.
describe.each([1, 2, 3, 4, 7, 12])('at size %i', (size) => {
  const random = new Random(size, 'matrices');
  const draw = (rows, columns) => Matrix.rand(rows, columns, { random: () => random.normal() });
  const [wide, vector, short] = [draw(3, size), draw(size, 1), draw(3, 1)];
  const root = draw(size, size);
  const symmetric = root.mmul(root.transpose()).add(Matrix.eye(size));

  /** The arrays in a fresh workspace, with an output that starts as rubbish. */
  function setUp() {
    const space = new Workspace(1000);
    const copy = (matrix) => space.copy(Float64Array.from(matrix.to1DArray()));
    const out = space.vector(size).fill(Number.NaN);
    return { space, copy, out, triangle: space.copy(packed(symmetric)), x: copy(vector) };
  }

  test('a matrix times a vector is that of ml-matrix', () => {
    const { space, copy, x } = setUp();
    const out = copy(short);
    space.product(copy(wide), x, out);
    expect([...out]).toEqual(near(wide.mmul(vector).to1DArray()));
  });

  test('an outer product is added to every entry', () => {
    const { space, copy, x } = setUp();
    const matrix = copy(wide);
    space.addOuterProduct(matrix, copy(short), x);
    expect([...matrix]).toEqual(near(short.mmul(vector.transpose()).add(wide).to1DArray()));
  });

  test('a packed matrix gives the product and the quadratic form of the full one', () => {
    const { space, out, triangle, x } = setUp();
    const product = symmetric.mmul(vector);
    expect(space.symmetricProduct(triangle, x, out)).toBeCloseTo(product.dot(vector), 9);
    expect([...out]).toEqual(near(product.to1DArray()));
    expect(space.quadraticForm(triangle, x)).toBeCloseTo(product.dot(vector), 9);
  });

  test('a rank-one update scales the matrix, adds to it and leaves its neighbour alone', () => {
    const { space, triangle, x } = setUp();
    space.rankOneUpdate(triangle, x, 0.7, -0.2);
    const expected = vector.mmul(vector.transpose()).mul(-0.2).add(Matrix.mul(symmetric, 0.7));
    expect([...triangle]).toEqual(near(packed(expected)));
    expect([...x]).toEqual(vector.to1DArray());
  });

  test('subtraction goes entry by entry', () => {
    const { space, copy, out, x } = setUp();
    space.subtract(x, copy(root.getColumnVector(0)), out);
    expect([...out]).toEqual(Matrix.sub(vector, root.getColumnVector(0)).to1DArray());
  });

  test('the log determinant is that of ml-matrix', () => {
    expect(logDeterminant(packed(symmetric), size)).toBeCloseTo(Math.log(determinant(symmetric)), 9);
  });
});

test('a workspace hands out no more than its capacity', () => {
  const space = new Workspace(10);
  space.vector(7);
  expect(() => space.vector(4)).toThrow('The workspace is full.');
});
