/** Says which runs were not ranked against each other, and why. */
import { distinct, groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Axis, RELEASE } from '../analysis/axes.js';
import { type Case, type GridLayout, runsIn, valueText } from '../analysis/layout.js';
import { byOrigin } from '../analysis/origin.js';
import { streamName } from '../analysis/streams.js';
import { listed } from '../numbers.js';
import { valuesText } from './captions.js';

const MOST_NAMED = 4;

function otherData({ cases, outdated }: GridLayout): string[] {
  const streams = groupBy(cases, ({ stream }) => stream);
  return groupBy(streams, ([{ entries }]) => streamName(entries[0].runs[0]))
    .filter((namesakes) => namesakes.length > 1 && byOrigin(runsIn(namesakes.flat())).length > 1)
    .map((namesakes) => {
      const names = namesakes.map(([{ stream }]) => stream);
      const ranks = names.some((name) => outdated.includes(name))
        ? ' Ranks over streams leave out the earlier data.'
        : '';
      return `Kept apart, as their data differ: ${listed(names)}.${ranks}`;
    });
}

/** Such as "a and b (labels 10%); c (labels 25%)", for the cases of one stream whose learners do not all meet. */
function separatedLearners(axes: Axis[], cases: Case[]): { names: string[]; text: string } | undefined {
  const groups = groupBy(cases, ({ entries }) => entries.map(({ column }) => column));
  if (groups.length < 2) return undefined;
  const valuesOn = (group: Case[], at: number): string =>
    listed(distinct(group.map(({ values }) => valueText(axes[at], values[at]))), MOST_NAMED);
  const differing = [...axes.keys()].filter(
    (at) => !axes[at].columns && distinct(groups.map((group) => valuesOn(group, at))).length > 1,
  );
  if (differing.length === 0) return undefined;
  const parts = (cases.length > MOST_NAMED ? groups : cases.map((where) => [where])).map((group) => {
    const settings = differing.map((at) => `${axes[at].name} ${valuesOn(group, at)}`);
    return `${listed(group[0].entries.map(({ column }) => column))} (${settings.join(', ')})`;
  });
  const more = parts.length > MOST_NAMED ? [`and ${parts.length - MOST_NAMED} more`] : [];
  return {
    names: differing.map((at) => axes[at].name),
    text: [...distinct(parts).slice(0, MOST_NAMED), ...more].join('; '),
  };
}

function otherSettings({ runs, axes, cases }: GridLayout): string[] {
  if (byOrigin(runs).length < 2) return [];
  const found = groupBy(cases, ({ stream }) => stream).flatMap((group) => {
    const separated = separatedLearners(axes, group);
    return separated ? { ...separated, stream: group[0].stream } : [];
  });
  const sentences = groupBy(found, ({ text }) => text).map(
    (same) =>
      `Kept apart on ${listed(same.map(({ stream }) => stream))}, as they differ in ${listed(same[0].names)}: ${same[0].text}.`,
  );
  const releases = distinct(runs.flatMap((run) => RELEASE.of(run) ?? []).map(String)).sort();
  if (releases.length < 2 || found.some(({ names }) => names.includes(RELEASE.name))) return sentences;
  return [...sentences, `Releases ${listed(releases)} are kept apart, as a figure may move between releases.`];
}

function otherConditions({ unlike, layout }: Analysis): string[] {
  return groupBy(unlike, ({ conditions }) => conditions.map(({ name }) => name)).map((same) => {
    const { conditions } = same[0];
    const values = conditions.map(
      (axis) => `${axis.heading}: ${valuesText(layout.runs, (run) => valueText(axis, axis.of(run)))}.`,
    );
    const names = listed(same.map(({ column }) => column));
    const rest =
      same.length > 1 ? 'are kept apart and not ranked, as they differ' : 'is kept apart and not ranked, as it differs';
    return `${names} ${rest} from the others in ${listed(conditions.map(({ name }) => name))}. ${values.join(' ')}`;
  });
}

export function keptApart(analysis: Analysis): string[] {
  const memory =
    'No learner is ranked by peak memory, as the runs of a grid share one process and inherit its peak. ' +
    'Give each learner a wescatter run of its own, and report those results together.';
  return [
    ...otherData(analysis.layout),
    ...otherSettings(analysis.layout),
    ...otherConditions(analysis),
    ...(analysis.isOrdered ? [] : [memory]),
  ];
}
