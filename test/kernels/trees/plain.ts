// Plain float64 versions of the tree kernels. A row is { values, label, weight }.
import jStat from 'jstat';

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const weightOf = (rows) => total(rows.map(({ weight }) => weight));
const withValue = (rows, feature) => rows.filter(({ values }) => !Number.isNaN(values[feature]));
const byClass = (rows, classes) => Array.from({ length: classes }, (_, at) => rows.filter(({ label }) => label === at));

function normalOf(rows, feature) {
  const weight = weightOf(rows);
  const mean = total(rows.map((row) => row.weight * row.values[feature])) / weight;
  const squares = total(rows.map((row) => row.weight * (row.values[feature] - mean) ** 2));
  const values = rows.map((row) => row.values[feature]);
  return {
    weight,
    mean,
    deviation: Math.sqrt(squares / (weight - 1)),
    lowest: Math.min(...values),
    highest: Math.max(...values),
  };
}

export function posterior(rows, categories, features, classes, query) {
  const joint = byClass(rows, classes).map((own) => {
    let product = weightOf(own);
    for (const feature of features.filter((each) => !Number.isNaN(query[each]))) {
      const known = withValue(own, feature);
      if (known.length === 0) return 0;
      const { mean, deviation, highest } = normalOf(known, feature);
      const alike = known.filter(({ values }) => values[feature] === query[feature]);
      product *=
        categories[feature] > 0
          ? (weightOf(alike) + 1) / (weightOf(known) + highest + 1)
          : jStat.normal.pdf(query[feature], mean, deviation);
    }
    return product;
  });
  return joint.map((value) => value / total(joint));
}

function entropy(counts) {
  return -total(
    counts.filter((count) => count > 0).map((count) => (count / total(counts)) * Math.log2(count / total(counts))),
  );
}

function candidates(known, categories, feature, classes) {
  const groups = byClass(known, classes);
  const complement = (counts) => counts.map((count, label) => weightOf(groups[label]) - count);
  if (categories[feature] > 0) {
    const each = Array.from({ length: categories[feature] }, (_, category) =>
      groups.map((own) => weightOf(own.filter(({ values }) => values[feature] === category))),
    );
    return [each, ...each.map((counts) => [counts, complement(counts)])];
  }
  const { lowest, highest } = normalOf(known, feature);
  return Array.from({ length: 10 }, (_, point) => {
    const threshold = lowest + ((highest - lowest) * (point + 1)) / 11;
    const below = groups.map((own) => {
      const normal = normalOf(own, feature);
      if (threshold < normal.lowest) return 0;
      return (
        normal.weight * (threshold >= normal.highest ? 1 : jStat.normal.cdf(threshold, normal.mean, normal.deviation))
      );
    });
    return [below, complement(below)];
  });
}

/** A feature's best split: its gain, and each branch's class counts. */
export function bestSplit(rows, categories, feature, classes) {
  const before = entropy(byClass(rows, classes).map(weightOf));
  const splits = candidates(withValue(rows, feature), categories, feature, classes).map((branches) => {
    const sizes = branches.map(total);
    const isAllowed = sizes.filter((size) => size > 0.01 * total(sizes)).length >= 2;
    const after = total(branches.map((counts, at) => sizes[at] * entropy(counts))) / total(sizes);
    return { branches, gain: isAllowed ? before - after : Number.NEGATIVE_INFINITY };
  });
  return splits.reduce((best, split) => (split.gain > best.gain ? split : best));
}
