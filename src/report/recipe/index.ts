/** What a report ends with: all that is needed to get its figures again. */
import { isOwnCode } from '../../core/own-parts.js';
import { columnName, type Result, type RunResult } from '../../core/result.js';
import { SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../../core/settings/stream.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import type { Analysis, JoinedResult } from '../analysis/analysis.js';
import { runsIn } from '../analysis/layout.js';
import type { Recipe } from '../model.js';
import { listed } from '../numbers.js';
import { settingPhrase } from '../prose/captions.js';
import { pathWord, reportCommand, runCommand, shellWord } from './command.js';
import { configsOf } from './config.js';

/** A shuffled or generated stream has a fingerprint for each seed. */
function fingerprints(runs: RunResult[]): string {
  const firsts = groupBy(runs, ({ stream }) => stream.fingerprint).map(([first]) => first);
  if (firsts.length === 1) return `fingerprint ${firsts[0].stream.fingerprint}`;
  return `fingerprints ${listed(
    firsts.map(({ stream, protocol }) => `${stream.fingerprint} (seed ${protocol.seed})`),
    10,
  )}`;
}

function streamFact(name: string, runs: RunResult[]): string {
  const { request } = runs[0].stream;
  const given = STREAM_OPTIONS.filter(({ key, affects }) => request[key] !== undefined && affects !== 'display');
  const options = given.map((option) => `${option.name} ${[request[option.key]].flat().join(', ')}`);
  return `Stream ${name}: ${[`source ${request.source}`, ...options, fingerprints(runs)].join('; ')}.`;
}

function learnerFact(runs: RunResult[]): string[] {
  const all = runs.map(({ learner }) => learner.options);
  const options = distinct(all.flatMap(Object.keys)).map(
    (key) => `${key}=${distinct(all.flatMap((one) => one[key] ?? [])).join('|')}`,
  );
  const parts = [
    ...distinct(runs.flatMap(({ learner }) => (learner.hash ? `script hash ${learner.hash}` : []))),
    ...distinct(runs.flatMap(({ learner }) => Object.entries(learner.packages ?? {}).map((entry) => entry.join(' ')))),
    ...options,
  ];
  return parts.length > 0 ? [`Learner ${columnName(runs[0].learner)}: ${parts.join(', ')}.`] : [];
}

function versionFact(results: Result[]): string {
  const versions = distinct(
    results.map(({ environment }) => `wescatter ${environment.version} on Node ${environment.node}`),
  );
  return `Made by ${listed(versions)}.`;
}

function readsStandardInput({ runs }: Result): boolean {
  return runs.some(({ stream }) => stream.kind === 'stdin');
}

/** The words before a command. They name each input that a result cannot point to. */
function repeatWith(result: Result): string {
  const inputs = [
    ...(readsStandardInput(result) ? ['the same lines on standard input'] : []),
    ...(result.runs.some(({ protocol }) => protocol.fromModel) ? ["the saved model's file as MODEL"] : []),
  ];
  return inputs.length > 0 ? `Given ${listed(inputs)}, repeat it with:` : 'Repeat it with:';
}

function listingsOf(result: Result): Recipe['listings'] {
  const command = runCommand(result);
  if (command) return [{ introduction: repeatWith(result), lines: [command] }];
  const introduction = `Save this config as study.yaml. ${repeatWith(result)} wescatter reproduce study.yaml`;
  return configsOf(result).map((lines) => ({ introduction, lines }));
}

/** Commands that follow each other share a listing, if they need the same inputs. Each config keeps its own. */
function merged(steps: Recipe['listings']): Recipe['listings'] {
  const listings: Recipe['listings'] = [];
  for (const { introduction, lines } of steps) {
    const last = listings.at(-1);
    if (last?.introduction === introduction && lines.length === 1) last.lines.push(...lines);
    else listings.push({ introduction, lines: [...lines] });
  }
  return listings;
}

/** Joined results come in no fixed order, so the last step names the baseline even where it is the default. */
function reportListing(
  { flags = {} }: JoinedResult,
  { baseline, competitors }: Analysis,
  steps: number,
): Recipe['listings'] {
  if (steps === 1 && Object.values(flags).every((value) => value === undefined)) return [];
  const named = steps > 1 && competitors.length > 1 ? { baseline } : {};
  const introduction = 'Then, with nothing else in the folder results, make this report with:';
  return [{ introduction, lines: [reportCommand({ ...flags, ...named })] }];
}

/** The oldest result is repeated first, since a report shows the newer of two equal runs. */
export function recipeOf(result: JoinedResult, analysis: Analysis): Recipe {
  const { runs, cases } = analysis.layout;
  const results = (result.parts ?? [result]).toSorted(
    (a, b) => Date.parse(a.environment.date) - Date.parse(b.environment.date),
  );
  const steps = groupBy(results.flatMap(listingsOf), (listing) => listing).map(([first]) => first);
  const settings = SETTINGS.filter(
    (setting) => setting.changesFigures && runs.some(({ protocol }) => settingValue(setting, protocol) !== undefined),
  );
  return {
    listings: [...merged(steps), ...reportListing(result, analysis, steps.length)],
    facts: [
      versionFact(results),
      ...groupBy(cases, ({ stream }) => stream).map((group) => streamFact(group[0].stream, runsIn(group))),
      settings.map((setting) => `${settingPhrase(setting, runs)}.`).join(' '),
      ...groupBy(runs, ({ learner }) => columnName(learner)).flatMap(learnerFact),
    ],
  };
}

/** `verify` starts a user's learner, base, detector or query only if it is named again. */
function ownCodeIn({ learner: { name, options }, protocol }: RunResult): string[] {
  const parts = isOwnCode(name) ? [name] : [options.base, options.detector];
  return [...parts, protocol.query].map(String).filter(isOwnCode);
}

/** For the terminal. A config is too long for it, so a grid is repeated from its saved file. */
export function briefRecipe(result: Result, saved?: { json: string; markdown: string }): Recipe {
  const command = runCommand(result);
  const isOneStream = groupBy(result.runs, ({ stream }) => stream.fingerprint).length === 1;
  const made = `${versionFact([result])}${isOneStream ? ` Data ${fingerprints(result.runs)}.` : ''}`;
  const rest =
    saved && `All tables, settings and fingerprints${command ? '' : ', and a config,'} are in ${saved.markdown}`;
  const flags = [
    ...distinct(result.runs.flatMap(ownCodeIn)).map((name) => `--learner ${shellWord(name)}`),
    ...(readsStandardInput(result) ? ['--stream -'] : []),
  ];
  const line = command ?? (saved && ['wescatter verify', pathWord(saved.json), ...flags].join(' '));
  return {
    facts: [made, ...(rest ? [rest] : [])],
    listings: line ? [{ introduction: repeatWith(result), lines: [line] }] : [],
  };
}
