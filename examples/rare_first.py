"""A query. It buys the rows that most likely belong to the class with the fewest labels so far.

wescatter run sea --learner arf --labels 5% --query 'exec:python rare_first.py'
"""

import numpy as np
import wescatter


class RareFirst:
    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.counts = np.zeros(len(schema.classes))

    def choose(self, batch: wescatter.Batch, scores: np.ndarray, candidates: np.ndarray, allowance: int) -> np.ndarray:
        return candidates[np.argsort(-scores[candidates, self.counts.argmin()], kind="stable")[:allowance]]

    def learn(self, batch: wescatter.Batch, rows: np.ndarray, labels: np.ndarray) -> None:
        np.add.at(self.counts, labels, 1)

    def grow(self, schema: wescatter.Schema) -> None:
        self.counts = np.pad(self.counts, (0, len(schema.classes) - len(self.counts)))

    def snapshot(self) -> bytes:
        return self.counts.tobytes()

    def restore(self, data: bytes) -> None:
        self.counts = np.frombuffer(data).copy()


if __name__ == "__main__":
    wescatter.serve(RareFirst)
