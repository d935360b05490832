/**
 * A signal ends the process at once, and may leave drafts, scratch folders and lock markers behind. So the name of each
 * tells which process made it, and a later run removes those whose process has ended.
 */
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** The machine, the process's number, a random part, and on Linux the process's start. */
const TAG = /(?:^|[.-])([0-9a-f]{16})-(\d+)-[0-9a-f]{8,12}(?:-(\d+))?(?:\.tmp)?$/;

export function shortHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** When a process started, in Linux's clock ticks. It tells the process from a later one that got its number. */
function startOf(pid: number): string | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? 'ended' : fields[19];
  } catch {
    return undefined;
  }
}

/** A folder may be shared with other machines, where a process's number means another process. */
const MACHINE = shortHash(hostname());

/** A new name that belongs to this process. */
export function ownTag(): string {
  return [MACHINE, process.pid, randomBytes(4).toString('hex'), startOf(process.pid) ?? []].flat().join('-');
}

/** The state of the process whose tag ends `name`. It is unknown for another machine's, and for a name without a tag. */
export function ownerOf(name: string): 'alive' | 'ended' | 'unknown' {
  const [, machine, pid, start] = TAG.exec(name) ?? [];
  if (machine !== MACHINE) return 'unknown';
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return 'ended';
  }
  return start === undefined || (startOf(Number(pid)) ?? start) === start ? 'alive' : 'ended';
}

/** Removes what ended processes have left in a folder, as far as this user may. */
export function sweep(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      if (ownerOf(name) === 'ended') rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch {
    // The folder does not exist, or is another user's.
  }
}

const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { recursive: true, force: true });
}

/** Removes a file or folder when the process exits by itself, unless it has been renamed by then. Returns the path. */
export function removeAtExit(path: string): string {
  if (!process.listeners('exit').includes(removeUnfinished)) process.once('exit', removeUnfinished);
  unfinished.add(path);
  return path;
}

/** Removes a file or folder, if it exists. */
export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
  unfinished.delete(path);
}
