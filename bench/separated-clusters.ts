// Streams whose classes form separated clusters, which is what semi-supervised learners assume.
import { builtInLearner } from '../src/core/learners/registry.js';
import { evaluateInMemory, type MemoryStream } from '../src/core/protocol/memory-source.js';
import { numericSchema } from '../src/core/schema.js';
import { type OptionValues, resolveOptions } from '../src/core/settings/options.js';
import { Random } from '../src/core/support/random.js';

const ROWS = 4000;

/** Each draws one row of class 0 or 1. */
export const SHAPES: Record<string, (label: number, random: Random) => number[]> = {
  /** Normal clusters in 20 dimensions, 5.7 deviations apart. */
  blobs: (label, random) => Array.from({ length: 20 }, (_, at) => random.normal() + (at === label ? 4 : 0)),
  /** Two interleaved half circles. */
  moons(label, random) {
    const angle = Math.PI * (random.uniform() + label);
    return [label + Math.cos(angle), label / 2 + Math.sin(angle)].map((value) => value + 0.07 * random.normal());
  },
};

function streamOf(shape: string, seed: number): MemoryStream {
  const random = new Random(seed, 'clusters');
  const labels = Int16Array.from({ length: ROWS }, () => random.below(2));
  const features = Float32Array.from([...labels].flatMap((label) => SHAPES[shape](label, random)));
  return { schema: numericSchema(features.length / ROWS, ['a', 'b']), features, labels };
}

/** One run in batches of 100, with one label for each. */
export async function runOnClusters(
  shape: string,
  name: string,
  given: OptionValues,
  seed: number,
  delay = 0,
): Promise<Awaited<ReturnType<typeof evaluateInMemory>>['summary']> {
  const stream = streamOf(shape, seed);
  const definition = builtInLearner(name);
  const learner = await definition.create(stream.schema, resolveOptions(name, definition.options ?? {}, given), seed);
  return (await evaluateInMemory(stream, learner, { batchSize: 100, labels: 0.01, seed, delay })).summary;
}
