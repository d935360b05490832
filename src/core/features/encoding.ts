import type { Encoding } from '../../kernels/linear/encoded-rows.js';
import { numericColumns, oneHotWidth, type Schema } from '../schema.js';
import { CLIP, type Scaler } from './scaler.js';
import { appending, blockWidening, joinWidenings, type Widening } from './widening.js';

/** The inputs of the standardised view without the constant. Until there is any, one that is always 0 stands in. */
export function inputCount(schema: Schema): number {
  return Math.max(1, oneHotWidth(schema));
}

/** The inputs of the standardised view under a scaler. A missing number becomes the mean, a missing category all zeros. */
export function encodingOf(schema: Schema, scaler: Scaler): Encoding {
  const { features } = schema;
  const isEmpty = oneHotWidth(schema) === 0;
  const numeric = numericColumns(schema);
  const nominal: number[] = [];
  const firstInputs = [numeric.length + 1];
  features.forEach((feature, column) => {
    if (feature.kind !== 'nominal') return;
    firstInputs.push(isEmpty ? 2 : firstInputs[nominal.length] + feature.categories.length);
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

/** Where the inputs of `before` are among those of `after`, with or without the constant. */
export function inputWidening(before: Encoding, after: Encoding, constants: 0 | 1): Widening {
  const categories = ({ firstInputs }: Encoding): Int32Array =>
    firstInputs.slice(1).map((end, at) => end - firstInputs[at]);
  return joinWidenings([appending(before.numeric + constants), blockWidening(categories(before), categories(after))]);
}
