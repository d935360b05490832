/** One long piece of work, shown as a bar. */
export interface Progress {
  update(done: number): void;
  finish(): void;
}

/** How code without a terminal of its own talks to the user. */
export interface Feedback {
  notice(text: string): void;
  /** `total` is undefined when it is not known. */
  progress(title: string, total: number | undefined, unit: 'rows' | 'bytes' | 'runs'): Progress;
}

export const SILENT: Feedback = { notice: () => {}, progress: () => ({ update: () => {}, finish: () => {} }) };
