export function lowestOfFour(values: usize): f32 {
  return min(min(load<f32>(values), load<f32>(values, 4)), min(load<f32>(values, 8), load<f32>(values, 12)));
}
