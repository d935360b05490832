/**
 * Keeps `results/reference/`, which CI verifies, so that no figure can move unnoticed. Use generated streams, so that
 * verifying needs no data.
 *
 *     npm run reference -- NAME compare sea:rows=2000 --learners linear    adds a result
 *     npm run reference -- --again                                         replaces those whose figures have moved
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { columnName, type Result } from '../src/core/result.js';
import { distinct } from '../src/core/support/collections.js';
import { reviveError } from '../src/core/support/errors.js';
import { SILENT } from '../src/core/support/feedback.js';
import { withEngines } from '../src/run/engines.js';
import { GridRunner } from '../src/run/grid/runner.js';
import { differencesOf } from '../src/run/verify/differences.js';
import { replayCells, replayedResult } from '../src/run/verify/replay.js';
import { newResult, resultFiles } from '../src/store/results.js';
import { writeWhole } from '../src/system/files.js';

const FOLDER = join('results', 'reference');

/** Each run has a line of its own, so that a diff shows which have moved. */
function write(path: string, { runs, ...rest }: Result): void {
  const lines = runs.map((run) => JSON.stringify(run)).join(',\n');
  writeWhole(path, `${JSON.stringify(rest).slice(0, -1)},"runs":[\n${lines}\n]}\n`);
}

function add(path: string, command: string[]): void {
  const scratch = mkdtempSync(join(tmpdir(), 'wescatter-reference-'));
  const args = ['bin/wescatter.js', ...command, '--json', '--out', scratch];
  try {
    write(path, JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 })));
  } finally {
    rmSync(scratch, { recursive: true });
  }
  console.log(`Wrote ${path}.`);
}

async function makeAgain(path: string): Promise<void> {
  const { stored, runs: recorded } = await replayedResult(path);
  const cells = await replayCells(recorded, { learners: [], streams: [] }, path);
  recorded.forEach(({ learner: { tuned } }, at) => {
    cells[at].tuning = tuned && { candidates: tuned.candidates.map(({ options }) => options), metric: tuned.metric };
  });
  await withEngines({ workers: 1 }, async (engines) => {
    const outcomes = await new GridRunner(cells, engines, SILENT, { isReplay: true }).run();
    let hasMoved = false;
    const runs = outcomes.map((outcome, at) => {
      if ('error' in outcome) throw reviveError(outcome.error);
      const moved = differencesOf(stored.runs[at], outcome.run, 0).map(({ figure }) => figure.replace(/\[.*/, ''));
      if (moved.length > 0) console.log(`${path}, ${columnName(outcome.run.learner)}: ${distinct(moved).join(', ')}`);
      hasMoved ||= moved.length > 0;
      return { ...outcome.run, pinned: recorded[at].pinned };
    });
    if (hasMoved) write(path, { ...newResult(stored.command, engines.compute, runs), view: stored.view });
  });
}

const [name, ...command] = process.argv.slice(2);
const path = join(FOLDER, `${name}.json`);

if (name === '--again') {
  for (const stored of resultFiles([FOLDER])) await makeAgain(stored);
} else if (command.length > 0 && !existsSync(path)) {
  add(path, command);
} else {
  console.error(`Usage: npm run reference -- --again, or NAME COMMAND... with a NAME that ${FOLDER} does not have yet`);
  process.exitCode = 2;
}
