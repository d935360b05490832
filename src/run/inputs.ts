import type { StreamRequest } from '../core/stream-record.js';
import { UserError } from '../core/support/errors.js';
import { isSeveral } from '../data/formats/files.js';
import { streamFiles } from '../data/stream-files.js';
import { commandOf } from '../plugins/command.js';
import { isOwnLearner } from '../plugins/find.js';
import { Outputs } from '../system/outputs.js';

/** All that a command reads, as its user or a stored result names it. */
export interface Inputs {
  streams?: StreamRequest[];
  learners?: { name?: string; options?: Record<string, unknown> }[];
  /** Such as models, configs, results and fonts. */
  files?: (string | undefined)[];
}

/** A result may name a stream or a learner that is no longer there. A run reports that itself. */
function unlessGone(list: () => string[]): string[] {
  try {
    return list();
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** An option may name the code that a wrapper runs, or a file that the user's learner reads. */
function learnerFiles(word: string): string[] {
  return isOwnLearner(word) ? [word, ...unlessGone(() => commandOf(word).files)] : [word];
}

/** The outputs of a command that reads these inputs. Nothing is started, read or downloaded. */
export function outputsBeside({ streams = [], learners = [], files = [] }: Inputs, force?: boolean): Outputs {
  const words = learners.flatMap(({ name, options = {} }) => [name, ...Object.values(options)]);
  const inputs = [
    ...streams.flatMap((stream) => unlessGone(() => streamFiles(stream))),
    ...words.filter((word) => typeof word === 'string').flatMap(learnerFiles),
    ...files.filter((file) => file !== undefined),
  ];
  const several = streams.filter(({ source }) => isSeveral(source));
  return new Outputs(inputs, force, several.length > 0 ? () => several.flatMap(streamFiles) : undefined);
}
