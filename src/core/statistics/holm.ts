/** Holm's step-down adjustment of one family of p-values. A null stands for a test that was not made, and is not counted. */
export function holm(pValues: readonly (number | null)[]): (number | null)[] {
  const ascending = pValues.flatMap((p, at) => (p === null ? [] : { p, at })).sort((a, b) => a.p - b.p);
  const adjusted = [...pValues];
  let floor = 0;
  ascending.forEach(({ p, at }, place) => {
    floor = Math.max(floor, Math.min(1, (ascending.length - place) * p));
    adjusted[at] = floor;
  });
  return adjusted;
}
