/** Turns the name of a user's learner into the command that starts it. */
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UserError } from '../core/support/errors.js';
import { packageFile } from '../system/files.js';

const INTERPRETER = /^(python|pypy|node|rscript|julia|java|ruby|perl|bash|sh)[\d.]*(\.exe)?$/i;
const MODULE = /\.[cm]?js$/;
const DOTTED_NAME = /^[\p{L}_][\p{L}\p{N}_]*(\.[\p{L}_][\p{L}\p{N}_]*)+$/u;

export interface Command {
  kind: 'module' | 'program' | 'class';
  /** The program and its arguments. */
  words: string[];
  /** The user's files that it runs. */
  files: string[];
  /** What to try if the program cannot be started. */
  remedy: string;
}

/** Splits at spaces outside quotes. Nothing is expanded, and a backslash is an ordinary character, as in a Windows path. */
export function commandWords(line: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  const words = line.match(word);
  if (words && line.replace(word, '').trim() === '') return words.map((text) => text.replace(/(["'])(.*?)\1/g, '$2'));
  throw new UserError(`exec:${line} ${words ? 'has an unclosed quote' : 'names no program'}.`, 'exec:"python mine.py"');
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where a Python module would be in the working folder. */
const pythonFiles = (module: string, entry: string): string[] =>
  ['.py', `/${entry}.py`].map((end) => module.replaceAll('.', '/') + end);

/** An interpreter does not count among the files, since it differs from machine to machine. */
function programCommand(line: string): Command {
  const [program, ...args] = commandWords(line);
  const named = args.flatMap((word, at) => (args[at - 1] === '-m' ? pythonFiles(word, '__main__') : word));
  return {
    kind: 'program',
    words: [program, ...args],
    files: INTERPRETER.test(basename(program)) ? named : [program, ...named],
    remedy: 'check the name of the program; it is started without a shell',
  };
}

function classCommand(name: string): Command {
  // The Python package hands over a notebook's classes and objects as pickles.
  const isPickle = name.endsWith('.pickle');
  if (isPickle && !isFile(name)) throw new UserError(`There is no pickle at ${name}.`, 'check the path');
  if (!isPickle && !DOTTED_NAME.test(name)) {
    throw new UserError(`py:${name} is not the full name of a Python class.`, 'py:river.tree.HoeffdingTreeClassifier');
  }
  const python = process.env.WESCATTER_PYTHON || (process.platform === 'win32' ? 'python' : 'python3');
  return {
    kind: 'class',
    words: [python, packageFile('python', 'wescatter_classifier.py'), name],
    files: isPickle ? [name] : pythonFiles(name.slice(0, name.lastIndexOf('.')), '__init__'),
    remedy: 'install Python, or name yours with WESCATTER_PYTHON=/path/to/python',
  };
}

function moduleCommand(path: string, role: string): Command {
  if (!MODULE.test(path)) {
    const command = path.endsWith('.py') ? `python ${path}` : path;
    throw new UserError(`The ${role} ${path} is not a .mjs, .cjs or .js module.`, `exec:"${command}"`);
  }
  if (!isFile(path)) throw new UserError(`There is no ${role} module at ${path}.`, 'check the path');
  return {
    kind: 'module',
    words: [process.execPath, packageFile('dist', 'plugins', 'module-host.js'), resolve(path)],
    files: [path],
    remedy: 'check that Node can start another process',
  };
}

export function commandOf(name: string, role = 'learner'): Command {
  if (name.startsWith('exec:')) return programCommand(name.slice('exec:'.length));
  return name.startsWith('py:') ? classCommand(name.slice('py:'.length)) : moduleCommand(name, role);
}

/** The SHA-256 of those of a command's files that exist. Undefined if none does. */
export function hashOf({ files }: Command): string | undefined {
  const found = files.filter(isFile);
  if (found.length === 0) return undefined;
  return found.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');
}
