import type { LearnerDefinition } from '../definition.js';
import { hoeffdingTree } from './hoeffding/index.js';

export const hoeffdingTreeLearners: LearnerDefinition[] = [hoeffdingTree];
