/** Formats that are not read. They are recognised only to say how to convert them. */
import { UserError } from '../../../core/support/errors.js';
import { asArgument, listed } from '../../wording.js';
import type { Bytes } from './bytes.js';

/** The start of a tar archive is told by bytes this far in. */
export const MAGIC_BYTES = 264;

/** Ends with a command that pipes an array of rows to wescatter as CSV. */
function throughPython(packages: string[], rows: string, inputs = 'FILE'): string {
  const program = `import sys, ${packages.join(', ')}; numpy.savetxt(sys.stdout, ${rows}, '%s', ',')`;
  const names = packages.map((name) => name.split('.')[0]).join(' and ');
  const subject = packages.length === 1 ? 'package' : 'packages';
  return (
    'load the arrays in Python and call wescatter.run(X, y) of the Python package wescatter; or convert the file with ' +
    `the Python ${subject} ${names}, the label last: python3 -c "${program}" ${inputs} | wescatter run -`
  );
}

const MATRICES = "[v for k, v in scipy.io.loadmat(sys.argv[1], squeeze_me=True).items() if k[0] != '_']";

/** By their first bytes in hexadecimal. */
const FOREIGN: [magic: RegExp, kind: string, remedy: string][] = [
  [/^425a683.314159/, 'compressed with bzip2', 'bzip2 -dc FILE | wescatter run -'],
  [/^fd377a585a00/, 'compressed with xz', 'xz -dc FILE | wescatter run -'],
  [/^28b52ffd/, 'compressed with zstd', 'zstd -dc FILE | wescatter run -'],
  [/^(377abcaf271c|526172211a07)/, 'a 7z or RAR archive', 'unpack it first'],
  [/^.{514}7573746172(00|2020)/, 'a tar archive', 'tar -xOf FILE MEMBER | wescatter run -'],
  [/^d0cf11e0/, 'an Office document', 'save the sheet as CSV'],
  [/^934e554d5059/, "in NumPy's .npy format", throughPython(['numpy'], 'numpy.load(sys.argv[1])')],
  [
    /^4d41544c414220352e30/,
    "in MATLAB's .mat format",
    throughPython(['numpy', 'scipy.io'], `numpy.column_stack(sorted(${MATRICES}, key=numpy.size, reverse=True))`),
  ],
  [
    /^4d41544c414220372e33/,
    "in MATLAB's .mat format 7.3",
    "save the rows in MATLAB with writematrix(rows, 'rows.csv')",
  ],
  [/^894844460d0a1a0a/, 'an HDF5 file', 'save the table as CSV or Parquet'],
  [/^4152524f573100/, 'an Arrow or Feather file', 'save the table as Parquet'],
  [
    /^53514c69746520666f726d6174203300/,
    'an SQLite database',
    "sqlite3 -csv -header FILE 'select * from NAME' | wescatter run -",
  ],
  [/^80(0[23](63|7d|5d)|0[45]95)/, 'a Python pickle', 'save the table as CSV or Parquet'],
];

/** A command can name only a file that is on the disk as it is. */
function refusal({ name, file }: Bytes, kind: string, remedy: string): UserError {
  const argument = file === undefined ? 'FILE' : asArgument(name.startsWith('-') ? `./${name}` : name);
  const command = remedy.replace('FILE', () => argument);
  return new UserError(`${name} is ${kind}, which wescatter does not read.`, command);
}

export function checkNotForeign(bytes: Bytes, magic: string): void {
  const foreign = FOREIGN.find(([pattern]) => pattern.test(magic));
  if (foreign) throw refusal(bytes, foreign[1], foreign[2]);
}

/** Some formats are zip archives inside. `members` are ordered by size, the largest first. */
export function checkPlainZip(archive: Bytes, members: string[]): void {
  if (members.includes('[Content_Types].xml')) throw refusal(archive, 'an Office document', 'save the sheet as CSV');
  if (members.length === 0 || !members.every((name) => name.endsWith('.npy'))) return;
  const arrays = members.map((name) => name.slice(0, -'.npy'.length));
  const [features, ...others] = arrays;
  const labels = others.find((name) => name.toLowerCase() === features.toLowerCase().replace('x', 'y')) ?? others[0];
  const inputs = ['FILE', ...[features, labels].filter(Boolean).map(asArgument)].join(' ');
  const rows = 'numpy.column_stack([numpy.load(sys.argv[1])[k] for k in sys.argv[2:]])';
  const kind = `in NumPy's .npz format, with the arrays ${listed(arrays)}`;
  throw refusal(archive, kind, throughPython(['numpy'], rows, inputs));
}
