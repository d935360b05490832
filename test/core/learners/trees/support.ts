import { builtInLearner } from '../../../../src/core/learners/registry.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { indices } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';

/** Uniform features, with the class that `labelOf(values, row)` gives. The fraction `noise` of the labels is random. */
export function streamOf(rows, width, labelOf, noise = 0) {
  const random = new Random(1, 'test');
  const features = Float32Array.from({ length: rows * width }, () => random.uniform());
  const labels = Int16Array.from({ length: rows }, (_, row) =>
    random.uniform() < noise ? random.below(2) : +labelOf(features.subarray(row * width, (row + 1) * width), row),
  );
  return { schema: numericSchema(width, ['no', 'yes']), features, labels };
}

/** The first feature decides the class until row `change`, and from there the second does. */
export const switchingStream = (rows, change) => streamOf(rows, 4, (x, row) => x[+(row >= change)] > 0.5, 0.1);

export function create({ schema }, name, options = {}, { snapshot, workers } = {}) {
  const definition = builtInLearner(name);
  return definition.create(schema, resolveOptions(name, definition.options, options), 1, snapshot, workers);
}

/** Teaches rows `from` to `to` with all their labels, in batches. Returns what the learner reported on each. */
export async function teach(learner, { schema, features, labels }, from, to, batchSize = 500) {
  const width = schema.features.length;
  const reports = [];
  for (let start = from; start < to; start += batchSize) {
    const end = Math.min(to, start + batchSize);
    const batch = new MemoryBatch(reports.length, end - start, features.subarray(start * width, end * width));
    const draw = () => ({ rows: indices(end - start), labels: Uint16Array.from(labels.subarray(start, end)) });
    await learner.observe?.(batch);
    reports.push(await learner.learn(batch, { draw }));
  }
  return reports;
}

/** The scores of a stream's last 500 rows. */
export function lastScores(learner, { schema, features }) {
  return learner.predict(new MemoryBatch(0, 500, features.subarray(-500 * schema.features.length)));
}

export async function lastAccuracy(learner, stream) {
  const scores = await lastScores(learner, stream);
  return (
    stream.labels.slice(-500).filter((label, row) => label === +(scores[2 * row + 1] > scores[2 * row])).length / 500
  );
}

export const countOf = (reports, event) => reports.reduce((sum, { events }) => sum + (events?.[event] ?? 0), 0);
