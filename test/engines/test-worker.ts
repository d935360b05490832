// The tasks, residents and worker entry of threads.test.ts.
import { threadId } from 'node:worker_threads';
import { Failure } from '../../src/core/support/errors.js';
import { Host } from '../../src/engines/host/host.js';
import { serve } from '../../src/engines/team/serve.js';

const sumTask = {
  name: 'sum',
  run(behaviour, features) {
    if (behaviour === 'throw') throw new Failure('It failed.', 'a remedy');
    if (behaviour === 'exit') process.exit(7);
    if (behaviour === 'slow') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    return { sum: features.reduce((sum, value) => sum + value), thread: threadId };
  },
};

export const counterKind = {
  name: 'counter',
  create(start) {
    if (start < 0) throw new Error(`No counter starts at ${start}.`);
    let count = start;
    return {
      add(step) {
        count += step;
        return count;
      },
      /** Waits, for a few seconds at most, until all have arrived. Returns how many have. */
      meet({ memory, expected }) {
        const arrived = new Int32Array(memory.buffer);
        Atomics.add(arrived, 0, 1);
        for (let tries = 0; tries < 500 && Atomics.load(arrived, 0) < expected; tries++)
          Atomics.wait(arrived, 1, 0, 10);
        return Atomics.load(arrived, 0);
      },
    };
  },
};

export const HOST = new Host([{ tasks: [sumTask], residents: [counterKind] }]);

async function routine(input) {
  if (input === 'exit') process.exit(7);
  await new Promise((done) => {
    setTimeout(() => {
      if (input === 'crash') throw new Error('lost');
      done();
    }, Number(input) || 0);
  });
  return input;
}

export default async function work(assignment) {
  if (!Array.isArray(assignment)) return serve(HOST, assignment);
  return { outputs: await Promise.all(assignment.map(({ input }) => routine(input))) };
}
