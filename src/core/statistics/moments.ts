/** The running count, mean and sum of squared differences from the mean of a series. Plain data. */
export interface Moments {
  count: number;
  mean: number;
  squares: number;
}

export function newMoments(): Moments {
  return { count: 0, mean: 0, squares: 0 };
}

/** Welford's update, which stays accurate when the mean is far from zero. */
export function addToMoments(moments: Moments, value: number): void {
  const gap = value - moments.mean;
  moments.mean += gap / ++moments.count;
  moments.squares += gap * (value - moments.mean);
}

/** Adds the moments of another series, by the formula of Chan, Golub and LeVeque. */
export function mergeMoments(moments: Moments, other: Moments): void {
  if (other.count === 0) return;
  const gap = other.mean - moments.mean;
  const share = other.count / (moments.count + other.count);
  moments.squares += other.squares + gap * gap * moments.count * share;
  moments.mean += gap * share;
  moments.count += other.count;
}
