import { call, type Engine } from '../../../../core/engine.js';
import type { StoringPlan } from '../../../table/cells/block.js';
import type { ParsedPiece, PieceJob } from './job.js';
import { parsePiece } from './parse-piece.js';
import { FIRST_PIECE_BYTES, sizeOf } from './pieces.js';
import { parsePieceRoutine, unpacked } from './routine.js';
import { giveTurn } from './storing.js';

/**
 * Gives the pieces of one text to the workers, strictly in order, since they take turns at storing their rows.
 * The engine may start waiting jobs in any order, so they are queued here.
 */
export class Dispatcher {
  private readonly turn = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly waiting: (() => void)[] = [];
  private idleWorkers: number;
  private begun = 0;
  private finished = 0;

  constructor(private readonly engine: Engine) {
    this.idleWorkers = engine.workers;
  }

  /** Call it once for each piece, in order. With a plan, the piece's features may be stored by whoever parses it. */
  async parse(job: PieceJob, plan: StoringPlan | undefined): Promise<ParsedPiece> {
    const piece = this.begun++;
    const input = { ...job, storing: plan && { plan, turn: this.turn, piece } };
    if (sizeOf(job.piece) <= FIRST_PIECE_BYTES) return parsePiece(input);
    if (this.idleWorkers > 0) this.idleWorkers--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return unpacked(await call(this.engine, parsePieceRoutine, input));
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.idleWorkers++;
    }
  }

  /** Call it once for each piece, in order, when its rows are in the table. */
  finishPiece(givesTurn: boolean): void {
    this.finished++;
    if (givesTurn) giveTurn(this.turn, this.finished);
  }

  /** Drops the pieces that have not begun. */
  stop(): void {
    this.waiting.length = 0;
  }
}
