import type { Result } from '../core/result.js';
import { checkAgainstPaper } from '../report/paper/check.js';

/** What `reproduce --check` says of its results, and whether a figure is too far from the paper's. */
export function paperCheck(results: Result[], points: number): { text: string; passes: boolean } {
  const checks = results.map((result) => ({ config: result.config, ...checkAgainstPaper(result, points) }));
  const all = (outcome: 'beyond' | 'within' | 'notCompared'): string[] =>
    checks.flatMap((check) => check[outcome].map((sentence) => `  ${check.config}: ${sentence}`));
  const [beyond, within, notCompared] = [all('beyond'), all('within'), all('notCompared')];
  const lines = [
    `Within ${points} points of the paper: ${within.length}`,
    `Further than that: ${beyond.length}`,
    ...beyond,
    `Not compared: ${notCompared.length}`,
    ...notCompared,
  ];
  return { text: `${lines.join('\n')}\n`, passes: beyond.length === 0 };
}
