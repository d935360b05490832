type Cells = Float64Array | Float32Array | Int16Array | Uint16Array | Uint32Array;

/** Up to this many values are quicker to handle one by one than to make a view or a built-in call for. */
export const FEW = 64;

/** Copies `count` values from `source[from]` to `target[to]`. */
export function copyCells<T extends Cells>(target: T, to: number, source: T, from: number, count: number): void {
  if (count > FEW) target.set(source.subarray(from, from + count), to);
  else for (let at = 0; at < count; at++) target[to + at] = source[from + at];
}
