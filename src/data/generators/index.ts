import type { OptionValues } from '../../core/settings/options.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import { agrawal } from './agrawal.js';
import { clusters } from './clusters.js';
import { dsesalHyperplane, parsePaperName } from './dsesal-hyperplane.js';
import type { Family } from './family.js';
import type { StreamGenerator } from './generator.js';
import { demo, hyperplane } from './hyperplane.js';
import { led } from './led.js';
import { randomTree } from './random-tree.js';
import { rbf } from './rbf.js';
import { sea, sine, stagger } from './rules.js';

/** What a command runs on when it is given no stream. */
export const DEFAULT_STREAM = 'demo';

export const GENERATORS: readonly Family[] = [
  demo,
  sea,
  sine,
  stagger,
  agrawal,
  hyperplane,
  rbf,
  clusters,
  led,
  randomTree,
  dsesalHyperplane,
];

function parseParameters(family: Family, text: string): OptionValues {
  const entries = text
    .split(',')
    .filter((part) => part.trim() !== '')
    .map((part) => {
      const [, key, value] = /^\s*([^=]+?)\s*=\s*(.*?)\s*$/.exec(part) ?? [];
      if (key) return [key.toLowerCase(), value.replace(/(?<=\d)_(?=\d)/g, '')];
      const keys = Object.keys(family.options).join(', ');
      throw new UserError(`"${part}" gives ${family.name} no value.`, `key=value, where the key is one of ${keys}`);
    });
  return Object.fromEntries(entries);
}

/** Reads NAME or NAME:key=value,key=value. Undefined when the text names no generator; a wrong parameter throws. */
export function findGenerator(name: string, overrides: OptionValues = {}): StreamGenerator | undefined {
  const [head, ...rest] = name.split(':');
  const inName = parsePaperName(head);
  const family = inName ? dsesalHyperplane : GENERATORS.find((known) => known.name === head.toLowerCase());
  return family?.create(name, { ...inName, ...parseParameters(family, rest.join(':')), ...overrides });
}

/** As `findGenerator`, where nothing but a generator will do. */
export function chooseGenerator(name = DEFAULT_STREAM, overrides: OptionValues = {}): StreamGenerator {
  const generator = findGenerator(name, overrides);
  if (generator) return generator;
  throw unknownName('generator', name, [...GENERATORS.map((family) => family.name), 'c2-I50k-d10-p5-N1000-t0.1-h0.2']);
}
