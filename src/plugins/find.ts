import type { LearnerDefinition } from '../core/learners/definition.js';
import { builtInLearner } from '../core/learners/registry.js';

/** Whether the name stands for a module or a program. A name read from a stored file must then be refused. */
export function isOwnLearner(name: string): boolean {
  return name.startsWith('exec:') || /[\\/]|\.([cm]?js|py)$/.test(name);
}

/** The learner that the user named. An own learner has its variants only on request, since it is started to tell them. */
export async function findLearner(name: string, { withVariants = false } = {}): Promise<LearnerDefinition> {
  if (!isOwnLearner(name)) return builtInLearner(name);
  const { ownLearner, ownVariants } = await import('./definition.js');
  const definition = ownLearner(name);
  return withVariants ? { ...definition, variants: await ownVariants(definition) } : definition;
}
