import { newRegression, type Regression } from '../../../kernels/linear/least-squares.js';
import { inputCount } from '../../features/encoding.js';
import { rescaleRegression, widenRegression } from '../../features/regression.js';
import type { Rescaling } from '../../features/rescaling.js';
import { newScaler, type Scaler } from '../../features/scaler.js';
import { StandardisedView, scalingOption } from '../../features/standardised.js';
import { widenSymmetric } from '../../features/widening.js';
import type { Diagnostics, LabelOracle } from '../../learner.js';
import { buyLabels, type Purchase, type Tested, testBatch, trainBatch } from '../../passes.js';
import type { Schema } from '../../schema.js';
import { choiceOption, numberOption, type ValuesOf } from '../../settings/options.js';
import { addInto } from '../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import { andThen, type PartitionedBatch, type PartitionedLearner } from '../../task.js';
import { balancedFit, extendFit, rescaleGram } from './fit.js';
import { type Hyperplanes, modelOf, testPass, trainByClassPass, trainPass } from './passes.js';

export const OPTIONS = {
  ridge: numberOption(0.01, [1e-6, 1e6], 'Penalty on the squared weights'),
  scaling: scalingOption,
  classWeights: choiceOption('none', ['none', 'balanced'], 'With balanced, every class counts as much as any other'),
};

const STATE_VERSION = 1;

/** All that the learner remembers, and the layout of its snapshots. Renaming a field needs a new version and a migration. */
interface State {
  scaler: Scaler;
  fit: Regression;
  /** With balanced class weights: X'X of each class's labelled rows, packed. */
  classGrams?: Float64Array[];
}

export class LinearLearner implements PartitionedLearner {
  readonly scoresOnHosts = true;
  private readonly state: State;
  private readonly view: StandardisedView;
  private planes: Hyperplanes;

  constructor(
    schema: Schema,
    private readonly options: ValuesOf<typeof OPTIONS>,
    snapshot?: Snapshot,
  ) {
    const classes = schema.classes.length;
    this.state = snapshot
      ? unpack(STATE_VERSION, snapshot)
      : { scaler: newScaler(schema), fit: newRegression(inputCount(schema) + 1, classes, 0, 1 / options.ridge) };
    this.view = new StandardisedView(schema, options.scaling, this.state.scaler);
    this.planes = { encoding: this.view.encoding, classes, weights: this.state.fit.weights };
  }

  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    const { planes } = this;
    return andThen(testBatch(batch, testPass, { input: planes, classes: planes.classes, pseudoRows: 0 }), scoresOf);
  }

  learn(batch: PartitionedBatch, oracle: LabelOracle): Diagnostics | Promise<Diagnostics> {
    return andThen(this.view.update(batch), (rescaling) => {
      if (rescaling) this.rescale(rescaling);
      const { encoding } = this.view;
      if (encoding !== this.planes.encoding)
        this.planes = { ...this.planes, encoding, weights: this.state.fit.weights };
      const purchase = buyLabels(batch, oracle);
      if (purchase.count === 0) return {};
      const isBalanced = this.options.classWeights === 'balanced';
      return andThen(isBalanced ? this.fitBalanced(batch, purchase) : this.fit(batch, purchase), (fit) => {
        this.state.fit = fit;
        this.planes = { ...this.planes, weights: fit.weights };
        return {};
      });
    });
  }

  grow(schema: Schema): void {
    const { state, view } = this;
    const growth = view.grow(schema);
    state.fit = widenRegression(state.fit, growth, 1 / this.options.ridge);
    state.classGrams = state.classGrams?.map((gram) => widenSymmetric(gram, growth.inputs, 0));
    this.planes = { encoding: view.encoding, classes: schema.classes.length, weights: state.fit.weights };
  }

  async snapshot(): Promise<Snapshot> {
    const { scaler, fit, classGrams } = this.state;
    return pack(STATE_VERSION, { scaler, fit, classGrams });
  }

  private rescale(rescaling: Rescaling): void {
    const { state } = this;
    const { encoding } = this.view;
    state.fit = rescaleRegression(state.fit, rescaling, encoding);
    state.classGrams = state.classGrams?.map((gram) => rescaleGram(gram, rescaling, encoding));
  }

  private fit(batch: PartitionedBatch, purchase: Purchase): Regression | Promise<Regression> {
    const { planes, state } = this;
    return andThen(trainBatch(batch, trainPass, { input: planes, purchase, pseudoRows: 0 }), (parts) =>
      extendFit(modelOf(planes).solver, state.fit, parts),
    );
  }

  private fitBalanced(batch: PartitionedBatch, purchase: Purchase): Regression | Promise<Regression> {
    const { planes, state } = this;
    state.classGrams ??= [];
    const grams = state.classGrams;
    while (grams.length < planes.classes) grams.push(new Float64Array(state.fit.information.length));
    return andThen(trainBatch(batch, trainByClassPass, { input: planes, purchase, pseudoRows: 0 }), (parts) => {
      for (const part of parts) for (const [label, gram] of part.entries()) if (gram) addInto(grams[label], gram);
      return balancedFit(modelOf(planes).solver, grams, planes.encoding, this.options.ridge);
    });
  }
}

function scoresOf({ scores }: Tested<null>): Float32Array {
  return scores;
}
