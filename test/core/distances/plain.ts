import { CholeskyDecomposition, inverse, Matrix, solve } from 'ml-matrix';

export const total = (values) => values.reduce((sum, value) => sum + value, 0);
const average = (values) => total(values) / values.length;
const centreOf = (rows) => rows[0].map((_, at) => average(rows.map((row) => row[at])));
export const distance = (a, b) => Math.hypot(...a.map((value, at) => value - b[at]));

function softmax(scores) {
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / total(powers));
}

function relevanceOf(column, labels, classes) {
  const sorted = column.toSorted((a, b) => a - b);
  const cuts = [1, 2, 3].map((quarter) => sorted[Math.floor((quarter * column.length) / 4)]);
  const shares = classes.map((own) => average(labels.map((label) => +(label === own))));
  const bins = [0, 1, 2, 3]
    .map((bin) => labels.filter((_, row) => cuts.filter((cut) => column[row] > cut).length === bin))
    .filter((bin) => bin.length > 0);
  const gaps = (bin) => classes.map((own) => total(bin.map((label) => (label === own) - shares[own])));
  const explained = total(bins.map((bin) => Math.hypot(...gaps(bin)) ** 2 / bin.length));
  return Math.max(0, explained / (1 - Math.hypot(...shares) ** 2) - (bins.length - 1)) + 2;
}

/** The metric of the documentation in float64, for numeric columns that all vary. Returns a map from a row to z. */
export function plainMetric(rows, labels, classes) {
  const [count, width] = [rows.length, rows[0].length];
  const columns = rows[0].map((_, at) => rows.map((row) => row[at]));
  const means = columns.map(average);
  const deviations = columns.map((column, at) => Math.sqrt(average(column.map((value) => (value - means[at]) ** 2))));
  const scale = (row) => row.map((value, at) => 2 * Math.asinh((value - means[at]) / (2 * deviations[at])) || 0);
  const scaled = rows.map(scale);
  const residuals = new Matrix(
    scaled.map((row, at) => {
      const centre = centreOf(scaled.filter((_, other) => labels[other] === labels[at]));
      return row.map((value, column) => value - centre[column]);
    }),
  );
  const scatter = residuals.transpose().mmul(residuals).add(Matrix.eye(width).mul(0.001));
  const shrinkage = width / (count - new Set(labels).size + 1 + width);
  const relevances = columns.map((column) => relevanceOf(column, labels, classes));
  const [mean, largest] = [average(relevances), Math.max(...relevances)];
  const usual = mean + Math.min(1, (2 * (largest - 2)) / count) * (largest - mean);
  const diagonal = Matrix.diag(relevances.map((relevance) => shrinkage + 0.1 * (usual / relevance) ** 3));
  const covariance = scatter.mul(((1 - shrinkage) * width) / scatter.trace()).add(diagonal);
  const whitening = inverse(new CholeskyDecomposition(covariance).lowerTriangularMatrix);
  return (row) => whitening.mmul(Matrix.columnVector(scale(row))).to1DArray();
}

/** The three members over embedded rows, of which the first `fitted` set the kernel. Returns a map from z. */
export function plainMembers(points, labels, classes, fitted) {
  const first = points.slice(0, fitted);
  const spread = average(first.flatMap((a) => first.map((b) => distance(a, b))));
  const kernel = (a, b) => (1 + (2 * distance(a, b)) / spread) * Math.exp((-2 * distance(a, b)) / spread);
  const sharpness = 2 + 2 * Math.log2(new Set(labels.slice(0, fitted)).size);
  const members = classes.map((own) => points.filter((_, row) => labels[row] === own));
  const shares = members.map((own) => own.length / points.length);
  const matrix = new Matrix(points.map((a) => points.map((b) => kernel(a, b)))).add(Matrix.eye(points.length).mul(0.1));
  const alpha = solve(matrix, new Matrix(labels.map((label) => classes.map((own) => (label === own) - shares[own]))));
  const squaresOf = (rows) => total(rows.map((row) => distance(row, centreOf(rows)) ** 2));
  const freedom = points[0].length * (points.length - new Set(labels).size + 1);
  const variance = (total(members.map(squaresOf)) + squaresOf(points) / points.length) / freedom;
  return (z) => {
    const fit = Matrix.rowVector(points.map((point) => kernel(z, point)))
      .mmul(alpha)
      .to1DArray();
    const squares = points.map((point) => distance(z, point) ** 2 + 1e-6);
    const votes = squares.map((square) => (Math.min(...squares) / square) ** 5);
    const meanScore = (own) => Math.log(own.length) - distance(z, centreOf(own)) ** 2 / (2 * variance);
    return [
      softmax(classes.map((own) => sharpness * (fit[own] + (shares[own] || -5)))),
      softmax(members.map((own) => (own.length > 0 ? meanScore(own) : -1e30))),
      classes.map(
        (own) => (0.9 * total(votes.filter((_, row) => labels[row] === own))) / total(votes) + 0.1 / classes.length,
      ),
    ];
  };
}
