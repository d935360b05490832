/** Looked up once, because the global is a getter and would slow down batches of one row. */
const timer = performance;

/** Milliseconds from some fixed moment. */
export const now = (): number => timer.now();
