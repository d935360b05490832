/** Something went wrong that is not the caller's mistake: a full disk, a dead worker. Exit code 1. */
export class Failure extends Error {
  readonly exitCode: number = 1;

  /** `message` says where and what; `remedy` is printed after "Try this:". */
  constructor(
    message: string,
    readonly remedy?: string,
  ) {
    super(message);
  }
}

/** A wrong call or bad input. Exit code 2. */
export class UserError extends Failure {
  override readonly exitCode: number = 2;
}

/** An error as plain data, to cross a thread or process boundary or to stand in a result. */
export interface ErrorRecord {
  message: string;
  remedy?: string;
  exitCode: number;
}

export function recordError(error: unknown): ErrorRecord {
  if (error instanceof Failure) return { message: error.message, remedy: error.remedy, exitCode: error.exitCode };
  return { message: error instanceof Error ? error.message : String(error), exitCode: 1 };
}

export function reviveError({ message, remedy, exitCode }: ErrorRecord): Failure {
  return exitCode === 2 ? new UserError(message, remedy) : new Failure(message, remedy);
}

/** The error for a name that is not among the valid ones. */
export function unknownName(kind: string, name: string, valid: readonly string[]): UserError {
  const remedy = valid.length > 0 ? `one of ${valid.join(', ')}` : 'leave it out; there are none';
  return new UserError(`Unknown ${kind} "${name}".`, remedy);
}
