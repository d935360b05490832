import type { RunResult, WindowRecord } from '../../core/result.js';

/** A run's windows, without a last one that is less than half full. Its few rows would show as a sudden jump. */
export function comparableWindows({ windows = [] }: RunResult): WindowRecord[] {
  return windows.filter(({ rows }, at) => at < windows.length - 1 || 2 * rows >= windows[0].rows);
}
