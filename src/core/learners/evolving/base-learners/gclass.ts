import type { Chunk } from '../chunks/chunk.js';
import type { RuleOptions } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { type RuleBase, termCount } from '../rules/rule-base.js';
import { count, type TrainingContext } from '../training-context.js';
import { learnRow } from './pclass.js';
import { classPosterior, outputConfidence } from './selection.js';

/** No row is skipped until this many per term have been learned. */
const WARM_UP = 10;
const NARROWING = 0.5;

/** Whether the consequents and the premises are both sure of the row's true class. */
function isConfident(system: GaussianSystem, label: number, confidence: number): boolean {
  return outputConfidence(system.outputs, label) > confidence && classPosterior(system, label) > confidence;
}

/** gClass, the layer of DEVFNN: pClass with Chebyshev consequents, class-aware widths and a choice of rows. */
export function trainGClass(
  base: RuleBase,
  { inputs, labels }: Chunk,
  context: TrainingContext<RuleOptions & { confidence: number }>,
): RuleBase {
  const { options, events } = context;
  const system = new GaussianSystem(base, options.maxRules);
  const warmUp = WARM_UP * termCount(base);
  for (let row = 0; row < labels.length; row++) {
    system.infer(inputs, row);
    const label = labels[row];
    if (system.rows >= warmUp && isConfident(system, label, options.confidence)) count(events, 'rowsSkipped');
    else learnRow(system, label, context, NARROWING);
  }
  return system.save();
}
