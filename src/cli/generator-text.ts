import { GENERATORS } from '../data/generators/index.js';
import { optionRows, section } from './learner-text.js';

export function describeGenerators(): string {
  const families = GENERATORS.map(({ name, summary, options }) => section(`${name}: ${summary}`, optionRows(options)));
  return [...families, 'Each works as a STREAM too, written NAME or NAME:key=value,key=value.'].join('\n\n');
}
