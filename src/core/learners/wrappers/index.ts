import type { LearnerDefinition } from '../definition.js';
import { linear } from '../linear/index.js';
import { hoeffdingTree } from '../trees/single/hoeffding-tree.js';
import { resetOnDrift } from './reset-on-drift.js';
import { selfTraining } from './self-training.js';

export const wrapperLearners: LearnerDefinition[] = [resetOnDrift(hoeffdingTree), selfTraining(linear)];
