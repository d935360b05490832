import { statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { UserError } from '../core/support/errors.js';
import { listed } from '../report/numbers.js';
import { FORMATS, type Format, type Rendering } from '../report/render.js';
import { writeWhole } from '../system/files.js';

const EXTENSIONS: Record<Format, string> = {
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

/** Writes to standard output, to the file `out`, or into the folder `out`. A document's figures are saved beside it. */
export function deliver(renderings: Rendering[], stem: string, out?: string): void {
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
  for (const rendering of renderings) {
    const path =
      folder === undefined && rendering === main[0] ? out : join(folder ?? dirname(out), fileName(rendering, stem));
    writeWhole(path, rendering.contents);
    process.stderr.write(`Saved ${path}\n`);
  }
}
