import { NORMAL_TABLE_SIZE } from '../../../../kernels/linear/encoded-rows.js';
import { reusedRuleHeap } from '../../../../kernels/wescatternet/kernels.js';
import { StructureMonitor } from '../../../../kernels/wescatternet/structure-monitor.js';
import { Trainer } from '../../../../kernels/wescatternet/trainer.js';
import type { Sample } from '../../../../kernels/wescatternet/validation-set.js';
import { trainTask } from '../../../passes.js';
import { mean } from '../../../support/arrays.js';
import { Random } from '../../../support/random.js';
import { takeSample } from '../fusion/sample.js';
import type { BaseLearner, ModelSettings } from '../model.js';
import { driftRate, forgettingFactor } from './forgetting.js';
import { PIECE_ROWS, RuleBase } from './rule-base.js';
import { StructureLearner } from './structure.js';

/** What all partitions of one round start from. */
export interface TrainInput {
  settings: ModelSettings;
  winner: BaseLearner;
  mayChangeRules: boolean;
  seed: number;
  round: number;
  /** Every so many labelled rows, one goes into fusion's sample. */
  sampleStep: number;
}

export interface TrainOutput extends BaseLearner {
  rulesGrown: number;
  rulesPruned: number;
  pseudoLabelsLearned: number;
  sample: Sample;
}

interface Workspace {
  settings: ModelSettings;
  trainer: Trainer;
  monitor: StructureMonitor;
}

/** A workspace gets room for this many times the rows that it needs now, so that the next partition fits too. */
const SPARE_ROOM = 1.25;

const emptyHeap = reusedRuleHeap();
let kept: Workspace | undefined;

function workspaceFor(settings: ModelSettings, rules: number, rows: number): Workspace {
  if (kept?.settings === settings && kept.trainer.size.rules >= rules && kept.trainer.size.rows >= rows) return kept;
  const { encoding, classes, options } = settings;
  const room = Math.ceil(SPARE_ROOM * rows);
  const size = {
    classes,
    rules: Math.max(options.maxRules, rules),
    rows: room,
    blockRows: Math.min(room, options.block, PIECE_ROWS),
  };
  const trainer = new Trainer(emptyHeap(), encoding, size, options.gamma);
  kept = { settings, trainer, monitor: new StructureMonitor(trainer) };
  return kept;
}

let table: Float32Array | undefined;

/** A fixed sample of normal deviates with mean 0 and variance 1. Picking from it is far cheaper than making each anew. */
export function normalTable(): Float32Array {
  if (!table) {
    const random = new Random(0, 'normal table');
    const half = Array.from({ length: NORMAL_TABLE_SIZE / 2 }, () => random.normal());
    const deviation = Math.sqrt(mean(half.map((value) => value * value)));
    table = Float32Array.from([...half, ...half.map((value) => -value)], (value) => value / deviation);
  }
  return table;
}

/** Step Tr3: a copy of the winner learns one partition's labelled rows, then their noisy copies, then its pseudo-labels. */
export const trainPass = trainTask<TrainInput, TrainOutput>(
  'wescatternet.train',
  (input, { labelled, pseudoLabelled }, part) => {
    const { settings, winner } = input;
    const { options } = settings;
    const { count } = labelled;
    const { trainer, monitor } = workspaceFor(settings, winner.rules.length, Math.max(count, pseudoLabelled.count));
    const base = new RuleBase(trainer, winner.rules, options);
    const structure = new StructureLearner(base, monitor, options, input.mayChangeRules);
    monitor.write(winner.monitor);

    trainer.encode(labelled, labelled.labels);
    const forgetting =
      options.forgetting < 1 ? forgettingFactor(driftRate(trainer.rows, count), options.forgetting) : 1;
    structure.learn(count, forgetting);
    if (options.augment) {
      const noiseSeed = new Random(input.seed, 'noise', input.round, part.index).bits();
      trainer.rows.addNoise(count, Math.sqrt(options.noise), normalTable(), noiseSeed);
      structure.learn(count, forgetting);
    }

    const pseudoLabelsLearned = Math.min(pseudoLabelled.count, base.pseudoRowsThatCount());
    trainer.encode(pseudoLabelled, pseudoLabelled.labels, pseudoLabelled.count - pseudoLabelsLearned);
    base.learnPseudoLabels(pseudoLabelsLearned);

    const { rulesGrown, rulesPruned } = structure;
    const sample = takeSample(labelled, input.sampleStep);
    return { rules: base.rules(), monitor: monitor.read(), rulesGrown, rulesPruned, pseudoLabelsLearned, sample };
  },
);
