const MULTIPLIER: u32 = 1664525;
const INCREMENT: u32 = 1013904223;

let state: u32 = 1;

export function seedRandom(seed: u32): void {
  state = seed | 1;
}

/** Uniform on [0, 1), from the high bits of a linear congruential generator. */
export function uniform(): f32 {
  state = state * MULTIPLIER + INCREMENT;
  return f32(i32(state >> 8)) * f32(1.0 / 16777216.0);
}

/** Writes the next `count` values of `uniform`, four at a time. */
export function fillUniform(target: usize, count: usize): void {
  let four = i32x4.splat(0);
  let multiplier: u32 = 1;
  let increment: u32 = 0;
  for (let lane = 0, next = state; lane < 4; lane++) {
    next = next * MULTIPLIER + INCREMENT;
    four = i32x4.replace_lane(v128.shuffle<u32>(four, four, 1, 2, 3, 0), 3, next);
    multiplier *= MULTIPLIER;
    increment = increment * MULTIPLIER + INCREMENT;
  }
  let at: usize = 0;
  for (; at + 4 <= count; at += 4) {
    v128.store(target + at * 4, f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(four, 8)), f32x4.splat(1.0 / 16777216.0)));
    state = i32x4.extract_lane(four, 3);
    four = i32x4.add(i32x4.mul(four, i32x4.splat(multiplier)), i32x4.splat(increment));
  }
  for (; at < count; at++) store<f32>(target + at * 4, uniform());
}
