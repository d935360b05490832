import type { Encoding, RowSource } from '../../../kernels/linear/encoded-rows.js';
import { type LinearHeap, newLinearHeap } from '../../../kernels/linear/kernels.js';
import { LinearModel, type NormalEquations } from '../../../kernels/linear/linear-model.js';
import { testTask, trainTask } from '../../passes.js';
import type { LabelledRows } from '../../task.js';

/** Never changed in place, so a thread may keep it loaded. */
export interface Hyperplanes {
  encoding: Encoding;
  classes: number;
  /** Classes x inputs. */
  weights: Float64Array;
}

let heap: LinearHeap | undefined;
let model: LinearModel | undefined;
let loaded: Hyperplanes | undefined;

/** This thread's model, which is valid until the next call. */
export function modelOf(planes: Hyperplanes): LinearModel {
  if (model?.encoding !== planes.encoding) {
    heap ??= newLinearHeap();
    heap.reset();
    model = new LinearModel(heap, planes.encoding, planes.classes);
  }
  if (loaded !== planes) model.load(planes.weights);
  loaded = planes;
  return model;
}

export const testPass = testTask<Hyperplanes, null>('linear.test', (planes, rows, predictions) => {
  const own = modelOf(planes);
  for (let start = 0; start < rows.count; start += own.pieceRows) {
    const count = Math.min(own.pieceRows, rows.count - start);
    predictions.add(count, own.score(rows, start, count));
  }
  return null;
});

/** One partition's part of the normal equations, about the given weights. */
export const trainPass = trainTask<Hyperplanes, NormalEquations>('linear.train', (planes, { labelled }) =>
  modelOf(planes).equations(labelled, labelled.labels),
);

function someOf(labelled: LabelledRows, rows: readonly number[]): RowSource {
  return {
    read(target, start, count) {
      for (let at = 0; at < count; at++) labelled.read(target.subarray(at * labelled.width), rows[start + at], 1);
    },
  };
}

/** For each class, X'X of the partition's rows of that class, or null if it has none. */
export const trainByClassPass = trainTask<Hyperplanes, (Float64Array | null)[]>(
  'linear.train-by-class',
  (planes, { labelled }) => {
    const rowsOfClass = Array.from({ length: planes.classes }, (): number[] => []);
    for (let row = 0; row < labelled.count; row++) rowsOfClass[labelled.labels[row]].push(row);
    return rowsOfClass.map((rows) =>
      rows.length === 0 ? null : modelOf(planes).equations(someOf(labelled, rows), new Uint16Array(rows.length)).gram,
    );
  },
);
