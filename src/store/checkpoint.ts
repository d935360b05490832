import { existsSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { StreamOptions } from '../core/settings/stream.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback } from '../core/support/feedback.js';
import { namesIn } from '../data/cache/home.js';
import { changedSince } from '../plugins/find.js';
import { shortHash } from '../system/leftovers.js';
import { tryLock } from '../system/locks.js';
import type { ExecutionState, Identity, StoredCheckpoint } from './formats.js';
import { changesSince, DATA, describeChange } from './identity.js';
import { currentCheckpoint, currentIdentity, type ResumingRun } from './migrations/checkpoint.js';
import { READING_OF_FORMAT_1 } from './migrations/request.js';
import type { RunPlan } from './run-plan.js';
import { readSaved, type Saved, writeSaved } from './saved-file.js';

const ENDING = '.checkpoint';
const SAME_RUN = 'the command and the data of the interrupted run, or leave out --resume to start again';

/** How far a run had come. */
export type Checkpoint = ExecutionState & Pick<StoredCheckpoint, 'predictionBytes'>;

interface Found {
  path: string;
  source: string;
  settings: Identity;
  changed: string[];
}

function readIfWhole(path: string): Saved<StoredCheckpoint>[] {
  try {
    return [readSaved<StoredCheckpoint>(path, 'checkpoint')];
  } catch {
    // Another run's checkpoint may be damaged, or be removed at this moment. That is not this run's concern.
    return [];
  }
}

function checkpointsIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (name.endsWith(ENDING) ? join(folder, name) : []));
}

/** The options with which a stream was read when its checkpoint's run began, where today's defaults differ. */
export function readingToResume(folder: string, source: string): StreamOptions {
  const isOfSource = (stored: StoredCheckpoint): boolean => resolve(stored.source) === resolve(source);
  const [stored] = existsSync(source) ? checkpointsIn(folder).flatMap(readIfWhole).filter(isOfSource) : [];
  if (!stored) return {};
  return stored.format < 3 ? READING_OF_FORMAT_1 : stored.decided.reading;
}

/**
 * The checkpoint of one run. Runs that differ in anything have different files, so they can share a folder. Of two
 * equal runs, only the one that holds the file's lock reads, writes or removes it and its predictions so far.
 */
export class CheckpointFile {
  /** Tells this run's files from those of others. */
  key: string;
  /** After `load`, it has what the checkpoint had decided. */
  plan: RunPlan;
  private reading: StreamOptions = {};
  private unlock?: () => void;
  private claimed?: Promise<boolean>;

  constructor(
    private readonly folder: string,
    private readonly run: ResumingRun,
  ) {
    this.plan = run.plan;
    this.key = shortHash(run.identity);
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
    const checkpoint = stored.format < 3 ? currentCheckpoint(stored, this.run) : stored;
    const changed = checkpoint.loaded && (await changedSince(this.plan.learner, checkpoint.loaded));
    if (changed) throw new UserError(`Cannot resume from ${path}: ${changed} has changed.`, SAME_RUN);
    const { options, labels, positiveClass, rowView } = checkpoint.decided;
    const { learner, protocol, stream } = this.plan;
    this.reading = checkpoint.decided.reading;
    this.plan = {
      ...this.plan,
      learner: { ...learner, options },
      protocol: { ...protocol, labels },
      stream: { ...stream, positiveClass },
      rowView,
    };
    return checkpoint;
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
    const { learner, protocol, stream } = this.plan;
    writeSaved<StoredCheckpoint>(this.path, 'checkpoint', {
      source: stream.request.source,
      settings: this.run.identity,
      decided: {
        options: learner.options,
        labels: protocol.labels,
        positiveClass: stream.positiveClass,
        rowView: this.plan.rowView,
        reading: this.reading,
      },
      ...checkpoint,
    });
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

  private compareWith(path: string): Found[] {
    return readIfWhole(path).map((stored) => {
      const settings = stored.format < 3 ? currentIdentity(stored.settings, this.run) : stored.settings;
      return { path, source: stored.source, settings, changed: changesSince(settings, this.run.identity) };
    });
  }

  /** Among the checkpoints of the same stream or the same settings, the one that differs least. It must not differ at all. */
  private nearestPath(): string | undefined {
    const { source } = this.plan.stream.request;
    const [nearest] = checkpointsIn(this.folder)
      .flatMap((path) => this.compareWith(path))
      .filter(({ source: own, changed }) => own === source || !changed.includes(DATA) || changed.length === 1)
      .sort((a, b) => a.changed.length - b.changed.length);
    if (!nearest?.changed.length) return nearest?.path;
    const changes = nearest.changed.map((name) => describeChange(name, nearest.settings, this.run.identity));
    throw new UserError(`Cannot resume from ${nearest.path}: ${changes.join('; ')}.`, SAME_RUN);
  }
}
