/** How far one label's loss moves the logarithm of a weight. */
const LEARNING_RATE = 0.3;
/** Each new label makes the earlier losses count this fraction less. */
const FORGETTING = 0.002;
/** No weight falls below this fraction of the largest, so a weak member can regain weight. */
const SMALLEST_SHARE = 0.01;
/** If a batch has more labels than this, each counts for less, because the weights then stay fixed for a long next batch. */
const FULL_LABELS = 300;
/** Below this error rate the members' losses differ less, so the learning rate is raised. */
const USUAL_ERROR_RATE = 0.2;
/** Where members are equally good, the logarithms of all weights but the first settle this far below it. */
const PRIOR_LAG = 1;

export function normaliseWeights(members: { weight: number }[]): void {
  let total = 0;
  for (const { weight } of members) total += weight;
  for (const member of members) member.weight /= total;
}

/** The Brier loss: half the squared distance between the probabilities and the one-hot label, from 0 to 1. */
function brierLoss(probabilities: Float32Array, first: number, classes: number, label: number): number {
  let squares = 1 - 2 * probabilities[first + label];
  for (let at = first; at < first + classes; at++) squares += probabilities[at] * probabilities[at];
  return squares / 2;
}

/** Exponential weights with forgetting. `predictions` holds each member's probabilities for rows it has not learned. */
export function reweigh(
  members: { weight: number }[],
  predictions: Float32Array[],
  labels: Uint16Array,
  { errorRate, labelWorth = 1, classWeights }: { errorRate: number; labelWorth?: number; classWeights?: Float32Array },
): void {
  const classes = predictions[0].length / labels.length;
  const share = Math.min(1, FULL_LABELS / labels.length);
  const kept = 1 - FORGETTING * share;
  const rate = labelWorth * LEARNING_RATE * Math.sqrt(share * Math.max(1, USUAL_ERROR_RATE / (errorRate + 0.001)));
  const mostLag = -Math.log(SMALLEST_SHARE);
  const lags = members.map(({ weight }) => -Math.log(weight));
  for (let row = 0; row < labels.length; row++) {
    let least = Number.POSITIVE_INFINITY;
    for (let at = 0; at < lags.length; at++) {
      const prior = at > 0 ? PRIOR_LAG : 0;
      const loss = brierLoss(predictions[at], row * classes, classes, labels[row]) * (classWeights?.[labels[row]] ?? 1);
      lags[at] = prior + kept * (lags[at] - prior) + rate * loss;
      least = Math.min(least, lags[at]);
    }
    for (let at = 0; at < lags.length; at++) lags[at] = Math.min(mostLag, lags[at] - least);
  }
  for (let at = 0; at < members.length; at++) members[at].weight = Math.exp(-lags[at]);
  normaliseWeights(members);
}
