import { type Assignment, work } from '../../engines/team/serve.js';

/** The entry of a pool thread. */
export default function entry(assignment: Assignment): Promise<unknown> {
  return work(assignment, async () => (await import('../engines.js')).performJobs);
}
