import { runGrid } from '../../src/run/grid/run-grid.js';

/** A grid on this thread, over one small generated stream unless told otherwise. */
export function smallGrid(request = {}, execution = {}) {
  const defaults = { streams: [{ source: 'sea:rows=1200' }], learners: [{ name: 'linear' }], batches: [300] };
  return runGrid({ ...defaults, protocol: { seed: 1 }, ...request }, { engine: { workers: 1 }, ...execution });
}

/** A copy of a real run with some fields of its parts replaced. */
export function altered(run, changes) {
  const parts = Object.entries(changes).map(([part, fields]) => [part, { ...run[part], ...fields }]);
  return { ...run, ...Object.fromEntries(parts) };
}

/** Rows of two features in which the first decides the class, but for every seventh row. */
export function csvRows(count = 600, [low, high] = ['no', 'yes']) {
  const rows = Array.from({ length: count }, (_, at) => {
    const first = (at * 37) % 101;
    return `${first},${(at * 11) % 13},${first > 50 !== (at % 7 === 0) ? high : low}`;
  });
  return `a,b,label\n${rows.join('\n')}\n`;
}

/** A learner module that always answers one class. It runs `before` when it is created, and logs that to `started`. */
export function constantLearner(label = 0, before = '') {
  return `import { appendFileSync, existsSync } from 'node:fs';
export async function create({ classes }, options, seed) {
  appendFileSync('started', seed + '\\n');
  ${before}
  return {
    predict: async ({ rows }) => new Float32Array(rows * classes.length).map((_, at) => at % classes.length === ${label}),
    learn: async () => ({}),
  };
}`;
}
