import { closeSync, openSync, readSync } from 'node:fs';
import { Scanner } from '../../../../kernels/reading/scanner.js';
import type { Layout } from '../../../table/cells/block.js';
import { changedWhileRead } from '../../bytes/bytes.js';
import { HeaderFinder } from '../delimited/other-lines.js';
import { flattened } from '../json-lines/rows.js';
import { LabelLineReader, splitPairs } from '../label-lines.js';
import { scanSparse } from '../sparse/rows.js';
import type { ParsedPiece, PieceJob } from './job.js';
import { type Piece, sizeOf } from './pieces.js';
import { detached, parsePlainly, plainDelimiter } from './plain-parser.js';
import { storeFeatures } from './storing.js';
import type { Syntax } from './syntax.js';

let scanner: Scanner | undefined;

export function loadPiece(piece: Piece, target: Buffer = Buffer.allocUnsafe(sizeOf(piece))): Buffer {
  if ('bytes' in piece) {
    Buffer.from(piece.bytes.buffer, piece.bytes.byteOffset, piece.bytes.length).copy(target);
    return target;
  }
  const file = openSync(piece.file, 'r');
  const count = readSync(file, target, 0, target.length, piece.start);
  closeSync(file);
  if (count < target.length) throw changedWhileRead(piece.file);
  return target;
}

/** Undefined unless the scanner kernel can read the piece. The block lies in its memory until the next call. */
function scanRows(piece: Piece, syntax: Syntax, layout: Layout): ParsedPiece | undefined {
  const [delimiter, bytes] = [plainDelimiter(syntax, layout), sizeOf(piece)];
  if (bytes === 0) return undefined;
  scanner ??= new Scanner();
  if (syntax.format === 'sparse') {
    loadPiece(piece, scanner.reserve(bytes));
    const parsed = scanSparse(scanner, syntax, layout);
    return parsed && { ...parsed, bytes, labelLines: [] };
  }
  if (delimiter === undefined) return undefined;
  const flat = syntax.format === 'json-lines' ? flattened(loadPiece(piece), syntax.keys) : null;
  if (flat === undefined) return undefined;
  loadPiece(flat ? { bytes: flat } : piece, scanner.reserve(flat?.length ?? bytes));
  const parsed = parsePlainly(scanner, delimiter, syntax, layout);
  return parsed ? { ...parsed, bytes, labelLines: [] } : undefined;
}

/** The scanner gives up on the first line of two fields, so those are taken out for a second try. */
function scanBesidePairs(
  piece: Piece,
  syntax: Syntax,
  layout: Layout,
  reader: LabelLineReader,
): ParsedPiece | undefined {
  if (syntax.format !== 'delimited' || (syntax.fields ?? layout.roles).length <= 2) return undefined;
  const split = splitPairs(loadPiece(piece), syntax.delimiter);
  const scanned = split?.pairs.length ? scanRows({ bytes: split.rest }, syntax, layout) : undefined;
  if (!split || !scanned) return undefined;
  const headers = syntax.header && HeaderFinder.of(syntax.header);
  let before = 0;
  for (const { line, cells } of split.pairs) {
    const label = reader.inPair(cells);
    if (!label || (headers?.hasWord(label.name) && headers.kindOf(cells))) return undefined;
    while (scanned.block.rowLines[before] < line) before++;
    scanned.labelLines.push({ before, line, id: label.id, name: label.name });
  }
  return scanned;
}

/**
 * Undefined unless the scanner kernel can read the piece, and it has fewer than `mostRows` rows. The block lies in the
 * scanner's memory until the next call.
 */
export function scanPiece({ piece, syntax, layout, mostRows }: PieceJob): ParsedPiece | undefined {
  const reader = LabelLineReader.for(layout, syntax);
  const scanned = scanRows(piece, syntax, layout) ?? (reader && scanBesidePairs(piece, syntax, layout, reader));
  return scanned && scanned.block.labels.length < mostRows && !reader?.mayBeIn(scanned.block) ? scanned : undefined;
}

/** Tries the scanner kernel, and gives what it will not read to the general parser. Both make the same block. */
export async function parsePiece(job: PieceJob): Promise<ParsedPiece> {
  const { piece, syntax, layout, mostRows, storing } = job;
  const scanned = scanPiece(job);
  if (scanned) {
    const stored = storing && storeFeatures(scanned.block, layout.width, storing);
    return { ...scanned, block: detached(stored ?? scanned.block) };
  }
  const { parseGenerally } = await import('./general-parser.js');
  return parseGenerally(loadPiece(piece), syntax, layout, mostRows, job);
}
