// The corrections of boost's probabilities, one record after another. `kernels/corrections/fields.ts` has the layouts.
import { BASE_LINE, FIRST_COUNT_LINE, LOG_BASE_LINE, STACKED_LINE } from '../corrections/fields';
import { addChanges, addResiduals, learnChanges, learnResiduals } from './corrections/changes';
import { addCounts, learnCounts } from './corrections/counts';
import { classes, counted, lineBytes, lineOf, recordBytes, scratch, timeInputs } from './corrections/shape';
import { judge, learnWeights, stack } from './corrections/stacker';
import { logarithm } from './trees/functions';

export { setShape } from './corrections/shape';

/** The base's probabilities are raised by this much in all before their logarithms are taken. */
const SMOOTHING: f32 = 0.002;

/** The inputs that a row has without its neighbours. */
function ownInputs(): usize {
  return usize(FIRST_COUNT_LINE - LOG_BASE_LINE) + counted;
}

/**
 * Completes records that have their base and token lines, their numbers and their cells. With `running`, the rows follow
 * on that state, which they advance. Without it, each row stands alone, and `stacker` must be the one for that.
 */
export function correctRows(records: usize, count: usize, stacker: usize, running: usize): void {
  const floor = f32x4.splat(SMOOTHING / f32(classes));
  for (let record = records; record < records + count * recordBytes; record += recordBytes) {
    for (let at: usize = 0; at < lineBytes; at += 16) {
      const base = f32x4.add(v128.load(lineOf(record, BASE_LINE) + at), floor);
      v128.store(lineOf(record, LOG_BASE_LINE) + at, inline.always(logarithm(base)));
    }
    addCounts(record);
    if (running) {
      addChanges(record, running);
      addResiduals(record, running);
    }
    stack(record, stacker, ownInputs() + (running ? timeInputs : 0), lineOf(record, STACKED_LINE));
  }
}

/** Learns completed records that have their labels. Without `running`, `inOrder` is not used. */
export function learnRows(records: usize, count: usize, alone: usize, inOrder: usize, running: usize): void {
  for (let record = records; record < records + count * recordBytes; record += recordBytes) {
    // A gate judges what was predicted. That is not known of the stacker for single rows while the other one predicts.
    stack(record, alone, ownInputs(), scratch);
    judge(record, alone, running ? scratch : lineOf(record, STACKED_LINE));
    learnWeights(record, alone, ownInputs());
    learnCounts(record);
    if (!running) continue;
    stack(record, inOrder, ownInputs() + timeInputs, scratch);
    judge(record, inOrder, lineOf(record, STACKED_LINE));
    learnWeights(record, inOrder, ownInputs() + timeInputs);
    learnChanges(record);
    learnResiduals(record, running);
  }
}
