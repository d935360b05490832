import { before } from './before.js';
import { printRun, printSpeed } from './describe.js';
import { alternate, type Build, CURRENT, type Run, runBuild, target } from './measure.js';

export interface Contest {
  what: string;
  run(build: Build): Run;
  /** Whether both builds run once first, to fill their caches. */
  cached: boolean;
  /** How often each side runs: 5 by default, and more where runs are short. */
  repeats?: number;
  peer?: { name: string; side(): { seconds: number } };
  /** The least speed that is aimed at, over the release (by default 1) and over the peer. */
  targets?: { before?: number; peer?: number };
}

const MOST_MEGABYTES = 350;

/** The arguments after the suite's name. `--no-peer` leaves the peer out, which saves most of the time. */
export const PART_NAMES: string[] = process.argv.slice(3).filter((name) => name !== '--no-peer');
export const WITH_PEER: boolean = !process.argv.includes('--no-peer');

export function printRatio(what: string, ratio: number, atLeast?: number): void {
  if (atLeast === undefined) console.log(`       ${what}: ${ratio.toFixed(2)}`);
  else target(what, ratio, { atLeast });
}

/** A contest's `run` for a command that reads from the cache. */
export function fromCache(args: string[]): Pick<Contest, 'run' | 'cached'> {
  return { run: (build) => runBuild(build, args), cached: true };
}

/** Times the current build, the release and a peer in turn, and prints their medians and ratios. */
export function contest({ what, run, cached, repeats, peer, targets = {} }: Contest): void {
  const builds = { now: () => run(CURRENT), earlier: () => run(before()) };
  if (cached) alternate(builds, 1);
  const { now, earlier, other } = alternate({ ...builds, other: peer?.side ?? (() => ({ seconds: 0 })) }, repeats);
  printRun(what, now);
  printRun('  before', earlier);
  if (peer) printSpeed(`  ${peer.name}`, now.result.runs[0].stream.rows, other.seconds);
  printRatio(`${what}, speed over before`, earlier.seconds / now.seconds, targets.before ?? 1);
  if (peer) printRatio(`${what}, speed over ${peer.name}`, other.seconds / now.seconds, targets.peer);
  target(`${what}, peak megabytes`, now.peakMegabytes, { atMost: MOST_MEGABYTES });
}
