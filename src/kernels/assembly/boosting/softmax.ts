// Exported in a list, because the compiler warns about `export function` with a vector in its signature.
export { exponential, sumLanes };

/** To about six digits. The argument is held within 30 of 0, which keeps squared probabilities clear of denormals. */
function exponential(value: v128): v128 {
  const held = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-30)), f32x4.splat(30));
  const power = f32x4.mul(held, f32x4.splat(f32(Math.LOG2E)));
  const whole = f32x4.nearest(power);
  const rest = f32x4.sub(power, whole);
  let series = f32x4.add(f32x4.mul(rest, f32x4.splat(0.00133336)), f32x4.splat(0.00967077));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(0.05550411));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(0.24022235));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(f32(Math.LN2)));
  series = f32x4.add(f32x4.mul(rest, series), f32x4.splat(1));
  // Adding 1.5 x 2^23 leaves a whole number in the low bits, from where it is shifted into the exponent.
  return i32x4.add(series, i32x4.shl(f32x4.add(whole, f32x4.splat(12582912)), 23));
}

/** The sum of the four lanes, in every lane. */
function sumLanes(vector: v128): v128 {
  const pairs = f32x4.add(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** The softmax of each row of scores. A row has `bytes` bytes, a multiple of 16. */
export function softmaxRows(scores: usize, rows: usize, bytes: usize, probabilities: usize): void {
  const one = f32x4.splat(1);
  for (let start: usize = 0; start < rows * bytes; start += bytes) {
    const end = start + bytes;
    let largest = v128.load(scores + start);
    for (let at = start + 16; at < end; at += 16) largest = f32x4.pmax(largest, v128.load(scores + at));
    largest = f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 2, 3, 0, 1));
    largest = f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 1, 0, 3, 2));
    for (let at = start; at < end; at += 16) v128.store(probabilities + at, f32x4.sub(v128.load(scores + at), largest));
  }
  exponentiate(probabilities, rows * bytes);
  for (let start = probabilities; start < probabilities + rows * bytes; start += bytes) {
    let total = v128.load(start);
    for (let at = start + 16; at < start + bytes; at += 16) total = f32x4.add(total, v128.load(at));
    const scale = f32x4.div(one, sumLanes(total));
    for (let at = start; at < start + bytes; at += 16) v128.store(at, f32x4.mul(v128.load(at), scale));
  }
}

function exponentiate(values: usize, bytes: usize): void {
  for (let at = values; at < values + bytes; at += 16) v128.store(at, exponential(v128.load(at)));
}
