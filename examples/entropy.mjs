// A query. It buys the rows whose scores have the highest entropy.
//
//   wescatter run sea --learner arf --labels 5% --query ./entropy.mjs

export function create() {
  return {
    choose(batch, { scores, candidates }) {
      const classes = scores.length / batch.rows;
      const entropy = (row) =>
        scores.subarray(row * classes, (row + 1) * classes).reduce((sum, p) => sum - (p > 0 ? p * Math.log(p) : 0), 0);
      const entropies = Float64Array.from({ length: batch.rows }, (_, row) => entropy(row));
      return [...candidates].sort((a, b) => entropies[b] - entropies[a]);
    },
    snapshot: () => ({ version: 1, state: null, arrays: {} }),
  };
}
