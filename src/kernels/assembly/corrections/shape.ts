// The sizes and places that all kernels of the corrections share, and the steps that they all take.
import { FIRST_COUNT_LINE, FIRST_LINE, LABEL, RESIDUALS } from '../../corrections/fields';
import { exponential, laneSum } from '../trees/functions';

export const timeInputs: usize = 1 + RESIDUALS;

export let classes: usize = 0;
/** Both are padded to whole vectors. `numberBytes` is for one difference of each numeric column. */
export let lineBytes: usize = 0;
export let numberBytes: usize = 0;
export let counted: usize = 0;
export let recordBytes: usize = 0;
/** The observed counts, and `tableBytes` further on the expected ones. */
export let countTable: usize = 0;
export let tableBytes: usize = 0;
/** For each class, a weight for each difference and then the sum of its squared gradients. */
export let changeModel: usize = 0;
export let changeRate: f32 = 0;
/** A line of 0 for each class and minus infinity for the padding. */
export let padding: usize = 0;
/** A line, then a float32 and a float64 for each input and a float64 for each pair of them. */
export let scratch: usize = 0;

export function setShape(
  classCount: usize,
  numbers: usize,
  countedColumns: usize,
  bytesOfRecord: usize,
  table: usize,
  bytesOfTable: usize,
  model: usize,
  rate: f32,
  paddingLine: usize,
  scratchArea: usize,
): void {
  classes = classCount;
  lineBytes = ((classCount + 3) & ~3) * 4;
  numberBytes = ((numbers + 3) & ~3) * 4;
  counted = countedColumns;
  recordBytes = bytesOfRecord;
  countTable = table;
  tableBytes = bytesOfTable;
  changeModel = model;
  changeRate = rate;
  padding = paddingLine;
  scratch = scratchArea;
}

export function lineOf(record: usize, line: usize): usize {
  return record + FIRST_LINE + line * lineBytes;
}

export function changeLineOf(record: usize): usize {
  return lineOf(record, usize(FIRST_COUNT_LINE) + counted);
}

export function differencesOf(record: usize): usize {
  return changeLineOf(record) + timeInputs * lineBytes;
}

export function cellsOf(record: usize): usize {
  return differencesOf(record) + 2 * numberBytes;
}

export function labelOf(record: usize): usize {
  return usize(i32(load<f32>(record, LABEL)));
}

/** In place. The padding of the line must be minus infinity. */
export function softmax(line: usize): void {
  const end = line + lineBytes;
  let largest = v128.load(line);
  for (let at = line + 16; at < end; at += 16) largest = f32x4.pmax(largest, v128.load(at));
  largest = f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 2, 3, 0, 1));
  largest = f32x4.pmax(largest, v128.shuffle<f32>(largest, largest, 1, 0, 3, 2));
  let total = f32x4.splat(0);
  for (let at = line; at < end; at += 16) {
    // Held within 30 of the largest, which keeps products of probabilities clear of denormals.
    const gap = f32x4.pmax(f32x4.splat(-30), f32x4.sub(v128.load(at), largest));
    const power = inline.always(exponential(f32x4.add(gap, v128.load(padding + at - line))));
    v128.store(at, power);
    total = f32x4.add(total, power);
  }
  const scale = f32x4.splat(1 / laneSum(total));
  for (let at = line; at < end; at += 16) v128.store(at, f32x4.mul(v128.load(at), scale));
}
