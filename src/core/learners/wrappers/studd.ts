import type { Schema } from '../../schema.js';
import { resolveOptions } from '../../settings/options.js';
import { argmax } from '../../support/arrays.js';
import type { Snapshot } from '../../support/snapshot.js';
import { MemoryBatch } from '../../task.js';
import type { BatchDetector, Detector } from '../parts/detectors/detector.js';
import { hoeffdingTree } from '../trees/single/hoeffding-tree.js';
import { freeOracle } from './base-access.js';
import { packWithBase, unpackWithBase } from './nested-snapshot.js';
import type { BaseLearner } from './wrapper.js';

const STUDENT_OPTIONS = resolveOptions('student', hoeffdingTree.options ?? {}, {
  gracePeriod: 50,
  splitConfidence: 0.01,
  megabytes: 32,
});

/**
 * STUDD (Cerqueira, Gomes, Bifet and Torgo 2022): a student learns to imitate the model, and `detector` watches how often
 * the two disagree. The model goes on learning here, and so the student, a Hoeffding tree, does too.
 */
export async function studd(firstSchema: Schema, detector: Detector, snapshot?: Snapshot): Promise<BatchDetector> {
  let schema = firstSchema;
  const createStudent = (saved?: Snapshot): BaseLearner | Promise<BaseLearner> =>
    hoeffdingTree.create(schema, STUDENT_OPTIONS, 0, saved);
  const fresh = () => ({ disagreements: detector.start(), hasLearned: false });
  const saved = snapshot && unpackWithBase<ReturnType<typeof fresh>>(snapshot);
  let state = saved?.state ?? fresh();
  let student = await createStudent(saved?.base);
  return {
    async observe(arrived, modelScores) {
      const scores = await modelScores();
      if (!scores) return undefined;
      const classes = schema.classes.length;
      const batch = new MemoryBatch(arrived.index, arrived.rows, arrived.features());
      const taught = new Int16Array(batch.rows).map((_, row) => argmax(scores, row * classes, classes));
      const guessed = await student.predict(batch);
      for (let row = 0; state.hasLearned && row < batch.rows; row++) {
        if (
          detector.update(state.disagreements, +(argmax(guessed, row * classes, classes) !== taught[row])) !== 'drift'
        )
          continue;
        state = fresh();
        student = await createStudent();
        return { at: row };
      }
      await student.learn(batch, freeOracle(taught, 0, batch.index));
      state.hasLearned = true;
      return undefined;
    },
    grow(grown) {
      schema = grown;
      return student.grow?.(grown);
    },
    snapshot: async () => packWithBase(state, await (student as Required<BaseLearner>).snapshot()),
  };
}
