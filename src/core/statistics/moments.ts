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
