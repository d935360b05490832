import { Args, Command, Flags } from '@oclif/core';
import { terminalFeedback } from '../cli/feedback.js';
import { forceFlag } from '../cli/force-flag.js';
import { checkRequirements, metricFlag, requireFlag } from '../cli/output.js';
import { chooseFormat, deliver, EXTENSIONS, findResults, reportOutputs } from '../cli/report-output.js';
import { countFlag, REPEATABLE } from '../cli/values.js';
import { CHART_KINDS } from '../core/result.js';
import { joinResults } from '../report/join.js';
import { FORMATS, render } from '../report/render.js';
import { selectRuns, withWindows } from '../report/select.js';
import { fileStem } from '../store/results.js';

const NAMES = { ...REPEATABLE, delimiter: ',', helpValue: 'NAME,NAME' } as const;

export default class Report extends Command {
  static override summary = 'Turn saved results into tables and charts';
  static override examples = [
    '<%= config.bin %> report results --out report.html',
    '<%= config.bin %> report results/compare-*.json --format latex --table results > table.tex',
    '<%= config.bin %> report sweep.json --chart sweep --x labels --y macro-f1 --out figure.pdf',
    '<%= config.bin %> report study --where labels=10% --table overview --chart ranks --out paper/study.tex',
    '<%= config.bin %> report results --format csv > runs.csv',
  ];

  static override strict = false;
  static override args = {
    results: Args.string({ required: true, ignoreStdin: true, description: 'Result files, or folders of them' }),
  };

  static override flags = {
    format: Flags.option({ options: FORMATS })({
      summary: 'The format of the output (default: from the extension of --out, or md)',
    }),
    out: Flags.string({
      helpValue: 'PATH',
      summary: 'A file such as report.html, or a folder (default: standard output)',
    }),
    force: forceFlag,
    table: Flags.string({
      ...NAMES,
      summary:
        'Show only these tables: overview, average-ranks, best, results, tests, ranks, tuning, metrics, detection, classes, confusion, runs, batches and windows (default for csv: runs)',
    }),
    chart: Flags.option({ options: CHART_KINDS })({
      ...REPEATABLE,
      delimiter: ',',
      summary:
        'Draw only these charts. A LaTeX file from --out includes them as figures, and their PDFs are saved beside it.',
    }),
    where: Flags.string({
      ...REPEATABLE,
      helpValue: 'KEY=VALUE',
      summary:
        'Keep only the runs of one stream, learner or value of a swept setting, such as stream=sea or labels=10%',
    }),
    metric: metricFlag({
      helpGroup: undefined,
      summary: 'The metric of the tables, tests and charts (default: the one that the result names)',
    }),
    baseline: Flags.string({ helpValue: 'NAME', summary: 'The learner that the others are tested against' }),
    reference: Flags.string({ ...NAMES, summary: 'Learners that are shown, but never bold, ranked or tested' }),
    spread: Flags.option({ options: ['ci', 'sd'] as const })({
      summary: 'Over several seeds, ± is half the 95% confidence interval (default) or the standard deviation',
    }),
    window: countFlag({
      min: 1,
      helpValue: 'ROWS',
      summary: 'Smooth the learning curves, with windows of about this size',
    }),
    require: requireFlag,
    x: Flags.string({ helpValue: 'KEY', summary: 'The swept setting of the sweep chart (default: each in turn)' }),
    y: metricFlag({ helpGroup: undefined, summary: 'The metric of the sweep and windows charts (default: --metric)' }),
    title: Flags.string({ helpValue: 'TEXT', summary: 'The heading of the report' }),
    font: Flags.string({ helpValue: 'FILE', summary: 'A .ttf, .otf or .ttc font for the text of PDF figures' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Report);
    const { metric, baseline, reference, spread, x, y, title, chart: charts, table: tables, font, out } = flags;
    const format = chooseFormat(flags.format, out);
    const found = await findResults(argv.map(String));
    const results = found.map(({ result }) => result);
    const { parts, ...joined } = joinResults(results, { metric, baseline, reference, spread, x, y, title, charts });
    const result = withWindows(selectRuns(joined, flags.where), flags.window);
    const { notice } = await terminalFeedback();
    if (format === 'latex' && charts && out === undefined)
      notice('LaTeX gets figures only with --out, as they are files.');
    const withFigures = charts !== undefined && out !== undefined;
    // Where the file goes is no part of a report, so its recipe names a file of its own.
    const recipeFlags = {
      ...flags,
      force: undefined,
      format: undefined,
      out: format === 'md' ? undefined : `report${EXTENSIONS[format]}`,
    };
    const renderings = await render({ ...result, parts, flags: recipeFlags }, format, {
      tables,
      withFigures,
      font,
      notice,
    });
    const stem = fileStem({
      ...results[0],
      runs: result.runs,
      view: result.view,
      command: 'report',
      config: undefined,
    });
    deliver(renderings, stem, reportOutputs(found, font, flags.force), out);
    await checkRequirements(result, flags.require);
  }
}
