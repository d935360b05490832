import { EncodedRows, type Encoding } from '../../../kernels/linear/encoded-rows.js';
import { scratchHeap } from '../../../kernels/linear/kernels.js';
import type { Revealed } from '../../learner.js';
import { NO_LABEL } from '../../schema.js';
import { Random } from '../../support/random.js';
import type { Range, Task } from '../../task.js';
import { driftRate, forgettingFactor } from './forgetting.js';
import type { BaseLearner } from './model.js';
import { normalTable } from './noise.js';
import type { Options } from './options.js';
import { RuleBase, rowsThatCount } from './rule-base.js';
import { type Sample, takeSample } from './sample.js';
import { meanMonitor } from './significance.js';
import { StructureLearner } from './structure.js';

/** What all partitions of one round start from. */
export interface Training {
  winner: BaseLearner;
  encoding: Encoding;
  classes: number;
  options: Options;
  mayChangeRules: boolean;
  seed: number;
  round: number;
  /** Every so many labelled rows, one goes into fusion's sample. */
  sampleStep: number;
}

interface TrainInput {
  training: Training;
  revealed: Revealed;
  /** One for each of the partition's last rows: see `pseudoLabelsThatCount`. */
  pseudoLabels: Int16Array;
}

export interface TrainedPartition extends BaseLearner {
  rulesGrown: number;
  rulesPruned: number;
  sample: Sample;
}

/** The end of a partition's pseudo-labels, long enough for the weakest pull: no rule fires below exp(-gamma). */
export function pseudoLabelsThatCount(pseudoLabels: Int16Array, part: Range, options: Options): Int16Array {
  const end = part.start + part.rows;
  let start = end;
  let lacking = rowsThatCount(options.strength * Math.exp(-options.gamma), options);
  if (lacking >= part.rows) return pseudoLabels.slice(part.start, end);
  while (start > part.start && lacking > 0) if (pseudoLabels[--start] !== NO_LABEL) lacking--;
  return pseudoLabels.slice(start, end);
}

/** The last `most` rows that have a pseudo-label, in stream order. */
function lastPseudoLabelled(pseudoLabels: Int16Array, part: Range, most: number): Revealed {
  const room = Math.min(most, pseudoLabels.length);
  const [rows, labels] = [new Uint32Array(room), new Uint16Array(room)];
  let first = room;
  for (let at = pseudoLabels.length - 1; at >= 0 && first > 0; at--) {
    if (pseudoLabels[at] === NO_LABEL) continue;
    rows[--first] = at + part.rows - pseudoLabels.length;
    labels[first] = pseudoLabels[at];
  }
  return { rows: rows.subarray(first), labels: labels.subarray(first) };
}

/** Step Tr3: a copy of the winner learns one partition's labelled rows, then their noisy copies, then its pseudo-labels. */
export const trainTask: Task<TrainInput, TrainedPartition> = {
  name: 'wescatternet.train',
  run({ training, revealed, pseudoLabels }, features, part) {
    const { winner, encoding, classes, options } = training;
    const width = features.length / part.rows;
    const rows = new EncodedRows(scratchHeap(), encoding, part.rows);
    const base = new RuleBase(rows, classes, winner.rules, options);
    const monitor = meanMonitor([winner.monitor]);
    const structure = new StructureLearner(base, rows, monitor, options, training.mayChangeRules);

    const { labels } = revealed;
    rows.encodeChosen(features, revealed.rows);
    const forgetting =
      options.forgetting < 1 ? forgettingFactor(driftRate(rows, labels.length), options.forgetting) : 1;
    structure.learn(labels, forgetting);
    if (options.augment) {
      const noiseSeed = new Random(training.seed, 'noise', training.round, part.index).bits();
      rows.addNoise(labels.length, Math.sqrt(options.noise), normalTable(), noiseSeed);
      structure.learn(labels, forgetting);
    }

    const pseudo = lastPseudoLabelled(pseudoLabels, part, base.pseudoRowsThatCount());
    rows.encodeChosen(features, pseudo.rows);
    if (options.regulariser === 'none') base.learnAll(pseudo.labels);
    else base.learnRegularised(pseudo.labels);

    const { rulesGrown, rulesPruned } = structure;
    const sample = takeSample(features, width, revealed, training.sampleStep);
    return { rules: base.rules(), monitor, rulesGrown, rulesPruned, sample };
  },
};
