import { meanOf } from '../../core/metrics/catalogue.js';
import type { Result, RunResult } from '../../core/result.js';
import { caseName, distinctEntries, layOut } from '../analysis/layout.js';
import { oneLine } from '../model.js';
import { differenceCell, figureText } from '../numbers.js';
import { metricWords } from '../prose/metric-names.js';
import { publishedFor } from './published.js';

/** A sentence for each learner in each case. */
export interface PaperCheck {
  /** Further from the paper's figure than allowed, in either direction. */
  beyond: string[];
  within: string[];
  /** With the reason. */
  notCompared: string[];
}

function judge(runs: RunResult[], points: number): [keyof PaperCheck, string] {
  const published = publishedFor(runs[0]);
  const { partial } = runs[0].stream;
  if (partial) return ['notCompared', `a paper's figure is for all rows, and this is partial data (${partial})`];
  if (!published) return ['notCompared', 'we have no figure from a paper for this stream, learner and settings'];
  const [ours, theirs] = [meanOf(published.metric, runs), published.percent / 100];
  if (ours === null) return ['notCompared', `it has no ${metricWords(published.metric)}`];
  const difference = differenceCell(ours - theirs, 'share').text;
  const text = `${figureText(ours, 'share')}% against the paper's ${figureText(theirs, 'share')}% (${difference} points)`;
  return [100 * Math.abs(ours - theirs) > points + 1e-9 ? 'beyond' : 'within', text];
}

/** Compares each mean over seeds with its paper's figure. `points` are percentage points. */
export function checkAgainstPaper({ runs, failures = [] }: Result, points: number): PaperCheck {
  const layout = layOut(runs);
  const check: PaperCheck = { beyond: [], within: [], notCompared: [] };
  for (const { where, entry } of distinctEntries(layout)) {
    const [outcome, text] = judge(entry.runs, points);
    check[outcome].push(oneLine(`${entry.column} on ${caseName(layout, where)}: ${text}.`));
  }
  check.notCompared.push(...failures.map(({ run }) => oneLine(`${run}: the run failed.`)));
  return check;
}
