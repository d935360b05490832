/** Starts a learner's process so that neither it nor its own children can outlive this process. */
import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { packageFile } from '../system/files.js';

export const PROTOCOL_VERSION = 1;

/** Windows has no process groups. There, Node's children end with it anyway. */
const HAS_GROUPS = process.platform !== 'win32';

export interface Launched {
  child: ChildProcessWithoutNullStreams;
  /** Ends the process and all that it started. Only the first call does anything. */
  kill(): void;
}

function environment(): NodeJS.ProcessEnv {
  const PYTHONPATH = [process.env.PYTHONPATH, packageFile('python')].filter(Boolean).join(delimiter);
  return { PYTHONHASHSEED: '0', ...process.env, PYTHONPATH, WESCATTER_PROTOCOL: String(PROTOCOL_VERSION) };
}

/**
 * A process that is killed outright runs no exit handler, but the system closes its pipes. So a shell waits for the
 * end of a pipe from this process, and then kills the group.
 */
function startWatchdog(group: number): ChildProcess {
  const script = `read line; kill -s KILL -- -${group}`;
  return spawn('/bin/sh', ['-c', script], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).on(
    'error',
    () => {},
  );
}

function killGroup(group: number): void {
  try {
    process.kill(-group, 'SIGKILL');
  } catch {
    // All of its processes have ended already.
  }
}

export function launch([command, ...args]: string[]): Launched {
  const child = spawn(command, args, { env: environment(), detached: HAS_GROUPS });
  const group = HAS_GROUPS ? child.pid : undefined;
  const watchdog = group === undefined ? undefined : startWatchdog(group);
  let isKilled = false;
  function kill(): void {
    if (isKilled) return;
    isKilled = true;
    if (group === undefined) child.kill('SIGKILL');
    else killGroup(group);
    watchdog?.kill('SIGKILL');
  }
  return { child, kill };
}
