import { fstatSync } from 'node:fs';
import { Flags, type Interfaces } from '@oclif/core';
import { findMetric } from '../core/metrics/catalogue.js';
import type { Result } from '../core/result.js';
import { recordError, UserError } from '../core/support/errors.js';
import { printable } from '../core/support/terminal.js';
import type { Report } from '../report/model.js';
import { noticesShown } from './feedback.js';
import { REPEATABLE } from './values.js';

const helpGroup = 'Output';

/** oclif keeps only the message of an error in a flag. */
function withRemedyInMessage(read: () => string): string {
  try {
    return read();
  } catch (error) {
    const { message, remedy } = recordError(error);
    throw new UserError(`${message} Give ${remedy}.`);
  }
}

export const metricFlag = Flags.custom<string>({
  helpValue: 'NAME',
  helpGroup,
  parse: async (text) => withRemedyInMessage(() => findMetric(text).name),
});

export const requireFlag = Flags.string({
  ...REPEATABLE,
  helpValue: 'CONDITION',
  helpGroup,
  summary: "Exit 3 if a learner's mean over seeds fails this, such as 'pr-auc>=0.3'. Controls are exempt.",
  parse: async (text) => {
    const { parseRequirement } = await import('../report/requirements.js');
    return withRemedyInMessage(() => parseRequirement(text).text);
  },
});

/** Says whether the result meets `--require`, and sets the exit code if not. */
export async function checkRequirements(result: Result, conditions: string[] = []): Promise<void> {
  if (conditions.length === 0) return;
  const { parseRequirement, unmetRequirements } = await import('../report/requirements.js');
  const unmet = unmetRequirements(result, conditions.map(parseRequirement));
  const unjudged = (result.failures ?? []).map(({ run }) => `${run} did not end, so it meets no requirement.`);
  const lines = [...unmet, ...unjudged];
  if (lines.length > 0) process.exitCode = 3;
  else lines.push(`Every learner meets ${conditions.join(' and ')}.`);
  process.stderr.write(`${lines.map(printable).join('\n')}\n`);
}

export const outputFlags = {
  require: requireFlag,
  metric: metricFlag({ summary: 'What tables, tests and charts use, such as macro-f1 or kappa (default: accuracy)' }),
  out: Flags.string({ default: 'results', helpValue: 'DIR', helpGroup, summary: 'Folder for the JSON and Markdown' }),
  json: Flags.boolean({ helpGroup, summary: 'Print the result as JSON instead of tables' }),
};

/** The warnings that standard error has not already shown as notices. A warning may start with the stream's name. */
function unsaid(warnings: string[]): string[] {
  return warnings.filter((warning) => ![...noticesShown].some((notice) => warning.endsWith(notice)));
}

/** Output that is kept apart from standard error must have all warnings. */
function withoutRepeats(report: Report): Report {
  const [output, errors] = [1, 2].map((descriptor) => fstatSync(descriptor));
  const isOnePlace = output.ino === errors.ino && output.dev === errors.dev;
  return isOnePlace ? { ...report, warnings: unsaid(report.warnings) } : report;
}

async function terminalText(report: Report, width: number): Promise<string> {
  const [{ renderText }, { default: chalk }] = await Promise.all([
    import('../report/formats/text.js'),
    import('chalk'),
  ]);
  return renderText(report, { width, bold: process.env.NO_COLOR ? String : chalk.bold });
}

/**
 * Saves a result with its full report, and with a page if it asks for charts. Then prints a summary, even if saving
 * failed. With `--json` it prints the result, and the warnings go to standard error.
 */
export async function publish(measured: Result, flags: Interfaces.InferredFlags<typeof outputFlags>): Promise<void> {
  const [{ saveResult }, { analysedReport }, { briefReport }, { renderMarkdown }] = await Promise.all([
    import('../store/results.js'),
    import('../report/build.js'),
    import('../report/brief.js'),
    import('../report/formats/markdown.js'),
  ]);
  const result = flags.metric ? { ...measured, view: { ...measured.view, metric: flags.metric } } : measured;
  const { report, analysis } = await analysedReport(result);
  const renderings: Record<string, string> = { md: renderMarkdown(report) };
  if (analysis && result.view?.charts)
    renderings.html = await (await import('../report/render.js')).renderPage(report, analysis);
  const width = process.stdout.columns || Number.POSITIVE_INFINITY;
  let paths: string[] | undefined;
  try {
    paths = saveResult(result, flags.out, renderings);
  } finally {
    const saved = paths && { json: paths[0], markdown: paths[1] };
    const text = flags.json
      ? `${JSON.stringify(result)}\n`
      : await terminalText(withoutRepeats(briefReport(result, { report, analysis }, width, saved)), width);
    process.stdout.write(text);
  }
  const { title } = report;
  const warnings = unsaid(report.warnings);
  if (flags.json && warnings.length > 0)
    process.stderr.write(await terminalText({ title, facts: [], tables: [], warnings }, width));
  process.stderr.write(`Saved ${printable(paths.join(' and '))}\n`);
  await checkRequirements(result, flags.require);
}
