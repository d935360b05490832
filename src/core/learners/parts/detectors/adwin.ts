import { type AdaptiveWindow, addToWindow, newAdaptiveWindow, windowMean } from './adaptive-window.js';
import type { Detector, Levels } from './detector.js';

export interface AdwinState {
  drift: AdaptiveWindow;
  warning: AdaptiveWindow;
}

function showsRise(window: AdaptiveWindow, value: number, delta: number): boolean {
  const before = windowMean(window);
  return addToWindow(window, value, delta) && windowMean(window) > before;
}

/**
 * ADWIN (Bifet and Gavaldà 2007). As in MOA, a cut is an alarm only if it raises the window's mean.
 * It warns only if given a level for that, by a second window that starts again after each warning.
 */
export function adwin({ drift = 0.002, warning }: Levels = {}): Detector<AdwinState> {
  return {
    start: () => ({ drift: newAdaptiveWindow(), warning: newAdaptiveWindow() }),
    update(state, error) {
      if (showsRise(state.drift, error, drift)) return 'drift';
      if (warning === undefined || !showsRise(state.warning, error, warning)) return 'stable';
      state.warning = newAdaptiveWindow();
      return 'warning';
    },
  };
}
