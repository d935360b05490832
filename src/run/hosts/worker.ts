import { largeBuffers } from '../../engines/team/orders.js';
import { serve } from '../../engines/team/serve.js';
import type { Assignment } from '../../engines/threads.js';
import { HOST } from './host.js';

/** The entry of a pool thread. A host needs only the learners' tasks, so the rest is loaded for the first routine. */
export default async function work(assignment: Assignment): Promise<unknown> {
  if (!Array.isArray(assignment)) return serve(HOST, assignment);
  const [{ move, transferableSymbol, valueSymbol }, { answerJobs }] = await Promise.all([
    import('piscina'),
    import('./jobs.js'),
  ]);
  const reply = await answerJobs(assignment);
  return move({ [transferableSymbol]: [...largeBuffers(reply)], [valueSymbol]: reply } as never);
}
