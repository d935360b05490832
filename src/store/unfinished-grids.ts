/** Which runs a grid has, and which of them it has finished. The log is there only until the grid ends. */
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Result } from '../core/result.js';
import { writeWhole, writing } from '../system/files.js';
import { remove, shortHash } from '../system/leftovers.js';
import { readStoredRun, runsFolder } from './finished-runs.js';

const NOT_FINISHED = { message: 'The grid has not finished this run.', exitCode: 1 };

/** The first line of a log. Each further one has the place of a finished run, and its file. */
export interface GridHeading extends Pick<Result, 'command' | 'config' | 'view'> {
  runs: { id: string; description: string; pinned: string[] }[];
}

function logsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.grid')).map((name) => join(folder, name));
}

/** A log that is damaged, or that another grid has just removed, counts as absent. */
function readLog(path: string): { heading: GridHeading; files: Map<number, string> } | undefined {
  try {
    const [heading, ...lines] = readFileSync(path, 'utf8').split('\n').slice(0, -1);
    const log = { heading: JSON.parse(heading), files: new Map<number, string>(lines.map((line) => JSON.parse(line))) };
    return Array.isArray(log.heading.runs) ? log : undefined;
  } catch {
    return undefined;
  }
}

export class GridLog {
  private readonly folder: string;
  private readonly path: string;

  constructor(
    out: string,
    private readonly heading: GridHeading,
  ) {
    this.folder = runsFolder(out);
    this.path = join(this.folder, `${shortHash(heading)}.grid`);
  }

  /** A grid that is started again adds to its earlier log. */
  add(place: number, file: string): void {
    if (!existsSync(this.path)) writeWhole(this.path, `${JSON.stringify(this.heading)}\n`);
    writing(this.path, () => appendFileSync(this.path, `${JSON.stringify([place, basename(file)])}\n`));
  }

  /** It also ends every earlier grid that had no other runs than these. */
  end(): void {
    const ids = new Set(this.heading.runs.map(({ id }) => id));
    const isCovered = (path: string): boolean => readLog(path)?.heading.runs.every(({ id }) => ids.has(id)) ?? true;
    for (const path of logsIn(this.folder).filter(isCovered)) remove(path);
  }
}

async function resultOf(folder: string, path: string): Promise<Result | undefined> {
  const log = readLog(path);
  if (!log) return undefined;
  const { runs: planned, ...grid } = log.heading;
  const finished: Result[] = [];
  const failures: Result['failures'] = [];
  for (const [place, { description, pinned }] of planned.entries()) {
    const file = log.files.get(place);
    const stored = file === undefined ? undefined : await readStoredRun(join(folder, basename(file)));
    if (stored) finished.push(pinned.length > 0 ? { ...stored, runs: [{ ...stored.runs[0], pinned }] } : stored);
    else failures.push({ run: description, error: NOT_FINISHED });
  }
  const last = finished.at(-1);
  return last && { ...last, ...grid, runs: finished.flatMap(({ runs }) => runs), failures };
}

/** A result for each grid that has finished some runs into `out` and has not ended. The other runs are its failures. */
export async function unfinishedResults(out: string): Promise<Result[]> {
  const folder = runsFolder(out);
  const results = await Promise.all(logsIn(folder).map((path) => resultOf(folder, path)));
  return results.filter((result) => result !== undefined);
}
