/** The answer that a report opens with: which learner is best, and whether its lead is significant. */
import type { Metric } from '../../core/metrics/catalogue.js';
import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName, runsOf, settingWords } from '../analysis/layout.js';
import { bySetting, type Ranking, rankingsOf } from '../analysis/ranking.js';
import { type Lead, leadInCase, leadInRanking } from '../analysis/significance.js';
import { counted, figureText, inTableUnits, listed, pEquals, unitSign } from '../numbers.js';
import { metricWords } from './metric-names.js';

/** Beyond this many settings, the summary counts wins instead of giving a paragraph for each. */
const MOST_PARAGRAPHS = 4;
/** With fewer streams, Wilcoxon's p-value cannot fall under 0.05. */
const LEAST_STREAMS = 6;

function verdict({ isSignificant, survivesHolm, test }: Lead, name: string): string {
  const exception =
    isSignificant && !survivesHolm ? `, but not after Holm's correction (${pEquals(test.holmP ?? 1)})` : '';
  return `The lead is ${isSignificant ? '' : 'not '}significant (${name}, ${pEquals(test.p ?? 1)})${exception}.`;
}

/** The seeds of the best learner and of the runner-up. */
function seedsOf({ best, runnerUp }: Lead, where: Case): string[] {
  return [best, runnerUp].map((column) => {
    const seeds = runsOf(where, column).map(({ protocol }) => protocol.seed);
    return `${seeds.length > 1 ? 'seeds' : 'seed'} ${listed(seeds.sort((a, b) => a - b).map(String))}`;
  });
}

function seedVerdict(lead: Lead, where: Case): string {
  const pairs = lead.test.differences.length;
  const [ours, theirs] = seedsOf(lead, where);
  if (lead.test.p !== null)
    return verdict(
      lead,
      `paired t-test over ${ours === theirs ? `${pairs} seeds` : `the ${pairs} seeds that both have`}`,
    );
  const untested = 'Whether the lead is significant cannot be tested';
  if (pairs > 1) return `${untested}, as it is the same for every seed.`;
  if (ours === theirs) return `${untested} with one seed: add --seeds 5.`;
  return (
    `${untested}, as ${lead.best} has ${ours} and ${lead.runnerUp} has ${theirs}. ` +
    'The test pairs runs by seed: give both the same --seed and --seeds.'
  );
}

/** With more decimals if the usual ones would show different figures as equal. */
function figuresOf({ figures, tied }: Lead, { unit }: Metric): string[] {
  let texts = figures.map((figure) => figureText(figure, unit));
  for (let decimals = 3; tied.length === 1 && texts[0] === texts[1] && decimals < 12; decimals++)
    texts = figures.map((figure) => inTableUnits(figure, unit).toFixed(decimals));
  return texts.map((text) => `${text}${unitSign(unit)}`);
}

function caseParagraph(analysis: Analysis, where: Case): string[] {
  const { metric } = analysis.scoring;
  const lead = leadInCase(analysis, where);
  if (!lead) return [];
  const [first, second] = figuresOf(lead, metric);
  const opening = `Best ${metricWords(metric)} on ${caseName(analysis.layout, where)}:`;
  if (lead.tied.length > 1) return [`${opening} ${listed(lead.tied)} are tied at ${first}.`];
  return [`${opening} ${lead.best} (${first}), ahead of ${lead.runnerUp} (${second}). ${seedVerdict(lead, where)}`];
}

function rankingParagraph(analysis: Analysis, ranking: Ranking): string[] {
  const lead = leadInRanking(ranking);
  if (!lead) return [];
  const { cases, setting } = ranking;
  const [first, second] = lead.figures.map((rank) => rank.toFixed(2));
  const opening = `Best ${metricWords(analysis.scoring.metric)} over ${cases.length} streams${setting && ` at ${setting}`}:`;
  if (lead.tied.length > 1) return [`${opening} ${listed(lead.tied)} are tied at an average rank of ${first}.`];
  const test = `Wilcoxon test${cases.length < LEAST_STREAMS ? `, which needs ${LEAST_STREAMS} streams` : ''}`;
  return [
    `${opening} ${lead.best} (average rank ${first}), ahead of ${lead.runnerUp} (${second}). ${verdict(lead, test)}`,
  ];
}

/** Such as "Of 18 settings, a is best in 12 and b in 6." `test` is undefined if there is none. */
function winCounts(leads: Lead[], opening: string, test?: string): string[] {
  if (leads.length === 0) return [];
  const winners = groupBy(
    leads.filter(({ tied }) => tied.length === 1),
    ({ best }) => best,
  ).sort((a, b) => b.length - a.length);
  const counts = winners.map((wins, at) => `${wins[0].best} ${at === 0 ? 'is best ' : ''}in ${wins.length}`);
  const significant = leads.filter(({ isSignificant }) => isSignificant).length;
  const surviving = leads.filter(({ survivesHolm }) => survivesHolm).length;
  const corrected = surviving < significant ? `, and in ${surviving || 'none'} after Holm's correction` : '';
  const unpaired = leads.filter(({ test }) => test.differences.length < 2).length;
  const lacking = `In ${unpaired} of them, the best and the runner-up share fewer than two seeds, so there is no test.`;
  const verdicts = test
    ? [
        ...(unpaired < leads.length
          ? [`The lead over the runner-up is significant in ${significant || 'none'} of them (${test})${corrected}.`]
          : []),
        ...(unpaired > 0 ? [lacking] : []),
      ].join(' ')
    : 'Whether these leads are significant cannot be tested with one seed: add --seeds 5.';
  const ties = leads.filter(({ tied }) => tied.length > 1).length;
  const outcomes = [...counts, ...(ties > 0 ? [`the best are tied in ${ties}`] : [])];
  return [`${opening}, ${listed(outcomes)}. ${verdicts}`];
}

function unranked(analysis: Analysis, rankings: Ranking[]): string[] {
  const lacking = bySetting(analysis).filter(
    (cases) => cases.length > 1 && !rankings.some((ranking) => cases.includes(ranking.cases[0])),
  );
  if (lacking.length === 0) return [];
  const settings = listed(lacking.map(([{ values }]) => settingWords(analysis.layout.axes, values).join(', ')));
  return [
    `There are no ranks${settings && ` at ${settings}`}, as no two learners have scores on the same two streams.`,
  ];
}

/** Such as "The lead is significant for a on s1 and s2; b on s3." */
function significantLeads(analysis: Analysis): string[] {
  const { layout } = analysis;
  const found = layout.cases.flatMap((where) => {
    const lead = leadInCase(analysis, where);
    const settings = settingWords(layout.axes, where.values).join(', ');
    return lead?.survivesHolm ? { best: lead.best, place: `${where.stream}${settings && ` (${settings})`}` } : [];
  });
  const parts = groupBy(found, ({ best }) => best).map(
    (wins) => `${wins[0].best} on ${listed(wins.map(({ place }) => place))}`,
  );
  return parts.length > 0 ? [`Significant leads, after Holm's correction: ${parts.join('; ')}.`] : [];
}

export interface Summary {
  overStreams: string[];
  overSeeds: string[];
  /** Where `overSeeds` only counts the significant leads, this names them. */
  leads: string[];
}

export function summaryOf(analysis: Analysis): Summary {
  const { layout, scoring } = analysis;
  const rankings = rankingsOf(analysis);
  const overStreams =
    rankings.length <= MOST_PARAGRAPHS
      ? rankings.flatMap((ranking) => rankingParagraph(analysis, ranking))
      : winCounts(
          rankings.flatMap((ranking) => leadInRanking(ranking) ?? []),
          `By average rank at each of ${rankings.length} settings`,
          'Wilcoxon tests',
        );
  const leads = layout.cases.flatMap((where) => leadInCase(analysis, where) ?? []);
  const unit =
    layout.axes.length === 0 ? 'streams' : layout.streams.length > 1 ? 'pairs of stream and setting' : 'settings';
  const hasParagraphs = rankings.length === 0 && leads.length <= MOST_PARAGRAPHS;
  const overSeeds = hasParagraphs
    ? layout.cases.flatMap((where) => caseParagraph(analysis, where))
    : winCounts(
        leads,
        `Of ${counted(leads.length, unit, unit)}`,
        scoring.seeds > 1 ? `paired t-tests over ${scoring.seeds} seeds` : undefined,
      );
  return {
    overStreams,
    overSeeds: [...overSeeds, ...unranked(analysis, rankings)],
    leads: hasParagraphs ? [] : significantLeads(analysis),
  };
}
