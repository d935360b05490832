/** An object whose methods each take and return plain data. A SharedArrayBuffer in that data is shared, not copied. */
export type ResidentMethods<R> = { [Method in keyof R]: (input: never) => unknown };

/** A kind of object that stays on one worker between calls, such as some members of an ensemble. */
export interface ResidentKind<Setup, R extends ResidentMethods<R>> {
  name: string;
  create(setup: Setup): R;
}

/** Objects of one kind, each on its worker. */
export interface Residents<R extends ResidentMethods<R>> {
  /**
   * Calls one method of every resident, in parallel. The outputs are in the residents' order, and come without a
   * promise if all ran on this thread. Finish one call before making the next.
   */
  call<Method extends keyof R>(
    method: Method,
    input: (resident: number) => Parameters<R[Method]>[0],
  ): ReturnType<R[Method]>[] | Promise<ReturnType<R[Method]>[]>;
  /** Frees the residents. */
  close(): Promise<void>;
}

/** The threads that a learner may keep state on. A learner's results must not depend on how many there are. */
export interface Workers {
  readonly count: number;
  /** Creates one resident for each setup. Resident `i` stays on worker `i % count`, and worker 0 is this thread. */
  keep<Setup, R extends ResidentMethods<R>>(kind: ResidentKind<Setup, R>, setups: Setup[]): Residents<R>;
}

/** Keeps every resident on the calling thread. */
export const THIS_THREAD: Workers = {
  count: 1,
  keep(kind, setups) {
    const residents = setups.map((setup) => kind.create(setup));
    return {
      call: (method, input) => residents.map((resident, at) => resident[method](input(at) as never)) as never,
      close: async () => {},
    };
  },
};
