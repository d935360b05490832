import { closeSync, existsSync, lstatSync, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_LEARNER } from '../core/learners/registry.js';
import type { Result } from '../core/result.js';
import type { StreamRequest } from '../core/stream-record.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback } from '../core/support/feedback.js';
import { draftOf } from '../data/files.js';
import { openStream } from '../data/stream.js';
import { openModel, protocolLike, streamLike } from '../store/model.js';
import { newResult } from '../store/results.js';
import { type EngineRequest, withEngines } from './hosts/engines.js';
import { checkWidth, chooseLearner, type LearnerRequest, type ProtocolRequest, planRun } from './plan.js';
import { type RunFiles, runWatched } from './watched-run.js';

export interface RunRequest extends RunFiles {
  stream: StreamRequest;
  /** Without a name: the model's learner, or else the default one. */
  learner: Partial<LearnerRequest>;
  protocol: ProtocolRequest;
  engine: EngineRequest;
  /** A saved model to go on from. */
  fromModel?: string;
}

/** Links are followed, so that two names of one file are equal, and writing the file does not replace the link. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** Where to write. Finds out now, and not after the run, that it is impossible or would replace a needed file. */
function outputPath(flag: string, path: string | undefined, needed: (string | undefined)[]): string | undefined {
  if (path === undefined) return undefined;
  if (path === '' || path === '-' || statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new UserError(`${flag} "${path}" is not a file.`, 'the name of a file, not of a folder, a pipe or a device');
  }
  const real = realPath(path);
  if (needed.some((other) => other !== undefined && realPath(other) === real)) {
    throw new UserError(`${flag} would replace ${path}, which this run also uses.`, 'another name');
  }
  const draft = draftOf(real);
  closeSync(openSync(draft, 'w'));
  rmSync(draft);
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? real : path;
}

/** One learner on one stream, with its partitions in parallel. */
export async function runSingle(request: RunRequest, feedback: Feedback): Promise<Result> {
  const { fromModel, checkpoints } = request;
  const inputs = [request.stream.source, request.learner.name].filter((name) => name && existsSync(name));
  const saveModel = outputPath('--save-model', request.saveModel, inputs);
  const predictions = outputPath('--predictions', request.predictions, [...inputs, saveModel, fromModel]);
  const model = fromModel === undefined ? undefined : await openModel(fromModel, request.learner, feedback);
  const learner =
    model?.chosen ?? (await chooseLearner({ ...request.learner, name: request.learner.name ?? DEFAULT_LEARNER }));
  const source = model ? streamLike(model, request.stream) : request.stream;
  const protocol = model ? protocolLike(model, request.protocol) : request.protocol;
  return withEngines(request.engine, async ({ local, compute }) => {
    const stream = await openStream(source, local, feedback, {
      known: model && { schema: model.schema, target: model.target },
      admit: (name, features) => checkWidth(learner, name, features),
    });
    try {
      const plan = planRun(await stream.table(protocol.seed), learner, protocol);
      if (plan.protocol.query === 'own' && request.protocol.query !== undefined) {
        feedback.notice(`${plan.learner.name} chooses the rows to label itself, so --query does not apply.`);
      }
      const run = await runWatched(plan, { saveModel, predictions, checkpoints }, { engine: compute, feedback, model });
      return newResult('run', compute, [run]);
    } finally {
      await stream.close();
    }
  });
}
