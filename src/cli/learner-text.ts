import type { LearnerDefinition } from '../core/learners/definition.js';
import { LEARNERS } from '../core/learners/registry.js';
import type { OptionSchema } from '../core/settings/options.js';
import { aligned, printableLines, widthOf } from '../core/support/terminal.js';

function twoColumns(rows: [string, string][], indent = ''): string {
  const width = Math.max(...rows.map(([left]) => widthOf(left)));
  return rows.map(([left, right]) => `${indent}${aligned(left, width, 'left')}  ${right}`).join('\n');
}

export function section(title: string, rows: [string, string][]): string | false {
  return rows.length > 0 && `${title}\n${twoColumns(rows, '  ')}`;
}

export function optionRows(options: OptionSchema): [string, string][] {
  return Object.entries(options).map(([key, { default: value, help, expects }]) => [
    `${key}=${value}`,
    help ? `${help} (${expects})` : expects,
  ]);
}

export function listLearners(): string {
  return [
    twoColumns(LEARNERS.map(({ name, summary }) => [name, summary])),
    [
      '`wescatter learners NAME` shows the options.',
      'River and scikit-learn: --learner py:river.tree.HoeffdingTreeClassifier',
      'Your own: --learner ./mine.mjs or --learner exec:"python mine.py"',
    ].join('\n'),
  ].join('\n\n');
}

export function describeLearner(definition: LearnerDefinition): string {
  const { name, summary, caveat, defaultLabels, choosesRows, options, tuning = {}, variants = {} } = definition;
  const parts = [
    `${name}: ${summary}`,
    caveat && `Caveat: ${caveat}`,
    `Default --labels: ${defaultLabels}.${choosesRows ? ' It chooses the rows to label itself.' : ''}`,
    !options && 'It declares no options, so it is given every --set unchecked.',
    section('Options (--set KEY=VALUE), with their defaults:', optionRows(options ?? {})),
    section(
      'Candidates for --tune:',
      Object.entries(tuning).map(([key, values = []]) => [key, values.join(', ')]),
    ),
    section(
      'Variants (wescatter ablate):',
      Object.entries(variants).map(([variant, { help }]) => [variant, help]),
    ),
  ];
  return printableLines(parts.filter(Boolean).join('\n\n'));
}
