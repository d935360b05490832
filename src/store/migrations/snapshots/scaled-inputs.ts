import type { Scaler } from '../../../core/features/scaler.js';
import { newColumnRange } from '../../../core/features/scaling/range.js';
import type { Schema } from '../../../core/schema.js';
import { pack, unpack } from '../../../core/support/snapshot.js';
import type { SnapshotMigration } from './stored-learner.js';

const EVOLVING_SYSTEMS = ['scalable-panfis', 'pensemble', 'pensemble-plus', 'dsscn', 'devfnn'];
const OTHER_LEARNERS = ['wescatternet', 'scatternet', 'linear', 'cluster-and-label'];
/** The distance between the outer deciles of a normal column, in deviations. */
const NORMAL_SPREAD = 2.56;

/** Robust scaling as it was while it only checked its columns, and moved none. */
interface CheckedScaler extends Scaler {
  robust?: { rows: number; dormant: { column: number }[]; check: { columns: { column: number; spread: number }[] } };
}

interface FirstEvolvingState {
  watch?: { previous: Float32Array; buffer: unknown[] };
}

/** Version 1 kept the detector's memory and the chunks that raised warnings together. Scalable PANFIS has neither. */
function separateDetector({ watch, ...state }: FirstEvolvingState): object {
  return { ...state, drift: watch && { detector: { previous: watch.previous }, warnedChunks: watch.buffer } };
}

/** Every column that has a scale gets a range. One that had been named in a notice was no longer checked. */
function withRanges(scaler: CheckedScaler, { features }: Schema): object {
  if (!scaler.robust) return scaler;
  const { check, ...robust } = scaler.robust;
  const ranges = features.flatMap(({ kind }, column) => {
    if (kind !== 'numeric' || robust.dormant.some((dormant) => dormant.column === column)) return [];
    const spread = check.columns.find((fit) => fit.column === column)?.spread ?? NORMAL_SPREAD / scaler.scales[column];
    return { ...newColumnRange(scaler, column, spread / 2), isLively: spread > 0 };
  });
  return { ...scaler, robust: { ...robust, ranges, window: [], windowStart: robust.rows, movedAt: 0 } };
}

/** For the learners that take the standardised view. */
export const migrateScaledInputs: SnapshotMigration = ({ name, schema, snapshot }) => {
  const isEvolving = EVOLVING_SYSTEMS.includes(name);
  if (!isEvolving && !OTHER_LEARNERS.includes(name)) return snapshot;
  const { version } = snapshot;
  const stored = unpack<{ scaler: CheckedScaler; state: FirstEvolvingState }>(version, snapshot);
  const current = { ...stored, scaler: withRanges(stored.scaler, schema) };
  return isEvolving && version === 1
    ? pack(2, { ...current, state: separateDetector(stored.state) })
    : pack(version, current);
};
