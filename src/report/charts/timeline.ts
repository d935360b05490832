/** Charts over a stream's batches. They show one seed, since a drift belongs to one run. */

import { type BatchRecord, columnName, type RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { Analysis } from '../build.js';
import { type Case, caseName, type Layout } from '../layout.js';
import { oneLine } from '../model.js';
import { listed } from '../numbers.js';
import { numberedBatches } from '../tables/raw.js';
import { HEIGHT, learnerColour, type Plot, runsCaption, type Spec, WIDTH } from './draw.js';

type Figure = (batch: BatchRecord) => number | null;

/** A line through fewer batches than this shows its points. */
const FEW_BATCHES = 12;
const DRIFT_MARK = { type: 'point', shape: 'triangle-down', size: 130, filled: true, opacity: 1, stroke: 'white' };

function firstSeeds({ entries }: Case): RunResult[] {
  return entries.map(({ runs }) => runs[0]);
}

/** A line for each run, and a triangle on it where its learner reported a drift. */
function lines(layout: Layout, runs: RunResult[], figure: Figure, y: Spec, isCount: boolean): Spec {
  const values = runs.flatMap((run, at) =>
    numberedBatches(run).flatMap(([number, batch]) => {
      const value = figure(batch);
      // Counts are often equal, so each line is thinner than the one that it may cover.
      const width = isCount ? 1.5 + (3.5 * (runs.length - 1 - at)) / Math.max(2, runs.length - 1) : 1.5;
      const learner = oneLine(columnName(run.learner));
      return value === null ? [] : { number, value, width, learner, drift: batch.events.drifts > 0 };
    }),
  );
  const batches = Math.max(...runs.map(({ summary }) => summary.batches));
  const drifts = values.filter(({ drift }) => drift);
  return {
    width: WIDTH,
    encoding: {
      x: {
        field: 'number',
        type: 'quantitative',
        title: 'Batch',
        scale: { domain: [1, batches], nice: false },
        axis: { tickMinStep: 1, format: ',d' },
      },
      y: { field: 'value', type: 'quantitative', ...y },
      color: learnerColour(
        runs.map(({ learner }) => columnName(learner)),
        layout.columns,
      ),
    },
    layer: [
      {
        data: { values },
        mark: { type: 'line', interpolate: isCount ? 'step-after' : 'linear' },
        encoding: { strokeWidth: { field: 'width', type: 'quantitative', scale: null } },
      },
      ...(batches < FEW_BATCHES && !isCount ? [{ data: { values }, mark: { type: 'circle', opacity: 1 } }] : []),
      ...(drifts.length > 0 ? [{ data: { values: drifts }, mark: DRIFT_MARK }] : []),
    ],
  };
}

function captionOf(runs: RunResult[]): string[] {
  const merged = runs.some(({ batches, summary }) => batches.length < summary.batches);
  const drifted = runs.some(({ batches }) => batches.some(({ events }) => events.drifts > 0));
  return [
    `Seed ${listed(distinct(runs.map(({ protocol }) => String(protocol.seed))))}.`,
    drifted ? 'A triangle marks a drift that the learner detected.' : 'No learner reported a drift.',
    ...(merged ? ['Each point stands for several neighbouring batches.'] : []),
    ...runsCaption(runs),
  ];
}

export function accuracyPlots({ layout }: Analysis): Plot[] {
  const percent: Figure = ({ accuracy }) => (accuracy === null ? null : 100 * accuracy);
  return layout.cases.flatMap((where) => {
    const runs = firstSeeds(where).filter(({ summary }) => summary.accuracy !== null);
    if (runs.length === 0) return [];
    const y = { title: 'Accuracy (%)', scale: { zero: false } };
    return {
      title: `Accuracy per batch on ${caseName(layout, where)}`,
      caption: captionOf(runs),
      spec: { ...lines(layout, runs, percent, y, false), height: HEIGHT },
    };
  });
}

/** Learners that are one model without rules have no structure to show. */
export function structurePlots({ layout }: Analysis): Plot[] {
  return layout.cases.flatMap((where) => {
    const runs = firstSeeds(where).filter(({ summary }) => summary.rules !== null || (summary.models ?? 1) !== 1);
    if (runs.length === 0) return [];
    const panel = (field: 'models' | 'rules', title: string): Spec[] => {
      const y = { title, axis: { tickMinStep: 1, tickCount: 4, format: ',~f' } };
      const spec = { ...lines(layout, runs, (batch) => batch[field], y, true), height: HEIGHT / 2 };
      return runs.some(({ summary }) => summary[field] !== null) ? [spec] : [];
    };
    return {
      title: `Ensemble size and rules on ${caseName(layout, where)}`,
      caption: captionOf(runs),
      spec: { vconcat: [...panel('models', 'Models'), ...panel('rules', 'Rules')] },
    };
  });
}
