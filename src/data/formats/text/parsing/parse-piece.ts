import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { UserError } from '../../../../core/support/errors.js';
import { Scanner } from '../../../../kernels/reading/scanner.js';
import type { ParsedPiece, PieceJob } from './job.js';
import { type Piece, sizeOf } from './pieces.js';
import { detached, parsePlainly, plainDelimiter } from './plain-parser.js';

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

/** Tries the scanner kernel, and gives what it will not read to the general parser. Both make the same block. */
export async function parsePiece({ piece, syntax, layout, mostRows }: PieceJob): Promise<ParsedPiece> {
  const delimiter = plainDelimiter(syntax, layout);
  if (delimiter !== undefined) {
    scanner ??= new Scanner();
    const isText = isUtf8(loadPiece(piece, scanner.reserve(sizeOf(piece))));
    const parsed = isText && sizeOf(piece) > 0 && parsePlainly(scanner, delimiter, syntax, layout);
    if (parsed && parsed.block.labels.length <= mostRows)
      return { block: detached(parsed.block), lines: parsed.lines, bytes: sizeOf(piece) };
  }
  const { parseGenerally } = await import('./general-parser.js');
  return parseGenerally(loadPiece(piece), syntax, layout, mostRows);
}
