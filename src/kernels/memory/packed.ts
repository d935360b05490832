/** The entries of a packed symmetric matrix: its lower triangle, row by row. Also where row `size` starts. */
export function packedLength(size: number): number {
  return (size * (size + 1)) / 2;
}

/** Where a packed symmetric matrix keeps a cell. */
export function packedCell(row: number, column: number): number {
  return packedLength(Math.max(row, column)) + Math.min(row, column);
}

export function packedDiagonal(diagonal: Float64Array): Float64Array {
  const symmetric = new Float64Array(packedLength(diagonal.length));
  for (let row = 0; row < diagonal.length; row++) symmetric[packedLength(row) + row] = diagonal[row];
  return symmetric;
}
