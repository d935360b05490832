import { LEARNERS } from '../../core/learners/registry.js';
import { UserError } from '../../core/support/errors.js';
import { findLearner } from '../../plugins/find.js';
import type { LearnerRequest } from '../plan/learner.js';
import type { GridRequest } from './request.js';

/**
 * The grid with each learner replaced by its variants: the named ones, or all.
 * A variant that changes the partitions is about speed, so naming it makes the runs go one at a time.
 */
export async function ablation(request: GridRequest, named?: string[]): Promise<GridRequest> {
  const learners: LearnerRequest[] = [];
  let aboutTime = false;
  for (const learner of request.learners) {
    const { name, variants } = await findLearner(learner.name, { withVariants: true });
    if (!variants) {
      const able = LEARNERS.filter((other) => other.variants).map((other) => other.name);
      throw new UserError(
        `${name} declares no variants.`,
        `one of ${able.join(', ')}, or compare with --sweep KEY=A,B`,
      );
    }
    learners.push(...(named ?? Object.keys(variants)).map((variant) => ({ ...learner, variant })));
    aboutTime ||= named?.some((variant) => variants[variant]?.partitions) ?? false;
  }
  return { ...request, learners, timed: request.timed ?? aboutTime };
}
