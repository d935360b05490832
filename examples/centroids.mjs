// The nearest class mean, with old rows fading by `--set keep=0.9` each batch.
//
//   wescatter run sea --learner ./centroids.mjs

export const declaredOptions = { keep: { default: 0.9, min: 0, max: 1, help: 'The weight that old rows keep' } };
export const tuningGrid = { keep: [0.5, 0.9, 1] };
export const variants = { 'no-fading': { keep: 1 } };

/** @type {import('wescatter').CreateLearner} */
export function create({ features, classes }, { keep = 0.9 }, _seed, snapshot) {
  const width = features.length;
  const empty = () => new Float64Array(classes.length * width);
  let { sums, counts } = snapshot?.arrays ?? { sums: empty(), counts: empty() };

  function distance(row, label) {
    let squares = 0;
    for (let column = 0, at = label * width; column < width; column++, at++) {
      squares += (row[column] - sums[at] / counts[at]) ** 2 || 0; // NaN where either is unknown
    }
    return squares;
  }

  return {
    async predict(batch) {
      const scores = new Float32Array(batch.rows * classes.length);
      const seen = classes.map((_, label) => counts.subarray(label * width, (label + 1) * width).some(Boolean));
      for (let at = 0; at < batch.rows; at++) {
        const row = batch.features().subarray(at * width, (at + 1) * width);
        for (let label = 0; label < classes.length; label++) {
          if (seen[label]) scores[at * classes.length + label] = 1 / (1 + distance(row, label));
        }
      }
      return scores;
    },

    async learn(batch, oracle) {
      for (let at = 0; at < sums.length; at++) {
        sums[at] *= keep;
        counts[at] *= keep;
      }
      const { rows, labels } = oracle.draw();
      rows.forEach((row, at) => {
        for (let column = 0; column < width; column++) {
          const value = batch.features()[row * width + column];
          if (Number.isNaN(value)) continue;
          sums[labels[at] * width + column] += value;
          counts[labels[at] * width + column]++;
        }
      });
      return {};
    },

    grow(schema) {
      classes = schema.classes;
      [sums, counts] = [sums, counts].map((known) => empty().map((_, at) => known[at] ?? 0));
    },

    snapshot: async () => ({ version: 1, state: null, arrays: { sums, counts } }),
  };
}
