import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Result } from '../src/core/result.js';
import { removeAtExit } from '../src/system/leftovers.js';

/** Where `.ci/install-tools` puts the peers. */
export const TOOLS = resolve(process.env.WESCATTER_TOOLS ?? '.tools');
export const PYTHON = join(TOOLS, 'peers', 'bin', 'python');
/** Holds the generated files, the cache and the results of one benchmark. */
export const SCRATCH = removeAtExit(mkdtempSync(join(tmpdir(), 'wescatter-bench-')));
export const HOME = join(SCRATCH, 'home');
/** Goes before a program to pin it to one core. */
export const ONE_CORE = ['taskset', '-c', '0'];

/** A file of real data. `WESCATTER_BENCH_DATA` names the folder. */
export function dataFile(name: string): string {
  return resolve(process.env.WESCATTER_BENCH_DATA ?? '../shared/data', name);
}

export interface Measured {
  seconds: number;
  peakMegabytes: number;
  stdout: string;
}

export type Run = Measured & { result: Result };

/** A build of the tool, with a cache of its own. */
export interface Build {
  root: string;
  home: string;
}

export const CURRENT: Build = { root: resolve('.'), home: HOME };

/** Runs a program to its end under GNU time. */
export function measure(program: string, args: string[], home: string = HOME): Measured {
  const usage = join(SCRATCH, 'usage');
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync('time', ['-f', '%M', '-o', usage, program, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { ...process.env, WESCATTER_HOME: home },
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return { seconds, peakMegabytes: Number(readFileSync(usage, 'utf8')) / 1024, stdout };
}

/** Runs one experiment command of a build, start-up included. `launcher` goes before it, such as `ONE_CORE`. */
export function runBuild({ root, home }: Build, args: string[], launcher: string[] = []): Run {
  const [program, ...rest] = [...launcher, process.execPath, join(root, 'bin', 'wescatter.js')];
  const run = measure(program, [...rest, ...args, '--json', '--out', join(SCRATCH, 'out')], home);
  return { ...run, result: JSON.parse(run.stdout) };
}

/** The same after emptying the build's cache, so that the source is read. */
export function runUncached(build: Build, args: string[]): Run {
  rmSync(build.home, { recursive: true, force: true });
  return runBuild(build, args);
}

/** Runs one experiment command of the current build. */
export function wescatter(...args: string[]): Run {
  return runBuild(CURRENT, args);
}

/**
 * Runs the sides in turn, `repeats` times over, so that a change in the machine's speed meets them all. Returns each
 * side's repeat with the median time.
 */
export function alternate<Sides extends Record<string, () => { seconds: number }>>(
  sides: Sides,
  repeats = 5,
): { [Side in keyof Sides]: ReturnType<Sides[Side]> } {
  const rounds = Array.from({ length: repeats }, () => Object.values(sides).map((side) => side()));
  const medians = Object.keys(sides).map((name, at) => [name, middle(rounds.map((round) => round[at]))]);
  return Object.fromEntries(medians);
}

function middle<T extends { seconds: number }>(runs: T[]): T {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(runs.length / 2)];
}

/** Runs the parts of a suite that `names` asks for, or else the usual ones. */
export async function runParts(
  parts: Record<string, () => unknown>,
  names: string[],
  usual: string[] = Object.keys(parts),
): Promise<void> {
  if (!names.every((name) => name in parts)) throw new Error(`The parts are ${Object.keys(parts).join(', ')}.`);
  for (const name of names.length > 0 ? names : usual) await parts[name]();
}

/** The repeat with the median time. */
export function median<T extends { seconds: number }>(repeats: number, once: () => T): T {
  return middle(Array.from({ length: repeats }, once));
}

/** Prints a figure beside its target, and whether it is met. */
export function target(what: string, value: number, bound: { atLeast: number } | { atMost: number }): void {
  const [goal, met] =
    'atLeast' in bound
      ? [`at least ${bound.atLeast}`, value >= bound.atLeast]
      : [`at most ${bound.atMost}`, value <= bound.atMost];
  console.log(`${met ? 'met   ' : 'MISSED'} ${what}: ${value.toFixed(2)} (target: ${goal})`);
}
