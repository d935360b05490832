import { closeSync, openSync, readSync } from 'node:fs';
import { UserError } from '../../../../core/support/errors.js';
import { Scanner } from '../../../../kernels/reading/scanner.js';
import type { Layout } from '../../../table/cells/block.js';
import { flattened } from '../json-lines/rows.js';
import { type Piece, sizeOf } from './pieces.js';
import { detached, parsePlainly, plainDelimiter } from './plain-parser.js';
import type { ParsedPiece, PieceJob } from './routine.js';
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
  if (count < target.length) throw new UserError(`${piece.file} changed while it was being read.`, 'run again');
  return target;
}

/** Undefined unless the scanner kernel can read the piece. The block lies in its memory until the next call. */
export function scanPiece(piece: Piece, syntax: Syntax, layout: Layout): ParsedPiece | undefined {
  const [delimiter, bytes] = [plainDelimiter(syntax, layout), sizeOf(piece)];
  if (delimiter === undefined || bytes === 0) return undefined;
  scanner ??= new Scanner();
  const flat = syntax.format === 'json-lines' ? flattened(loadPiece(piece), syntax.keys) : null;
  if (flat === undefined) return undefined;
  loadPiece(flat ? { bytes: flat } : piece, scanner.reserve(flat?.length ?? bytes));
  const parsed = parsePlainly(scanner, delimiter, syntax, layout);
  return parsed ? { ...parsed, bytes } : undefined;
}

/** Tries the scanner kernel, and gives what it will not read to the general parser. Both make the same block. */
export async function parsePiece({ piece, syntax, layout, mostRows, storing }: PieceJob): Promise<ParsedPiece> {
  const scanned = scanPiece(piece, syntax, layout);
  if (scanned && scanned.block.labels.length <= mostRows) {
    const stored = storing && storeFeatures(scanned.block, layout.width, storing);
    return { ...scanned, block: detached(stored ?? scanned.block) };
  }
  const { parseGenerally } = await import('./general-parser.js');
  return parseGenerally(loadPiece(piece), syntax, layout, mostRows);
}
