import type { LearnerDefinition } from '../core/learners/definition.js';
import type { CreatePart } from '../core/own-parts.js';
import { inferOptions, type OptionValues, resolveOptions } from '../core/settings/options.js';
import { trueOrFalse } from '../core/settings/values.js';
import type { Description } from './answers.js';
import { type Command, commandOf, hashOf } from './command.js';
import { inferKeepingFloats, optionSchemaOf } from './declared-options.js';
import { parseCall } from './names.js';
import type { Program, Role } from './program.js';
import type { RemoteClass } from './remote-part.js';

type OwnDefinition = LearnerDefinition & Required<Pick<LearnerDefinition, 'readOptions'>>;

const SUMMARIES: Record<Command['kind'], string> = {
  module: 'A module of your own',
  program: 'A program of your own',
  class: 'A River or scikit-learn classifier',
};

/** Call it before loading the code that talks to the program, so that both get ready at the same time. */
async function startProgram(role: Role, name: string, command: Command): Promise<Program> {
  const { Program } = await import('./program.js');
  return new Program(role, name, command);
}

function asksForTokens({ tokens }: OptionValues, byDefault = false): boolean {
  return trueOrFalse.parse(String(tokens)) ?? byDefault;
}

function optionReader({ kind }: Command): (given: OptionValues) => OptionValues {
  return kind === 'class' ? inferKeepingFloats : inferOptions;
}

/** A detector or a query, whose options are in its name. A name that cannot be started is refused at once. */
export function ownPart<Part>(role: Role, text: string, load: () => Promise<RemoteClass<Part>>): CreatePart<Part> {
  const { name, options } = parseCall(text);
  const command = commandOf(name, role);
  return async (schema, seed, snapshot) => {
    const program = await startProgram(role, text, command);
    const start = { schema, options: optionReader(command)(options), seed, snapshot };
    return (await import('./remote-part.js')).startPart(await load(), program, start);
  };
}

/** A module, an `exec:` command or a `py:` class. Nothing is started before `create`. */
export function ownLearner(name: string): OwnDefinition {
  const command = commandOf(name);
  return {
    name,
    summary: SUMMARIES[command.kind],
    defaultLabels: 0.25,
    hash: hashOf(command),
    readOptions: optionReader(command),
    ...(command.kind === 'class' && { view: 'one-hot', takesTokens: asksForTokens }),
    async create(schema, options, seed, snapshot) {
      const program = await startProgram('learner', name, command);
      const [{ startPart }, { ProgramLearner }] = [
        await import('./remote-part.js'),
        await import('./program-learner.js'),
      ];
      return startPart(ProgramLearner, program, { schema, options, seed, snapshot });
    },
  };
}

/** The declared variants, after one that changes nothing. */
function variantsOf({ variants }: Description): LearnerDefinition['variants'] {
  if (Object.keys(variants).length === 0) return undefined;
  const described = Object.entries({ full: {}, ...variants }).map(([variant, options]) => {
    const changes = Object.entries(options).map(([key, value]) => `${key}=${value}`);
    return [variant, { help: changes.join(', ') || 'The whole method', options }];
  });
  return Object.fromEntries(described);
}

const descriptions = new Map<string, Promise<Description | undefined>>();

/** Asks each version of a script only once. */
function descriptionOf({ name, hash }: LearnerDefinition, mustTell: boolean): Promise<Description | undefined> {
  const key = JSON.stringify([name, hash]);
  const ask = async (): Promise<Description | undefined> => {
    const program = await startProgram('learner', name, commandOf(name));
    return (await import('./remote-part.js')).askForDescription(program, mustTell);
  };
  const earlier = descriptions.get(key);
  const description = earlier ? earlier.then((told) => told ?? (mustTell ? ask() : undefined)) : ask();
  descriptions.set(key, description);
  description.catch(() => descriptions.delete(key));
  return description;
}

/** Adds the options, tuning grid and variants that a user's learner declares. */
export async function withDeclarations(
  definition: OwnDefinition,
  { mustTell, isWide }: { mustTell: boolean; isWide?: boolean },
): Promise<OwnDefinition> {
  const description = await descriptionOf(definition, mustTell);
  if (!description) return definition;
  const options = description.options && optionSchemaOf(description.options);
  // The defaults are not added, so that a run is recorded alike whether or not the learner was asked.
  const readOptions = (given: OptionValues): OptionValues => {
    if (options) resolveOptions(definition.name, options, given);
    return definition.readOptions(given);
  };
  const takesTokens = (given: OptionValues): boolean => {
    if (description.tokens) return true;
    return definition.takesTokens ? asksForTokens(given, isWide && description.readsSparseRows) : false;
  };
  return {
    ...definition,
    options,
    readOptions,
    takesTokens,
    tuning: description.tuning,
    variants: variantsOf(description),
  };
}

/** The first of the packages that the learner loads in another version now. It is started to tell them. */
export async function changedPackage(name: string, packages: Record<string, string>): Promise<string | undefined> {
  const now = (await descriptionOf(ownLearner(name), false))?.packages ?? {};
  return Object.keys(packages).find((key) => Object.hasOwn(now, key) && now[key] !== packages[key]);
}
