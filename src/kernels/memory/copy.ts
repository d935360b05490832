type Cells = Float64Array | Float32Array | Int16Array | Uint16Array | Uint32Array;

/** Up to this many values are quicker to handle one by one than to make a view or a built-in call for. */
export const FEW = 64;

/** Floats are the commonest, and a loop that meets only one type of array is several times as fast. */
function copyFloats(target: Float32Array, to: number, source: Float32Array, from: number, count: number): void {
  for (let at = 0; at < count; at++) target[to + at] = source[from + at];
}

/** Copies `count` values from `source[from]` to `target[to]`. */
export function copyCells<T extends Cells>(target: T, to: number, source: T, from: number, count: number): void {
  if (count > FEW) target.set(source.subarray(from, from + count), to);
  else if (target instanceof Float32Array) copyFloats(target, to, source as Float32Array, from, count);
  else for (let at = 0; at < count; at++) target[to + at] = source[from + at];
}
