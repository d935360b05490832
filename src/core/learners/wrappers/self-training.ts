import type { Diagnostics, LabelOracle, PseudoLabelling } from '../../learner.js';
import { NO_LABEL, type Schema } from '../../schema.js';
import { booleanOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';
import { argmax, sum } from '../../support/arrays.js';
import type { PartitionedBatch } from '../../task.js';
import type { LearnerDefinition } from '../definition.js';
import { freeOracle, PredictionCache, recordPurchases, speakFor } from './base-access.js';
import { packWithBase, unpackWithBase } from './nested-snapshot.js';
import { type BaseLearner, defineWrapper } from './wrapper.js';

/** Self-training stops waiting for a rare class once there are this many times the labels that all classes need. */
const PATIENCE = 10;
/** Allows for float32 rounding, so that nine votes of ten reach a threshold of 0.9. */
const ROUNDING = 1e-6;

const options = {
  threshold: numberOption(
    0.9,
    [0, 1],
    "A row gets a pseudo-label if its top class has this fraction of the row's scores",
  ),
  ratio: numberOption(10, [0, 1e6], 'The most pseudo-labels of a class for each of its true labels'),
  minLabels: integerOption(3, [1, 1_000_000], 'True labels that each class needs before self-training starts'),
  unlabelled: booleanOption(true, 'Learn from unlabelled rows'),
};
type Options = ValuesOf<typeof options>;

/** Snapshots store this as it is. */
interface SelfTrainingState {
  /** True labels and pseudo-labels so far, by class. */
  labelCounts: Float64Array;
  pseudoCounts: Float64Array;
}

/** The same counts, with a 0 for each further class of the schema. */
function forClasses({ classes }: Schema, counts: ArrayLike<number> = []): Float64Array {
  return Float64Array.from(classes, (_, label) => counts[label] ?? 0);
}

interface Prediction {
  row: number;
  label: number;
  confidence: number;
}

/** Most confident first. Scores need not be probabilities: confidence is the top score's part of all positive ones. */
function confidentRows(
  scores: Float32Array,
  classes: number,
  threshold: number,
  isWanted: (label: number) => boolean,
): Prediction[] {
  const found: Prediction[] = [];
  for (let row = 0, start = 0; start < scores.length; row++, start += classes) {
    const label = argmax(scores, start, classes);
    let total = 0;
    for (let at = start; at < start + classes; at++) total += Math.max(0, scores[at]);
    const confidence = scores[start + label] / total;
    if (confidence >= threshold - ROUNDING && isWanted(label)) found.push({ row, label, confidence });
  }
  return found.sort((a, b) => b.confidence - a.confidence);
}

class SelfTraining implements BaseLearner {
  private readonly cache = new PredictionCache();
  /** The base's, from training on pseudo-labels. The next `learn` passes them on. */
  private readonly notices: string[] = [];
  grow?: BaseLearner['grow'];
  snapshot?: BaseLearner['snapshot'];

  constructor(
    private readonly base: BaseLearner,
    private readonly options: Options,
    private readonly state: SelfTrainingState,
    private readonly seed: number,
  ) {
    speakFor(this, () => [base]);
    if (base.grow) {
      this.grow = (schema) => {
        this.cache.clear();
        state.labelCounts = forClasses(schema, state.labelCounts);
        state.pseudoCounts = forClasses(schema, state.pseudoCounts);
        return base.grow?.(schema);
      };
    }
    const snapshotOfBase = base.snapshot?.bind(base);
    if (snapshotOfBase) this.snapshot = async () => packWithBase(state, await snapshotOfBase());
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    return this.cache.predict(this.base, batch);
  }

  /** The base learns its own confident predictions, as if they were labels. */
  async observe(batch: PartitionedBatch): Promise<PseudoLabelling | undefined> {
    const { base, cache } = this;
    const pseudoLabels = this.hasStarted() ? this.pseudoLabels(await cache.take(base, batch), batch.rows) : undefined;
    cache.clear();
    const observed = await base.observe?.(batch);
    if (!pseudoLabels?.some((label) => label !== NO_LABEL)) return observed ?? undefined;
    // Without their places, the base does not take these for the labels that the rows are waiting for.
    const unplaced = Object.create(batch, { places: { value: undefined } });
    const { notices = [] } = await base.learn(unplaced, freeOracle(pseudoLabels, this.seed, batch.index));
    this.notices.push(...notices);
    return { pseudoLabels };
  }

  async learn(batch: PartitionedBatch, given: LabelOracle): Promise<Diagnostics> {
    this.cache.clear();
    const { oracle, bought } = recordPurchases(given, batch.rows);
    const learned = await this.base.learn(batch, oracle);
    for (const label of bought) if (label !== NO_LABEL) this.state.labelCounts[label]++;
    return { ...learned, notices: [...this.notices.splice(0), ...(learned.notices ?? [])] };
  }

  /** A model that knows only some classes is sure of every row, and would teach itself that the others do not exist. */
  private hasStarted(): boolean {
    const { labelCounts } = this.state;
    const { minLabels, unlabelled } = this.options;
    const known = labelCounts.filter((count) => count >= minLabels).length;
    const hasWaited = sum(labelCounts) >= PATIENCE * minLabels * labelCounts.length;
    return unlabelled && known > 1 && (known === labelCounts.length || hasWaited);
  }

  /**
   * The most confident rows come first, and each class has a quota in proportion to its true labels. Without that, the
   * first mistakes outnumber the true labels, and a class that is predicted too often takes over.
   */
  private pseudoLabels(scores: Float32Array, rows: number): Int16Array {
    const { labelCounts, pseudoCounts } = this.state;
    const { threshold, minLabels, ratio } = this.options;
    const isOpen = (label: number): boolean =>
      labelCounts[label] >= minLabels && pseudoCounts[label] + 1 <= ratio * labelCounts[label];
    const labels = new Int16Array(rows).fill(NO_LABEL);
    for (const { row, label } of confidentRows(scores, labelCounts.length, threshold, isOpen)) {
      if (!isOpen(label)) continue;
      labels[row] = label;
      pseudoCounts[label]++;
    }
    return labels;
  }
}

/**
 * Self-training around any learner (for streams: Le Nguyen, Gomes and Bifet 2019). When a batch arrives, the learner is
 * trained on the rows that it predicts with confidence, with those predictions as their labels.
 *
 *     wescatter run sea --learner self-training --set base=linear --labels 0.01
 */
export function selfTraining(defaultBase: LearnerDefinition): LearnerDefinition {
  return defineWrapper({
    name: 'self-training',
    summary: 'Wrapper: any learner also trains on its own confident predictions',
    defaultBase,
    defaultLabels: 0.05,
    options,
    variants: {
      full: { help: 'The whole method' },
      'no-unlabelled': { help: 'The base learner alone', options: { unlabelled: false } },
    },
    tuning: { threshold: [0.7, 0.9, 0.99] },
    async create(createBase, schema, given, seed, snapshot) {
      const saved = snapshot && unpackWithBase<SelfTrainingState>(snapshot);
      const state = saved?.state ?? { labelCounts: forClasses(schema), pseudoCounts: forClasses(schema) };
      return new SelfTraining(await createBase(schema, saved?.base), given, state, seed);
    },
  });
}
