import type { LearnerDefinition } from '../definition.js';
import { linear } from '../linear/index.js';
import { hoeffdingTree } from '../trees/hoeffding/index.js';
import { resetOnDrift } from './reset-on-drift.js';
import { selfTraining } from './self-training.js';

export const wrapperLearners: LearnerDefinition[] = [resetOnDrift(hoeffdingTree), selfTraining(linear)];
