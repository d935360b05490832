import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { type Build, SCRATCH } from './measure.js';

/** The latest release, 0.2.0, which "before" means in every benchmark. */
const COMMIT = '9079db9';

function git(...args: string[]): string {
  return execFileSync('git', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

function buildInWorktree(): string {
  const root = join(SCRATCH, 'before');
  git('worktree', 'add', '--detach', root, COMMIT);
  process.prependOnceListener('exit', () => git('worktree', 'remove', '--force', root));
  // The release has dependencies of its own, and installing them builds it.
  execFileSync('npm', ['ci', '--silent', '--no-audit', '--no-fund'], { cwd: root, stdio: 'inherit' });
  return root;
}

let build: Build | undefined;

/** The release, built once in a temporary worktree. `WESCATTER_BENCH_BEFORE` may name a built checkout of it instead. */
export function before(): Build {
  const given = process.env.WESCATTER_BENCH_BEFORE;
  if (given && !git('-C', given, 'rev-parse', 'HEAD').startsWith(COMMIT)) {
    throw new Error(`WESCATTER_BENCH_BEFORE names ${given}, which is not a checkout of ${COMMIT}.`);
  }
  build ??= { root: given ? resolve(given) : buildInWorktree(), home: join(SCRATCH, 'home-before') };
  return build;
}
