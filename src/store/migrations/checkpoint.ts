/** Checkpoints of formats 1 and 2. They do not hold their run's plan, so each is read beside the run that resumes it. */
import type { LearnerDefinition } from '../../core/learners/definition.js';
import type { ProtocolState } from '../../core/protocol/state.js';
import { sizeOf } from '../../core/schema.js';
import { shareOfLabels } from '../../core/settings/defaults.js';
import { SETTINGS } from '../../core/settings/protocol.js';
import { defaultPositiveClass } from '../../data/table/classes.js';
import type { Identity, StoredCheckpoint } from '../formats.js';
import type { RunPlan } from '../run-plan.js';
import { stateOfFormat1 } from './checkpoint-1.js';
import { fromCoarseBins } from './coarse-bins.js';
import { withImpliedOptions } from './options.js';
import { READING_OF_FORMAT_1 } from './request.js';
import { currentSnapshot } from './snapshots/index.js';

/** The run that may resume a checkpoint. */
export interface ResumingRun {
  plan: RunPlan;
  definition: LearnerDefinition;
  identity: Identity;
}

/** A command that left these options to their defaults now has other values. */
const FORMER_DEFAULTS = { block: 512 };

type OlderCheckpoint = Omit<StoredCheckpoint, 'decided'> & { format: number };

function optionsOf(settings: Identity, { plan }: ResumingRun): RunPlan['learner']['options'] {
  const stored = Object.keys(plan.learner.options).flatMap((key) =>
    `--set ${key}` in settings ? [[key, settings[`--set ${key}`]]] : [],
  );
  const implied = withImpliedOptions({ name: plan.learner.name, options: Object.fromEntries(stored) });
  return { ...plan.learner.options, ...implied };
}

/** Whether the command leaves the budget to its default, which for a partly labelled stream was every label. */
function tookEveryLabel(settings: Identity, { plan: { table, protocol }, definition }: ResumingRun): boolean {
  const isDefault = protocol.labels === shareOfLabels(definition.defaultLabels, table);
  return settings['--labels'] === 1 && table.labelledRows < table.rows && isDefault;
}

/** The identity that the checkpoint's command has today. Whatever came later, that command leaves to its default. */
export function currentIdentity({ '--auc-bins': _, ...settings }: Identity, run: ResumingRun): Identity {
  const { plan, definition, identity } = run;
  const options = optionsOf(settings, run);
  const ofOptions = Object.entries(definition.options ?? {}).map(([key, declared]) => {
    const isImplied = key in withImpliedOptions({ name: plan.learner.name, options: { base: options.base } });
    return [`--set ${key}`, isImplied && plan.learner.options[key] === options[key] ? options[key] : declared.default];
  });
  const ofSettings = SETTINGS.filter(({ changesFigures }) => changesFigures).map(({ name, default: usual }) => [
    `--${name}`,
    typeof usual === 'function' ? identity[`--${name}`] : usual,
  ]);
  const moved = Object.entries(FORMER_DEFAULTS)
    .filter(
      ([key, former]) => options[key] === former && plan.learner.options[key] === definition.options?.[key]?.default,
    )
    .map(([key]) => [`--set ${key}`, plan.learner.options[key]]);
  const budget = tookEveryLabel(settings, run) && { '--labels': identity['--labels'] };
  return { ...Object.fromEntries([...ofOptions, ...ofSettings]), ...settings, ...budget, ...Object.fromEntries(moved) };
}

function widenBins({ scores }: ProtocolState): void {
  for (const sums of [scores?.windows.total, scores?.windows.open?.sums]) {
    if (sums?.ranking) Object.assign(sums.ranking, fromCoarseBins(sums.ranking, sums.ranking.exact));
  }
}

/** Only for a run whose identity agrees with `currentIdentity`. */
export function currentCheckpoint(old: OlderCheckpoint, run: ResumingRun): StoredCheckpoint {
  const { plan, identity } = run;
  const { table, learner, protocol } = plan;
  const { schema } = table;
  const options = optionsOf(old.settings, run);
  const positiveClass = plan.stream.request.positive ? plan.stream.positiveClass : defaultPositiveClass(schema.classes);
  const began = { ...plan, stream: { ...plan.stream, positiveClass } };
  const stateOf2 = old.format === 1 ? stateOfFormat1(old.state as never, began) : old.state;
  // Its learner had the whole schema from the start, and was scored from its second batch on.
  const log = { ...stateOf2.log, rowsBeforeLabels: 0 };
  const state = { ...stateOf2, learnerSchema: sizeOf(schema), labelsBeforeScoring: 0, log };
  if (old.settings['--auc-bins'] !== 'fine') widenBins(state);
  const snapshot = currentSnapshot({ ...learner, options, schema, seed: protocol.seed, snapshot: old.snapshot });
  return {
    ...old,
    settings: identity,
    decided: {
      options,
      labels: tookEveryLabel(old.settings, run) ? 1 : protocol.labels,
      reading: READING_OF_FORMAT_1,
      positiveClass,
    },
    state,
    snapshot,
  };
}
