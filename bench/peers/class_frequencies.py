"""A learner that costs almost nothing, so that what is timed is the bridge."""

import numpy as np
import wescatter


class Frequencies:
    draws_all = True

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.counts = np.zeros((1, len(schema.classes)), np.float32)

    def predict(self, batch: wescatter.Batch) -> np.ndarray:
        return self.counts.repeat(batch.rows, axis=0)

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> None:
        for label in oracle.draw()[1].tolist():
            self.counts[0, label] += 1


if __name__ == "__main__":
    wescatter.serve(Frequencies)
