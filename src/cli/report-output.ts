import { extname, join } from 'node:path';
import { UserError } from '../core/support/errors.js';
import { writeWhole } from '../data/files.js';
import type { Rendering } from '../report/render.js';

export const EXTENSIONS: Record<string, string> = { md: '.md', csv: '.csv', latex: '.tex', html: '.html', svg: '.svg' };

function formatOf(path = ''): string | undefined {
  return Object.keys(EXTENSIONS).find((format) => EXTENSIONS[format] === extname(path).toLowerCase());
}

/** The format that is asked for, or the one that the file's name implies. */
export function chooseFormat(format?: string, out?: string): string {
  const implied = formatOf(out);
  if (format && implied && format !== implied)
    throw new UserError(`--format ${format} does not suit ${out}.`, `a name that ends in ${EXTENSIONS[format]}`);
  return format ?? implied ?? 'md';
}

/** To standard output, to the file `out`, or into the folder `out` under names that start with `stem`. */
export function deliver(renderings: Rendering[], format: string, stem: string, out?: string): void {
  const isFolder = out !== undefined && !formatOf(out);
  if (!isFolder && renderings.length > 1) {
    const names = renderings.map(({ name }) => name).join(', ');
    throw new UserError(`This makes ${renderings.length} files: ${names}.`, '--out FOLDER, or one --chart or --table');
  }
  if (out === undefined) return void process.stdout.write(renderings[0].text);
  for (const { name, text } of renderings) {
    const path = isFolder ? join(out, `${stem}${name && `-${name}`}${EXTENSIONS[format]}`) : out;
    writeWhole(path, text);
    process.stderr.write(`Saved ${path}\n`);
  }
}
