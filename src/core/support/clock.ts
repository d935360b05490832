/** Looked up once: the global is a getter, which batches of one row would feel. */
const timer = performance;

/** Milliseconds from some fixed moment. */
export const now = (): number => timer.now();
