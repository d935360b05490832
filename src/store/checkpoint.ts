import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ProtocolState } from '../core/protocol/state.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback } from '../core/support/feedback.js';
import type { Snapshot } from '../core/support/snapshot.js';
import { namesIn, shortHash } from '../data/cache/home.js';
import { tryLock } from '../system/locks.js';
import {
  changesSince,
  DATA,
  describeChange,
  type IdentifiedRun,
  type Identity,
  identityOf,
  planSince,
} from './identity.js';
import { stateOfFormat1 } from './migrations/checkpoint-1.js';
import { currentSnapshot } from './migrations/snapshots/index.js';
import type { RunPlan } from './run-plan.js';
import { readSaved, type Saved, writeSaved } from './saved-file.js';

const ENDING = '.checkpoint';

/** How far a run had come. */
export interface Checkpoint {
  state: ProtocolState;
  snapshot: Snapshot;
  seconds: number;
  /** How much of `--predictions` had been written. */
  predictionBytes: number;
}

interface StoredCheckpoint extends Checkpoint {
  source: string;
  /** As when the run began, so it lacks whatever was added to the tool since. */
  settings: Identity;
}

interface Found {
  path: string;
  stored: Saved<StoredCheckpoint>;
  changed: string[];
}

/**
 * The checkpoint of one run. Runs that differ in anything have different files, so they can share a folder. Of two
 * equal runs, only the one that holds the file's lock reads, writes or removes it and its predictions so far.
 */
export class CheckpointFile {
  /** Tells this run's files from those of others. */
  key: string;
  /** After `load`, it has the earlier values that an older checkpoint keeps. */
  plan: RunPlan;
  private identity: Identity;
  private unlock?: () => void;
  private claimed?: Promise<boolean>;

  constructor(
    private readonly folder: string,
    private readonly run: IdentifiedRun,
  ) {
    this.plan = run.plan;
    this.identity = identityOf(run);
    this.key = shortHash(this.identity);
  }

  private get path(): string {
    return join(this.folder, `${this.key}${ENDING}`);
  }

  /** Undefined if the folder has none of this run, nor of one that the user may have meant. */
  async load(): Promise<Checkpoint | undefined> {
    const path = existsSync(this.path) ? this.path : this.nearestPath();
    if (path === undefined) return undefined;
    this.key = basename(path, ENDING);
    if (!(await this.lock())) {
      throw new UserError(`Cannot resume from ${path}: its run is still going.`, 'wait for that run, or stop it');
    }
    const stored = readSaved<StoredCheckpoint>(path, 'checkpoint');
    this.identity = stored.settings;
    this.plan = planSince(stored.settings, this.run);
    const { learner, table, protocol } = this.plan;
    if (stored.format < 3)
      stored.snapshot = currentSnapshot({ ...learner, ...table, seed: protocol.seed, snapshot: stored.snapshot });
    return stored.format === 1 ? { ...stored, state: stateOfFormat1(stored.state as never, this.plan) } : stored;
  }

  /** Whether this run may write the checkpoint. If not, it says so once. */
  claim(feedback: Feedback): Promise<boolean> {
    this.claimed ??= this.lock().then((isOurs) => {
      if (!isOurs) feedback.notice(`An equal run is writing ${this.path}, so this one makes no checkpoints.`);
      return isOurs;
    });
    return this.claimed;
  }

  /** Only after a successful `claim`. */
  save(checkpoint: Checkpoint): void {
    const { source } = this.plan.stream.request;
    writeSaved<StoredCheckpoint>(this.path, 'checkpoint', { source, settings: this.identity, ...checkpoint });
  }

  /** Removes it, with the drafts that kills have left of it, unless an equal run is using it. */
  async remove(): Promise<void> {
    const own = (): string[] =>
      namesIn(this.folder).filter((name) => name.startsWith(basename(this.path)) && /(checkpoint|\.tmp)$/.test(name));
    if (own().length === 0 || !(await this.lock())) return;
    for (const name of own()) rmSync(join(this.folder, name), { force: true });
  }

  release(): void {
    this.unlock?.();
    this.unlock = undefined;
  }

  private async lock(): Promise<boolean> {
    this.unlock ??= await tryLock(this.path);
    return this.unlock !== undefined;
  }

  /** Another run's checkpoint may be damaged, or be removed at this moment. That is not this run's concern. */
  private compareWith(path: string): Found[] {
    try {
      const stored = readSaved<StoredCheckpoint>(path, 'checkpoint');
      return [{ path, stored, changed: changesSince(stored.settings, this.run) }];
    } catch {
      return [];
    }
  }

  /** Among the checkpoints of the same stream or the same settings, the one that differs least. It must not differ at all. */
  private nearestPath(): string | undefined {
    const { source } = this.plan.stream.request;
    const [nearest] = namesIn(this.folder)
      .filter((name) => name.endsWith(ENDING))
      .flatMap((name) => this.compareWith(join(this.folder, name)))
      .filter(({ stored, changed }) => stored.source === source || !changed.includes(DATA) || changed.length === 1)
      .sort((a, b) => a.changed.length - b.changed.length);
    if (!nearest?.changed.length) return nearest?.path;
    const changes = nearest.changed.map((name) => describeChange(name, nearest.stored.settings, this.identity));
    throw new UserError(
      `Cannot resume from ${nearest.path}: ${changes.join('; ')}.`,
      'the command and the data of the interrupted run, or leave out --resume to start again',
    );
  }
}
