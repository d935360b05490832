// A drift detector. It raises an alarm when the recent error rate is `margin` above the rate since its start.
//
//   wescatter run sea --learner reset-on-drift --set 'detector=./error-rate.mjs(margin=0.1)'

export const declaredOptions = { margin: { default: 0.15, min: 0, max: 1 }, window: { default: 100, min: 1 } };

export function create(_schema, { margin, window }, _seed, snapshot) {
  const state = snapshot?.state ?? { seen: 0, overall: 0, recent: 0 };
  return {
    update: (errors) =>
      errors.findIndex((error) => {
        state.seen++;
        state.overall += (error - state.overall) / state.seen;
        state.recent += (error - state.recent) / Math.min(state.seen, window);
        return state.recent > state.overall + margin;
      }),
    snapshot: () => ({ version: 1, state, arrays: {} }),
  };
}
