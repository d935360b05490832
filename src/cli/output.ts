import { Flags, type Interfaces } from '@oclif/core';
import { findMetric } from '../core/metrics/catalogue.js';
import type { Result } from '../core/result.js';
import { recordError, UserError } from '../core/support/errors.js';
import type { Report } from '../report/model.js';

const helpGroup = 'Output';
/** These tables are in the saved report only. */
const DETAIL_TABLES = ['metrics', 'classes'];

export const metricFlag = Flags.custom<string>({
  helpValue: 'NAME',
  helpGroup,
  parse: async (text) => {
    try {
      return findMetric(text).name;
    } catch (error) {
      const { message, remedy } = recordError(error);
      throw new UserError(`${message} Give ${remedy}.`);
    }
  },
});

export const outputFlags = {
  metric: metricFlag({ summary: 'What tables, tests and charts use, such as macro-f1 or kappa (default: accuracy)' }),
  out: Flags.string({ default: 'results', helpValue: 'DIR', helpGroup, summary: 'Folder for the JSON and Markdown' }),
  json: Flags.boolean({ helpGroup, summary: 'Print the result as JSON instead of tables' }),
};

async function terminalText(report: Report): Promise<string> {
  const [{ renderText }, { default: chalk }] = await Promise.all([
    import('../report/formats/text.js'),
    import('chalk'),
  ]);
  const tables = report.tables.filter(({ name }) => !DETAIL_TABLES.includes(name));
  const width = process.stdout.columns || Number.POSITIVE_INFINITY;
  return renderText({ ...report, tables }, { width, bold: process.env.NO_COLOR ? String : chalk.bold });
}

/** Prints a result and saves it, with a page if it asks for charts. With `--json` the warnings go to standard error. */
export async function publish(measured: Result, flags: Interfaces.InferredFlags<typeof outputFlags>): Promise<void> {
  const [{ saveResult }, { buildReport }, { renderMarkdown }] = await Promise.all([
    import('../store/results.js'),
    import('../report/build.js'),
    import('../report/formats/markdown.js'),
  ]);
  const result = flags.metric ? { ...measured, view: { ...measured.view, metric: flags.metric } } : measured;
  const report = await buildReport(result);
  process.stdout.write(flags.json ? `${JSON.stringify(result)}\n` : await terminalText(report));
  if (flags.json && report.warnings.length > 0)
    process.stderr.write(await terminalText({ ...report, facts: [], tables: [] }));
  const renderings: Record<string, string> = { md: renderMarkdown(report) };
  if (result.view?.charts) renderings.html = await (await import('../report/render.js')).renderPage(result);
  process.stderr.write(`Saved ${saveResult(result, flags.out, renderings).join(' and ')}\n`);
}
