import type { LearnerDefinition } from '../core/learners/definition.js';
import { builtInLearner } from '../core/learners/registry.js';

/** Whether the name stands for a module, a program or a Python class. A name from a stored file must then be refused. */
export function isOwnLearner(name: string): boolean {
  return /^(exec|py):|[\\/]|\.([cm]?js|py)$/.test(name);
}

/** A user's learner has to be started to tell what it declares, so that is done only on request. */
export interface Wanted {
  /** Its `options`, `tuning` and `variants`. A program that cannot tell them declares none. */
  withOptions?: boolean;
  /** The same, but a program that cannot tell them is an error. */
  withVariants?: boolean;
}

/** The learner that the user named. */
export async function findLearner(
  name: string,
  { withOptions, withVariants }: Wanted = {},
): Promise<LearnerDefinition> {
  if (!isOwnLearner(name)) return builtInLearner(name);
  const { ownLearner, withDeclarations } = await import('./definition.js');
  const definition = ownLearner(name);
  return withOptions || withVariants ? withDeclarations(definition, { mustTell: Boolean(withVariants) }) : definition;
}
