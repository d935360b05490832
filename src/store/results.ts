import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, parse } from 'node:path';
import type { Engine } from '../core/engine.js';
import { RESULT_FORMAT, type Result, type RunResult } from '../core/result.js';
import { UserError } from '../core/support/errors.js';
import { packageFile, writeWhole } from '../system/files.js';
import type { ParsedResult } from './result-schema.js';

export function toolVersion(): string {
  return JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
}

export function newResult(command: string, engine: Engine, runs: RunResult[]): Result {
  const environment = {
    version: toolVersion(),
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    cpu: cpus()[0]?.model ?? 'unknown',
    engine: engine.name,
    workers: engine.workers,
    date: new Date().toISOString(),
  };
  return { format: RESULT_FORMAT, command, environment, runs };
}

/** JSON without what may differ between two equal experiments. */
export function stableJson(value: unknown): string {
  return JSON.stringify(value, (key, item) => (key === 'timing' || key === 'environment' ? undefined : item));
}

/** Starts with the config's name, if there is one, and ends in a hash of the whole result, so only a repeat of the same experiment gets the same name. */
export function fileStem(result: Result): string {
  const [first] = result.runs;
  const words = [result.command, first?.stream.name, result.command === 'run' ? first?.learner.name : ''];
  const readable = (result.config ? parse(result.config).name : words.join(' ')).match(/[a-z0-9]+/gi) ?? [];
  const hash = createHash('sha256').update(stableJson(result)).digest('hex');
  return `${readable.join('-').slice(0, 80)}-${hash.slice(0, 10)}`;
}

/** Writes the result as JSON and beside it each rendering, keyed by its file extension. Returns the paths. */
export function saveResult(result: Result, folder: string, renderings: Record<string, string> = {}): string[] {
  const stem = join(folder, fileStem(result));
  return Object.entries({ json: `${JSON.stringify(result, null, 1)}\n`, ...renderings }).map(([extension, text]) => {
    writeWhole(`${stem}.${extension}`, text);
    return `${stem}.${extension}`;
  });
}

async function parsedFile(path: string): Promise<ParsedResult> {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status) throw new UserError(`Cannot read ${path}: no such file.`, 'check the path');
  const { parseResult } = await import('./result-schema.js');
  return parseResult(new TextDecoder().decode(readFileSync(path)), path, status.mtime);
}

/** A result exactly as it was stored, for `verify` to compare with. It refuses one that is damaged or of a later format. */
export async function readStoredResult(path: string): Promise<Result> {
  return (await parsedFile(path)).stored;
}

/**
 * Reads a result that any release has saved. A setting that did not exist then has the value that was in force, and a
 * metric that did not exist is null.
 *
 * @example
 * const { runs } = await readResult('results/run-sea-wescatternet-0123456789.json');
 * console.log(runs[0].summary.accuracy);
 */
export async function readResult(path: string): Promise<Result> {
  return (await parsedFile(path)).complete;
}

/** The paths, with each folder replaced by the JSON files in it. */
export function resultFiles(paths: string[]): string[] {
  return paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
    const names = readdirSync(path).filter((name) => name.endsWith('.json'));
    if (names.length === 0) throw new UserError(`There is no result in ${path}.`, 'the folder that --out named');
    return names.sort().map((name) => join(path, name));
  });
}
