import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ProtocolState } from '../core/protocol/evaluate.js';
import type { OptionValue } from '../core/settings/options.js';
import { UserError } from '../core/support/errors.js';
import type { Snapshot } from '../core/support/snapshot.js';
import { namesIn, shortHash } from '../data/cache/home.js';
import { isOwnLearner } from '../plugins/find.js';
import type { RunPlan } from '../run/plan.js';
import { readSaved, writeSaved } from './file.js';

const ENDING = '.checkpoint';
const DATA = 'the data';

/** All that decides a run's result, under the names that the user knows. */
type Settings = Record<string, OptionValue | null>;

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
  settings: Settings;
}

function settingsOf({ table, learner, protocol }: RunPlan, predictions?: string): Settings {
  return {
    [DATA]: shortHash([table.fingerprint, table.schema]),
    '--learner': learner.name,
    "the learner's script": learner.hash ?? null,
    ...Object.fromEntries(Object.entries(learner.options).map(([key, value]) => [`--set ${key}`, value])),
    '--labels': protocol.labels,
    '--batch-size': protocol.batchSize,
    '--partitions': protocol.partitions,
    '--seed': protocol.seed,
    '--delay': protocol.delay,
    '--query': protocol.query,
    '--folds': protocol.folds,
    '--same-chunk': protocol.sameChunk,
    '--from-model': protocol.fromModel ?? null,
    '--predictions': predictions ?? null,
  };
}

/** The names of the settings that differ. An option that a built-in learner has gained since is none of them. */
function changedSettings(then: Settings, now: Settings): string[] {
  const learner = String(now['--learner']);
  const names = Object.keys(isOwnLearner(learner) ? { ...then, ...now } : then);
  const changed = names.filter((name) => then[name] !== now[name]);
  return then['--learner'] === learner ? changed : changed.filter((name) => !/^--set|script$/.test(name));
}

function describeChange(name: string, then: Settings, now: Settings): string {
  if (!name.startsWith('--') || name === '--from-model') return `${name} has changed`;
  return `${name} was ${then[name] ?? 'not given'} and is now ${now[name] ?? 'not given'}`;
}

/** Another run's checkpoint may be damaged, or be removed at this moment. That is not this run's concern. */
function readIfPossible(path: string): StoredCheckpoint[] {
  try {
    return [readSaved<StoredCheckpoint>(path, 'checkpoint')];
  } catch {
    return [];
  }
}

/** The checkpoint of one run. Runs that differ in anything have different files, so they can share a folder. */
export class CheckpointFile {
  /** Tells this run's files from those of others. */
  key: string;
  private readonly settings: Settings;
  private readonly source: string;

  constructor(
    private readonly folder: string,
    plan: RunPlan,
    predictions?: string,
  ) {
    this.settings = settingsOf(plan, predictions);
    this.source = plan.stream.request.source;
    this.key = shortHash(this.settings);
  }

  private get path(): string {
    return join(this.folder, `${this.key}${ENDING}`);
  }

  /** Undefined if the folder has none of this run, nor of one that the user may have meant. */
  load(): Checkpoint | undefined {
    if (existsSync(this.path)) return readSaved<StoredCheckpoint>(this.path, 'checkpoint');
    const nearest = this.nearest();
    if (!nearest) return undefined;
    const { path, stored, changed } = nearest;
    if (changed.length > 0) {
      const changes = changed.map((name) => describeChange(name, stored.settings, this.settings));
      throw new UserError(
        `Cannot resume from ${path}: ${changes.join('; ')}.`,
        'the command and the data of the interrupted run, or leave out --resume to start again',
      );
    }
    this.key = basename(path, ENDING);
    return stored;
  }

  save(checkpoint: Checkpoint): void {
    writeSaved<StoredCheckpoint>(this.path, 'checkpoint', {
      source: this.source,
      settings: this.settings,
      ...checkpoint,
    });
  }

  /** With the drafts that kills have left of it. */
  remove(): void {
    const own = namesIn(this.folder).filter((name) => name.startsWith(basename(this.path)));
    for (const name of own) rmSync(join(this.folder, name), { force: true });
  }

  /** Among the checkpoints of the same stream or the same settings, the one that differs least. */
  private nearest(): { path: string; stored: StoredCheckpoint; changed: string[] } | undefined {
    return namesIn(this.folder)
      .filter((name) => name.endsWith(ENDING))
      .map((name) => join(this.folder, name))
      .flatMap((path) =>
        readIfPossible(path).map((stored) => ({
          path,
          stored,
          changed: changedSettings(stored.settings, this.settings),
        })),
      )
      .filter(({ stored, changed }) => stored.source === this.source || !changed.includes(DATA) || changed.length === 1)
      .sort((a, b) => a.changed.length - b.changed.length)[0];
  }
}
