import { LEARNERS } from '../../core/learners/registry.js';
import { Host } from '../../engines/host/host.js';

/** This thread's host, which knows the tasks and residents of every built-in learner. */
export const HOST: Host = new Host(LEARNERS);
