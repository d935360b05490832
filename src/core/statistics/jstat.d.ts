/** The part of jStat that is used here; the package has no types. */
declare module 'jstat' {
  const jStat: {
    ibeta(x: number, a: number, b: number): number;
    studentt: { inv(probability: number, degrees: number): number };
    chisquare: { cdf(value: number, degrees: number): number; inv(probability: number, degrees: number): number };
    normal: { cdf(value: number, mean: number, deviation: number): number };
    tukey: { inv(probability: number, means: number, degrees: number): number };
  };
  export default jStat;
}
