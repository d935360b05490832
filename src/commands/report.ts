import { Args, Command, Flags } from '@oclif/core';
import { terminalFeedback } from '../cli/feedback.js';
import { metricFlag } from '../cli/output.js';
import { chooseFormat, deliver, EXTENSIONS } from '../cli/report-output.js';
import { REPEATABLE } from '../cli/values.js';
import { CHART_KINDS } from '../core/result.js';
import { joinResults, render } from '../report/render.js';
import { fileStem, readResult, resultFiles } from '../store/results.js';

export default class Report extends Command {
  static override summary = 'Turn saved results into tables and charts';
  static override examples = [
    '<%= config.bin %> report results/compare-*.json --format latex --table results > table.tex',
    '<%= config.bin %> report results --out report.html',
    '<%= config.bin %> report sweep.json --chart sweep --x labels --y macro-f1 --out figure.svg',
    '<%= config.bin %> report results --format csv > runs.csv',
  ];

  static override strict = false;
  static override args = {
    results: Args.string({ required: true, ignoreStdin: true, description: 'Result files, or folders of them' }),
  };

  static override flags = {
    format: Flags.string({ options: Object.keys(EXTENSIONS), summary: 'Default: as --out ends, or md' }),
    out: Flags.string({
      helpValue: 'PATH',
      summary: 'A file such as report.html, or a folder (default: standard output)',
    }),
    table: Flags.string({
      ...REPEATABLE,
      delimiter: ',',
      helpValue: 'NAME,NAME',
      summary:
        'Only these of results, overview, tests, ranks, metrics, classes, runs and batches (default for csv: runs)',
    }),
    chart: Flags.option({ options: CHART_KINDS })({ ...REPEATABLE, delimiter: ',', summary: 'Only these charts' }),
    metric: metricFlag({
      helpGroup: undefined,
      summary: "What tables, tests and charts use (default: the result's own)",
    }),
    baseline: Flags.string({ helpValue: 'NAME', summary: 'The learner that the others are tested against' }),
    x: Flags.string({ helpValue: 'KEY', summary: 'The swept setting of the sweep chart (default: each in turn)' }),
    y: metricFlag({ helpGroup: undefined, summary: 'The metric of the sweep chart (default: --metric)' }),
    title: Flags.string({ helpValue: 'TEXT', summary: 'The heading of the report' }),
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Report);
    const { metric, baseline, x, y, title, chart: charts } = flags;
    const format = chooseFormat(flags.format, flags.out);
    const results = await Promise.all(resultFiles(argv.map(String)).map(readResult));
    const result = joinResults(results, { metric, baseline, x, y, title, charts });
    const renderings = await render(result, format, flags.table, (await terminalFeedback()).notice);
    deliver(renderings, format, fileStem({ ...result, command: 'report' }), flags.out);
  }
}
