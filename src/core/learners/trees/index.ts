import type { LearnerDefinition } from '../definition.js';
import { arf, srp } from './ensemble/forests.js';
import { leveragingBagging } from './ensemble/leveraging-bagging.js';
import { sleade } from './ensemble/sleade.js';
import { hoeffdingAdaptiveTree } from './single/adaptive-tree.js';
import { efdt } from './single/efdt.js';
import { hoeffdingTree } from './single/hoeffding-tree.js';
import { naiveBayes } from './single/naive-bayes.js';

export const treeLearners: LearnerDefinition[] = [
  hoeffdingTree,
  hoeffdingAdaptiveTree,
  efdt,
  naiveBayes,
  leveragingBagging,
  arf,
  srp,
  sleade,
];
