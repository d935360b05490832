"""Gaussian naive Bayes in NumPy alone. It buys the labels of the rows that it is least sure of, and pseudo-labels
the rows that it is surest of (`--set confidence=0.99`).

wescatter run sea --learner exec:"python naive_bayes.py"
"""

import numpy as np
import wescatter


class NaiveBayes:
    declared_options = {"confidence": {"default": 0.99, "min": 0, "help": "The least probability of a pseudo-label"}}
    tuning_grid = {"confidence": [0.9, 0.99, 2]}
    variants = {"no-self-labels": {"confidence": 2}}

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.confidence = options["confidence"]
        # Per class and feature: the count, the sum and the sum of squares.
        self.moments = np.zeros((3, len(schema.classes), len(schema.features)))

    def predict(self, batch: wescatter.Batch) -> np.ndarray:
        counts, sums, squares = self.moments
        means = sums / counts.clip(1)
        variances = ((squares - sums * means).clip(0) + 1e-3) / counts.clip(1)
        costs = [np.nansum((batch.features - m) ** 2 / v + np.log(v), axis=1) for m, v in zip(means, variances)]
        logs = np.log1p(counts.max(axis=1)) - np.column_stack(costs) / 2
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> dict[str, np.ndarray]:
        probabilities = self.predict(batch)
        sureness = probabilities.max(axis=1)
        candidates = oracle.available()
        rows, labels = oracle.ask(candidates[np.argsort(sureness[candidates], kind="stable")[: oracle.remaining]])
        guesses = np.where(sureness >= self.confidence, probabilities.argmax(axis=1), -1)
        guesses[rows] = -1
        targets = guesses.copy()
        targets[rows] = labels
        for label in range(probabilities.shape[1]):
            values = batch.features[targets == label].astype(float)
            self.moments[:, label] += np.nansum([~np.isnan(values), values, values**2], axis=1)
        return {"pseudoLabels": guesses, "figures": {"meanConfidence": sureness.mean()}}

    def snapshot(self) -> bytes:
        return self.moments.tobytes()

    def restore(self, data: bytes) -> None:
        self.moments = np.frombuffer(data).reshape(self.moments.shape).copy()


if __name__ == "__main__":
    wescatter.serve(NaiveBayes)
