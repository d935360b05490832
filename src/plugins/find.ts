import type { LoadedCode } from '../core/learner.js';
import type { LearnerDefinition } from '../core/learners/definition.js';
import { builtInLearner } from '../core/learners/registry.js';
import { type CreatePart, isOwnCode, type OwnDetector, type OwnQuery } from '../core/own-parts.js';
import type { OptionValues } from '../core/settings/options.js';

export { isOwnCode as isOwnLearner };

/** These take tokens by an option, so they need not be started to tell. */
const LIBRARY_CLASS = /^py:(river|sklearn|lightgbm|xgboost)\./;

/** A user's learner has to be started to tell what it declares, so that is done only on request. */
export interface Wanted {
  /** Its `options`, `tuning` and `variants`. A program that cannot tell them declares none. */
  withOptions?: boolean;
  /** The same, but a program that cannot tell them is an error. */
  withVariants?: boolean;
  /** Whether it takes tokens. */
  withTokens?: boolean;
  /** The stream has words or ids that would be hashed into columns, so a class that reads sparse rows gets tokens. */
  isWide?: boolean;
}

/** The learner that the user named. */
export async function findLearner(
  name: string,
  { withOptions, withVariants, withTokens, isWide }: Wanted = {},
): Promise<LearnerDefinition> {
  if (!isOwnCode(name)) return builtInLearner(name);
  const { ownLearner, withDeclarations } = await import('./definition.js');
  const definition = ownLearner(name);
  const mustAsk = withOptions || withVariants || isWide || (withTokens && !LIBRARY_CLASS.test(name));
  return mustAsk ? withDeclarations(definition, { mustTell: Boolean(withVariants), isWide }) : definition;
}

export async function ownDetector(name: string): Promise<CreatePart<OwnDetector>> {
  const { ownPart } = await import('./definition.js');
  return ownPart('detector', name, async () => (await import('./program-parts.js')).ProgramDetector);
}

export async function ownQuery(name: string): Promise<CreatePart<OwnQuery>> {
  const { ownPart } = await import('./definition.js');
  return ownPart('query', name, async () => (await import('./program-parts.js')).ProgramQuery);
}

/**
 * The name of a file or package that differs from what an earlier run loaded, if there is one. The learner may be
 * started, so it must be one that the user named.
 */
export async function changedSince(
  { name, options }: { name: string; options: OptionValues },
  { files, packages }: LoadedCode,
): Promise<string | undefined> {
  const file = files && (await import('./loaded-files.js')).changedFile(files);
  const code = [name, String(options.base)].find(isOwnCode);
  if (file || !packages || !code) return file;
  return (await import('./definition.js')).changedPackage(code, packages);
}
