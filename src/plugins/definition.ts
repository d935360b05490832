import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { LearnerDefinition } from '../core/learners/definition.js';
import { UserError } from '../core/support/errors.js';

type Variants = LearnerDefinition['variants'];

const PROGRAM_PREFIX = 'exec:';
const INTERPRETER = /^(python|pypy|node|rscript|julia|java|ruby|perl|bash|sh)[\d.]*(\.exe)?$/i;
const MODULE = /\.[cm]?js$/;

/** Splits at spaces outside quotes. Nothing is expanded, and a backslash is itself, as in a Windows path. */
export function commandWords(line: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  const words = line.match(word);
  if (words && line.replace(word, '').trim() === '') return words.map((text) => text.replace(/(["'])(.*?)\1/g, '$2'));
  throw new UserError(`exec:${line} ${words ? 'has an unclosed quote' : 'names no program'}.`, 'exec:"python mine.py"');
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Of every file that a command names, but for an interpreter, which differs from machine to machine. */
function hashOf([program, ...args]: string[]): string | undefined {
  const asModule = (word: string): string[] => ['.py', '/__main__.py'].map((end) => word.replaceAll('.', '/') + end);
  const named = args.flatMap((word, at) => (args[at - 1] === '-m' ? asModule(word) : word));
  const files = (INTERPRETER.test(basename(program)) ? named : [program, ...named]).filter(isFile);
  if (files.length === 0) return undefined;
  return files.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');
}

function checkModule(path: string): void {
  if (!MODULE.test(path)) {
    const command = path.endsWith('.py') ? `python ${path}` : path;
    throw new UserError(`The learner ${path} is no .mjs, .cjs or .js module.`, `exec:"${command}"`);
  }
  if (!isFile(path)) throw new UserError(`There is no learner module at ${path}.`, 'check the path');
}

const isProgram = (name: string): boolean => name.startsWith(PROGRAM_PREFIX);
const wordsOf = (name: string): string[] => commandWords(name.slice(PROGRAM_PREFIX.length));

async function commandOf(name: string): Promise<string[]> {
  return isProgram(name)
    ? wordsOf(name)
    : [process.execPath, (await import('./module-host.js')).HOST_FILE, resolve(name)];
}

/** A module or an `exec:` command. Nothing is started before `create`. */
export function ownLearner(name: string): LearnerDefinition {
  if (!isProgram(name)) checkModule(name);
  return {
    name,
    summary: isProgram(name) ? 'A program of your own' : 'A module of your own',
    defaultLabels: 0.25,
    hash: hashOf(isProgram(name) ? wordsOf(name) : [name]),
    async create(schema, options, seed, snapshot) {
      const { startProgramLearner } = await import('./program-learner.js');
      return startProgramLearner(name, await commandOf(name), schema, options, seed, snapshot);
    },
  };
}

async function askForVariants(name: string): Promise<Variants> {
  const { declaredVariants } = await import('./program-learner.js');
  const declared = await declaredVariants(name, await commandOf(name));
  if (Object.keys(declared).length === 0) return undefined;
  const variants = Object.entries({ full: {}, ...declared }).map(([variant, options]) => {
    const changes = Object.entries(options).map(([key, value]) => `${key}=${value}`);
    return [variant, { help: changes.join(', ') || 'The whole method', options }];
  });
  return Object.fromEntries(variants);
}

const askedFor = new Map<string, Promise<Variants>>();

/** The variants that the learner declares, after one that changes nothing. Each state of a script is asked once. */
export function ownVariants({ name, hash }: LearnerDefinition): Promise<Variants> {
  const key = JSON.stringify([name, hash]);
  const variants = askedFor.get(key) ?? askForVariants(name);
  askedFor.set(key, variants);
  return variants;
}
