/** Turns recorded runs back into the cells of a grid. */

import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isOwnCode } from '../../core/own-parts.js';
import type { Result, RunResult } from '../../core/result.js';
import type { StreamRecord } from '../../core/stream-record.js';
import { distinct } from '../../core/support/collections.js';
import { UserError } from '../../core/support/errors.js';
import { requestOfFormat1 } from '../../store/migrations/request.js';
import { readResult, readStoredResult } from '../../store/results.js';
import { chooseLearner, type LearnerRequest, ownCodesOf, withOwnCode } from '../execution/learner.js';
import type { Cell } from '../grid/request.js';

/** What the user names again, because a result cannot or may not supply it. */
export interface Replacements {
  /** Own learners. One with an alias stands in for the recorded learner of that alias. */
  learners: LearnerRequest[];
  /** PATH, or NAME=PATH where a result has several streams. */
  streams: string[];
}

async function codesOf({ learner, protocol }: RunResult): Promise<string[]> {
  return [...(await ownCodesOf(learner)), ...[protocol.query].filter(isOwnCode)];
}

/** A result may come from anyone, so the only command that is ever started is one that the user has typed. */
async function trustedRun(run: RunResult, codes: string[], named: LearnerRequest[], path: string): Promise<RunResult> {
  let { learner, protocol } = run;
  for (const [at, code] of (await codesOf(run)).entries()) {
    const match =
      named.find(({ name }) => name === code) ??
      named.find(({ alias }) => at === 0 && alias !== undefined && alias === learner.alias) ??
      (codes.length === 1 && named.length === 1 ? named[0] : undefined);
    if (!match) {
      throw new UserError(
        `${path} was made with ${JSON.stringify(code)}, and verify starts no code that only a file names.`,
        'if you trust it, name it again with --learner',
      );
    }
    learner = withOwnCode(learner, code, match.name);
    if (protocol.query === code) protocol = { ...protocol, query: match.name };
  }
  return { ...run, learner, protocol };
}

/** A recorded path is relative to where the command ran: here, or else beside the result or above it. */
function foundFile(source: string, resultPath: string): string | undefined {
  if (isAbsolute(source)) return source;
  const places = [source, join(dirname(resultPath), source), join(dirname(resultPath), '..', source)];
  return places.find(
    (place) => existsSync(place) || existsSync(place.replace(/(?<=\.zip)#.*|[^/]*[*?[{].*/i, '') || '.'),
  );
}

function sourceOf(
  { name, kind, request: { source } }: StreamRecord,
  runs: RunResult[],
  given: string[],
  path: string,
): string {
  const files = runs.flatMap(({ stream }) => (['file', 'stdin'].includes(stream.kind) ? stream.request.source : []));
  const named = given.find((text) => text.startsWith(`${name}=`))?.slice(name.length + 1);
  if (named !== undefined) return named;
  if (given.length === 1 && files.length > 0 && files.every((file) => file === source)) return given[0];
  if (kind === 'stdin' || source === '-')
    throw new UserError(`${path} was made from a pipe.`, '--stream FILE, or pipe the rows again with --stream -');
  if (kind !== 'file') return source;
  const found = foundFile(source, path);
  if (found !== undefined) return found;
  throw new UserError(
    `${path} was made from ${source}, which is not there.`,
    'run verify in the folder where the result was made, or add --stream NAME=PATH',
  );
}

/** A stored result, whose figures are compared as they were stored, and its runs as they must be asked for today. */
export async function replayedResult(path: string): Promise<{ stored: Result; runs: RunResult[] }> {
  const [stored, { runs }] = [await readStoredResult(path), await readResult(path)];
  if (stored.format > 1) return { stored, runs };
  return {
    stored: { ...stored, runs: stored.runs.map((run, at) => ({ ...run, protocol: runs[at].protocol })) },
    runs: runs.map((run) => ({ ...run, stream: { ...run.stream, request: requestOfFormat1(run.stream) } })),
  };
}

export async function replayCells(
  runs: RunResult[],
  { learners, streams }: Replacements,
  path: string,
): Promise<Cell[]> {
  const cells: Cell[] = [];
  const codes = distinct((await Promise.all(runs.map(codesOf))).flat());
  for (const run of runs) {
    const { stream, learner, protocol, live } = await trustedRun(run, codes, learners, path);
    if (live)
      throw new UserError(
        `${path} was made by live, which does not keep its rows.`,
        'run the same rows from a file, and verify that result',
      );
    if (protocol.fromModel !== undefined)
      throw new UserError(
        `${path} continued from a saved model, which a result does not hold.`,
        'verify the run that made the model',
      );
    const { labelsFrom } = stream.request;
    cells.push({
      learner: await chooseLearner(learner),
      stream: {
        ...stream.request,
        source: sourceOf(stream, runs, streams, path),
        ...(labelsFrom !== undefined && { labelsFrom: foundFile(labelsFrom, path) ?? labelsFrom }),
      },
      protocol: { ...protocol, query: protocol.query === 'own' ? undefined : protocol.query },
      // The whole dataset would not be the rows of the result, so downloading it cannot help.
      offline: /^(partial|altered) copy/.test(stream.partial ?? ''),
      swept: [`labels ${protocol.labels}`],
      pinned: [],
    });
  }
  return cells;
}
