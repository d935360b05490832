import type { Schema } from '../../../schema.js';
import type { ValuesOf } from '../../../settings/options.js';
import { argmax } from '../../../support/arrays.js';
import { unpack } from '../../../support/snapshot.js';
import type { Residents, Workers } from '../../../workers.js';
import { defineLearner } from '../../definition.js';
import {
  type AdaptiveWindow,
  addToWindow,
  newAdaptiveWindow,
  windowMean,
} from '../../parts/detectors/adaptive-window.js';
import type { Detector } from '../../parts/detectors/detector.js';
import { detectorNamed } from '../../parts/detectors/index.js';
import { TREE_TUNING } from '../options.js';
import { TREES_VERSION } from '../tree/tree.js';
import { Ensemble, type EnsembleState, ensembleBytes } from './ensemble.js';
import { patchesPlan } from './forests.js';
import { type GroupReport, MEMBER_GROUP, type MemberGroup, type NumberedRows } from './group.js';
import { ENSEMBLE_OPTIONS } from './options.js';
import type { EnsemblePlan } from './plan.js';

type Options = ValuesOf<typeof ENSEMBLE_OPTIONS>;

/**
 * The members learn this many rows in parallel before their errors are examined. That is exact: a member that is
 * restarted loses what it learned, and learns the rows after the alarm again.
 */
const ROWS_AHEAD = 512;

/** ADWIN's window always estimates the member's error rate. `detector` is the state of any other detector. */
interface ErrorMonitor {
  errors: AdaptiveWindow;
  detector: unknown;
}

interface BaggingState extends EnsembleState {
  monitors: ErrorMonitor[];
}

function baggingPlan(schema: Schema, options: Options, seed: number): EnsemblePlan {
  return patchesPlan(schema, { ...options, features: 1, weightedVote: false }, seed);
}

/** An alarm on any member's errors restarts the member with the highest error rate. */
class LeveragingBagging extends Ensemble {
  private readonly monitors: ErrorMonitor[];
  private readonly otherDetector: Detector | undefined;

  constructor(
    plan: EnsemblePlan,
    private readonly options: Options,
    workers?: Workers,
    state?: BaggingState,
  ) {
    super(plan, workers, state);
    const { detector, driftLevel } = options;
    this.otherDetector = detector === 'adwin' ? undefined : detectorNamed(detector, { ...options, drift: driftLevel });
    this.monitors = state?.monitors ?? Array.from({ length: plan.members }, () => this.newMonitor());
  }

  protected override train(
    groups: Residents<MemberGroup>,
    training: NumberedRows,
  ): GroupReport[] | Promise<GroupReport[]> {
    const watches = this.options.detectDrift && training.labels.length > 0;
    return watches ? this.trainAndRestart(groups, training) : super.train(groups, training);
  }

  protected override async state(): Promise<BaggingState> {
    return { ...(await super.state()), monitors: this.monitors };
  }

  private async trainAndRestart(groups: Residents<MemberGroup>, training: NumberedRows): Promise<GroupReport[]> {
    const width = this.plan.shape.categories.length;
    let reports: GroupReport[] = [];
    let restarts = 0;
    const learn = async (from: number, to: number, restart?: number): Promise<Uint8Array[][]> => {
      const features = training.features.subarray(from * width, to * width);
      const input = {
        features,
        labels: training.labels.slice(from, to),
        labelsBefore: training.labelsBefore + from,
        restart,
      };
      const answers = await groups.call('learnAndTest', () => input);
      reports = answers.map(({ report }) => report);
      return answers.map(({ errors }) => errors);
    };
    for (let from = 0; from < training.labels.length; from += ROWS_AHEAD) {
      const count = Math.min(ROWS_AHEAD, training.labels.length - from);
      const errors = this.inMemberOrder(await learn(from, from + count));
      for (let row = this.nextAlarm(errors, 0); row < count; row = this.nextAlarm(errors, row + 1)) {
        const worst = argmax(this.monitors.map((monitor) => windowMean(monitor.errors)));
        this.monitors[worst] = this.newMonitor();
        errors[worst].set((await learn(from + row + 1, from + count, worst)).flat()[0], row + 1);
        restarts++;
      }
    }
    reports[0].drifts = restarts;
    return reports;
  }

  /** Shows the members' errors to their monitors, up to the first row that raises an alarm. Returns that row, or the end. */
  private nextAlarm(errors: Uint8Array[], from: number): number {
    let row = from;
    for (; row < errors[0].length; row++) {
      let isAlarm = false;
      for (let member = 0; member < errors.length; member++) {
        if (this.raisesAlarm(this.monitors[member], errors[member][row])) isAlarm = true;
      }
      if (isAlarm) break;
    }
    return row;
  }

  private raisesAlarm(monitor: ErrorMonitor, error: number): boolean {
    const before = windowMean(monitor.errors);
    const hasRisen = addToWindow(monitor.errors, error, this.options.driftLevel) && windowMean(monitor.errors) > before;
    if (!this.otherDetector) return hasRisen;
    if (this.otherDetector.update(monitor.detector, error) !== 'drift') return false;
    monitor.detector = this.otherDetector.start();
    return true;
  }

  private newMonitor(): ErrorMonitor {
    return { errors: newAdaptiveWindow(), detector: this.otherDetector?.start() ?? null };
  }
}

/**
 * Leveraging bagging: online bagging with heavy row weights, which restarts its worst tree when any tree's errors rise.
 * Bifet, Holmes and Pfahringer, "Leveraging bagging for evolving data streams", 2010.
 *
 *     wescatter run sea --learner leveraging-bagging
 */
export const leveragingBagging = defineLearner({
  name: 'leveraging-bagging',
  summary: "Baseline: leveraging bagging of Hoeffding trees with MOA's defaults",
  options: ENSEMBLE_OPTIONS,
  defaultLabels: 1,
  variants: {
    full: { help: 'The whole method' },
    'no-drift-detection': { help: 'Trees are never replaced', options: { detectDrift: false } },
    'plain-weights': { help: 'Row weights with a mean of 1, as in online bagging', options: { meanWeight: 1 } },
  },
  tuning: TREE_TUNING,
  residents: [MEMBER_GROUP],
  memory: (schema, options) => ensembleBytes(baggingPlan(schema, options, 0)),
  create(schema, options, seed, snapshot, workers) {
    const state = snapshot && unpack<BaggingState>(TREES_VERSION, snapshot);
    return new LeveragingBagging(baggingPlan(schema, options, seed), options, workers, state);
  },
});
