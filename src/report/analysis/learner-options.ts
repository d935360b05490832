import type { LearnerDefinition } from '../../core/learners/definition.js';
import { LEARNERS } from '../../core/learners/registry.js';
import type { LearnerRecord } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';

/** Undefined for a user's learner. */
export function definitionOf({
  name,
  options,
}: Pick<LearnerRecord, 'name' | 'options'>): LearnerDefinition | undefined {
  const named = (wanted: unknown): LearnerDefinition | undefined => LEARNERS.find((learner) => learner.name === wanted);
  const definition = named(name);
  const base = definition?.wrap && named(options.base);
  return base ? definition.wrap?.(base) : definition;
}

/** The options that have neither today's default nor the value that the learner's variant gives them. */
export function changedOptions(learner: LearnerRecord): [string, OptionValue][] {
  const definition = definitionOf(learner);
  const varied = definition?.variants?.[learner.variant]?.options;
  return Object.entries(learner.options).filter(
    ([key, value]) => value !== (varied?.[key] ?? definition?.options?.[key]?.default),
  );
}

export function optionsText(options: [string, OptionValue][], separator = ', '): string {
  return options.map(([key, value]) => `${key}=${value}`).join(separator);
}

/** A user's code as a paper would name it: "mine.py" for `exec:python3 -u /home/me/mine.py`, and no folder of an absolute path. */
export function programName(name: string): string {
  // The Python package saves a notebook's class or object as NAME-HASH.pickle.
  const pickled = /^py:.*?([^\\/]+)-\w+\.pickle$/.exec(name);
  if (pickled) return pickled[1];
  if (!name.startsWith('exec:')) return name.replace(/^(\/|[a-z]:\\).*[\\/]/i, '');
  const words = name
    .slice('exec:'.length)
    .split(/["'\s]+/)
    .filter(Boolean)
    .map((word) => word.replace(/.*[\\/]/, ''));
  return words.find((word) => /^\w.*\.[a-z]+$/i.test(word)) ?? words[words.indexOf('-m') + 1] ?? name;
}
