// Evaluates a perceptron on rows in memory, with a tenth of the labels: node in-memory.mjs
import { evaluateLearner } from 'wescatter';

const features = Array.from({ length: 5000 }, (_, row) => [Math.sin(row), Math.cos(3 * row)]);
const labels = features.map(([a, b]) => (a + 0.5 * b > 0 ? 'yes' : 'no'));

const weights = [0, 0];
const margin = (values, row) => weights[0] * values[2 * row] + weights[1] * values[2 * row + 1];

const perceptron = {
  // A score for each row and class. The classes are in ascending order: no, yes.
  predict(batch) {
    const scores = new Float32Array(2 * batch.rows);
    for (let row = 0; row < batch.rows; row++) scores[2 * row + 1] = margin(batch.features(), row);
    return scores;
  },
  learn(batch, oracle) {
    const values = batch.features();
    const bought = oracle.draw();
    bought.rows.forEach((row, at) => {
      const sign = bought.labels[at] === 1 ? 1 : -1;
      if (sign * margin(values, row) > 0) return;
      weights[0] += sign * values[2 * row];
      weights[1] += sign * values[2 * row + 1];
    });
    return {};
  },
};

const { summary } = await evaluateLearner(perceptron, { features, labels }, { 'batch-size': 100, labels: '10%' });
console.log(`Accuracy ${summary.accuracy.toFixed(3)}, against a majority rate of ${summary.majority.toFixed(3)}`);
