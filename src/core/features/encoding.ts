import type { Encoding } from '../../kernels/linear/encoded-rows.js';
import type { Schema } from '../schema.js';
import { CLIP, type Scaler } from './scaler.js';

/** The inputs of the linear learners under a scaler. A missing number becomes the mean, a missing category all zeros. */
export function encodingOf({ features }: Schema, scaler: Scaler): Encoding {
  const numeric = features.flatMap((feature, column) => (feature.kind === 'numeric' ? [column] : []));
  const nominal: number[] = [];
  const firstInputs = [numeric.length + 1];
  features.forEach((feature, column) => {
    if (feature.kind !== 'nominal') return;
    firstInputs.push(firstInputs[nominal.length] + feature.categories.length);
    nominal.push(column);
  });
  return {
    numeric: numeric.length,
    nominal: nominal.length,
    inputs: firstInputs[nominal.length],
    columns: Int32Array.from([...numeric, ...nominal]),
    firstInputs: Int32Array.from(firstInputs),
    means: Float32Array.from(numeric, (column) => scaler.means[column]),
    scales: Float32Array.from(numeric, (column) => scaler.scales[column]),
    clip: CLIP,
  };
}
