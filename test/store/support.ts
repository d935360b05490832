import { text } from 'node:stream/consumers';
import { SILENT } from '../../src/core/support/feedback.js';
import { predictStream } from '../../src/run/predict.js';
import { runSingle } from '../../src/run/single/run.js';

class Interruption extends Error {}

/** Runs until `rows` rows are done and checkpointed, and stops there. */
export async function runUntil(rows, request) {
  const update = (done) => {
    if (done >= rows) throw new Interruption();
  };
  const feedback = {
    ...SILENT,
    progress: (title) => (title === request.learner.name ? { update, finish() {} } : SILENT.progress()),
  };
  const ended = await runSingle(
    { ...request, checkpoints: { ...request.checkpoints, everySeconds: 0 } },
    feedback,
  ).catch((error) => error);
  if (!(ended instanceof Interruption))
    throw ended instanceof Error ? ended : new Error('The run was not interrupted.');
}

/** The result of going on from a checkpoint, and the notices on the way. */
export async function resume(request) {
  const notices = [];
  const feedback = { ...SILENT, notice: (text) => notices.push(text) };
  const result = await runSingle({ ...request, checkpoints: { ...request.checkpoints, resume: true } }, feedback);
  return { result, notices };
}

/** What `predict` prints. */
export async function predictedText(model, stream) {
  let printed = '';
  await predictStream({ model, stream, seed: 1, engine: { workers: 1 } }, SILENT, async (pieces) => {
    printed = await text(pieces);
  });
  return printed;
}

/** A number, a number with a large offset and a colour, which decide among three classes. */
export function shopRows(from, to) {
  return Array.from({ length: to - from }, (_, at) => {
    const row = from + at;
    const size = ((row * 7919) % 101) / 10;
    const colour = ['red', 'green', 'blue'][(row * row + (row >> 2)) % 3];
    const kind = colour === 'blue' ? 'sky' : size > 5 ? 'big' : 'small';
    return { size, code: 20_240_101 + ((row * 31) % 17), colour, kind };
  });
}

export function csv(rows, columns = Object.keys(rows[0])) {
  return [columns, ...rows.map((row) => columns.map((name) => row[name]))].map((cells) => `${cells}\n`).join('');
}
