import type { Chunk } from '../chunks/chunk.js';
import type { RuleOptions } from '../options.js';
import { type IntervalBase, IntervalSystem } from '../rules/interval-system.js';
import type { TrainingContext } from '../training-context.js';
import { learnRow } from './pclass.js';
import { configurePrecision, type Neighbourhood } from './stochastic-configuration.js';

/** A new rule is judged on up to this many of the chunk's latest rows. */
const WINDOW = 100;

export type EscnOptions = RuleOptions & { candidates: number; mixRate: number };

/** The window of rows that ends with `row`, relative to that row. */
function neighbourhood({ inputs, labels }: Chunk, residuals: Float64Array, row: number): Neighbourhood {
  const [width, classes] = [inputs.length / labels.length, residuals.length / labels.length];
  const first = Math.max(0, row + 1 - WINDOW);
  const gaps = Float64Array.from(inputs.subarray(first * width, (row + 1) * width));
  for (let at = 0; at < gaps.length; at++) gaps[at] = (gaps[at] - inputs[row * width + (at % width)]) ** 2;
  return { gaps, residuals: residuals.subarray(first * classes, (row + 1) * classes), rows: row + 1 - first };
}

/** eSCN, the layer of DSSCN: interval type-2 rules, grown and pruned as in pClass and shaped at random. */
export function trainEscn(base: IntervalBase, chunk: Chunk, context: TrainingContext<EscnOptions>): IntervalBase {
  const { options, random } = context;
  const { inputs, labels } = chunk;
  const { classes } = base;
  const residuals = new Float64Array(labels.length * classes);
  let row = 0;
  const system: IntervalSystem = new IntervalSystem(base, options.maxRules, () =>
    configurePrecision(neighbourhood(chunk, residuals, row), system.rules.length, options.candidates, random),
  );
  for (; row < labels.length; row++) {
    const label = labels[row];
    system.infer(inputs, row);
    for (let at = 0; at < classes; at++) residuals[row * classes + at] = (at === label ? 1 : 0) - system.outputs[at];
    if (system.rules.length > 1) system.tuneMix(label, options.mixRate);
    learnRow(system, label, context);
  }
  return system.save();
}
