import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Result } from '../core/result.js';
import { groupBy } from '../core/support/collections.js';
import { UserError } from '../core/support/errors.js';
import { printable } from '../core/support/terminal.js';
import { listed } from '../report/numbers.js';
import { FORMATS, type Format, type Rendering } from '../report/render.js';
import { outputsBeside } from '../run/inputs.js';
import { readResult, resultFiles } from '../store/results.js';
import { unfinishedResults } from '../store/unfinished-grids.js';
import { writeWhole } from '../system/files.js';
import { checkOutFolder, type OutputKind, type Outputs } from '../system/outputs.js';

export const EXTENSIONS: Record<Format, string> = {
  md: '.md',
  csv: '.csv',
  latex: '.tex',
  html: '.html',
  svg: '.svg',
  pdf: '.pdf',
};
/** An `--out` with one of these extensions is refused. Its user wants a file of that kind, and not a folder. */
const OTHER_EXTENSIONS =
  /^\.(png|jpe?g|gif|bmp|tiff?|webp|avif|heic|ico|e?ps|[ew]mf|ai|svgz|pgf|tikz|dvi|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|txt|tsv|json|xml|ya?ml|x?htm|xhtml|markdown|latex|rst|typ|ipynb)$/i;

function formatOf(path = ''): Format | undefined {
  return FORMATS.find((format) => EXTENSIONS[format] === extname(path).toLowerCase());
}

function isFolder(out: string): boolean {
  return !formatOf(out) || /[\\/]$/.test(out);
}

/** The format that is asked for, or the one that the file's name implies. */
export function chooseFormat(format?: Format, out?: string): Format {
  const exists = out !== undefined && statSync(out, { throwIfNoEntry: false })?.isDirectory();
  if (out !== undefined && !exists && !/[\\/]$/.test(out) && OTHER_EXTENSIONS.test(extname(out))) {
    const remedy = `a name that ends in ${Object.values(EXTENSIONS).join(', ')}, or in / for a folder`;
    throw new UserError(`Cannot write ${out}: ${extname(out)} is not a format of reports.`, remedy);
  }
  const implied = out === undefined || isFolder(out) ? undefined : formatOf(out);
  if (format && implied && format !== implied)
    throw new UserError(`--format ${format} does not suit ${out}.`, `a name that ends in ${EXTENSIONS[format]}`);
  if (format === 'pdf' && out === undefined && process.stdout.isTTY)
    throw new UserError('A PDF cannot be shown in the terminal.', '--out figure.pdf');
  return format ?? implied ?? 'md';
}

/** A chart's name already says what it shows, and stays the same when the figures change, so a paper can include it. */
function fileName({ name, format }: Rendering, stem: string): string {
  const isChart = format === 'svg' || format === 'pdf';
  return `${isChart ? name : [stem, name].filter(Boolean).join('-')}${EXTENSIONS[format]}`;
}

/** A result, and the path from whose folder its sources are looked for. */
export interface FoundResult {
  path: string;
  result: Result;
}

/** The results in files and folders. A folder also gives the finished runs of each grid that was interrupted in it. */
export async function findResults(paths: string[]): Promise<FoundResult[]> {
  const found: FoundResult[] = [];
  for (const given of paths) {
    const unfinished = statSync(given, { throwIfNoEntry: false })?.isDirectory() ? await unfinishedResults(given) : [];
    const hasOnlyThose = unfinished.length > 0 && !readdirSync(given).some((name) => name.endsWith('.json'));
    for (const path of hasOnlyThose ? [] : resultFiles([given])) found.push({ path, result: await readResult(path) });
    found.push(...unfinished.map((result) => ({ path: join(given, '.runs'), result })));
  }
  return found;
}

/** A larger file is not searched for the signs of a report. */
const LARGEST_REPORT = 256e6;

function holds(path: string, text: string): boolean {
  return statSync(path).size <= LARGEST_REPORT && readFileSync(path).includes(text);
}

/** How an earlier report of the same format is told from a user's own file. */
function kindOf({ format, contents }: Rendering): OutputKind {
  const firstLine = (text: string): string => text.slice(0, text.indexOf('\n'));
  const signs: Record<Format, OutputKind['recognises']> = {
    md: (start, path) => start.startsWith('# ') && holds(path, '\n\n- Made by wescatter '),
    html: (start, path) => start.startsWith('<!doctype html>') && holds(path, '<li>Made by wescatter '),
    latex: (start) => start.includes('\\def\\wescatterend'),
    csv: (start) =>
      /,Notes(,|$)/.test(firstLine(start)) &&
      (start.includes('Batch size') || firstLine(start) === firstLine(Buffer.from(contents).toString('latin1'))),
    svg: (start) => /^<svg [^>]*class="marks"[^>]*><title>[^<]*<\/title><desc>/.test(start),
    pdf: (start, path) => start.startsWith('%PDF') && holds(path, '\n(wescatter)\n'),
  };
  return { name: 'a wescatter report', recognises: signs[format] };
}

/**
 * The outputs of a report on these results. All that those were made from counts as an input. A recorded path is
 * relative to where its command ran: here, or else beside the result or above it.
 */
export function reportOutputs(found: FoundResult[], font?: string, force?: boolean): Outputs {
  const sources = found.flatMap(({ path, result: { runs } }) => {
    const folders = [dirname(path), join(dirname(path), '..')];
    const requests = runs.filter(({ stream }) => stream.kind !== 'stdin').map(({ stream }) => stream.request);
    return requests.flatMap((request) => [
      request,
      ...folders.map((folder) => ({ ...request, source: join(folder, request.source) })),
    ]);
  });
  const learners = found.flatMap(({ result }) => result.runs.map(({ learner }) => learner));
  const once = <T>(items: T[]): T[] => groupBy(items, (item) => item).map(([first]) => first);
  const files = [font, ...found.flatMap(({ path, result }) => [path, result.config])];
  return outputsBeside({ streams: once(sources), learners: once(learners), files }, force);
}

/**
 * Writes to standard output, to the file `out`, or into the folder `out`. A document's figures are saved beside it.
 * Nothing is written unless every file may be.
 */
export function deliver(renderings: Rendering[], stem: string, outputs: Outputs, out?: string): void {
  const folder = out !== undefined && isFolder(out) ? out : undefined;
  const main = renderings.filter(({ format }) => format === renderings[0].format);
  if (folder === undefined && main.length > 1) {
    const names = listed(main.map(({ name }) => name));
    throw new UserError(
      `This makes ${main.length} files: ${names}.`,
      '--out FOLDER to save them all, or choose one with --chart, --table and --where',
    );
  }
  if (out === undefined) return void process.stdout.write(renderings[0].contents);
  if (folder !== undefined) checkOutFolder(folder);
  const paths = renderings.map((rendering) => {
    const path =
      folder === undefined && rendering === main[0] ? out : join(folder ?? dirname(out), fileName(rendering, stem));
    return outputs.file('--out', path, kindOf(rendering));
  });
  for (const [at, path] of paths.entries()) {
    writeWhole(path, renderings[at].contents);
    process.stderr.write(`Saved ${printable(path)}\n`);
  }
}
