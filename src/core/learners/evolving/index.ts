import type { LearnerDefinition } from '../definition.js';
import { devfnn } from './systems/devfnn.js';
import { dsscn } from './systems/dsscn.js';
import { pensemble } from './systems/pensemble.js';
import { pensemblePlus } from './systems/pensemble-plus.js';
import { scalablePanfis } from './systems/scalable-panfis.js';

export const evolvingLearners: LearnerDefinition[] = [scalablePanfis, pensemble, pensemblePlus, dsscn, devfnn];
