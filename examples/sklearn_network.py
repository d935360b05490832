"""scikit-learn's neural network, trained batch by batch. Options go to the network, as in `--set alpha=0.01`.

wescatter run sea --learner exec:"python sklearn_network.py"
"""

import pickle

import numpy as np
import wescatter
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler


class Network:
    draws_all = True

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.labels = np.arange(len(schema.classes))
        self.scaler = StandardScaler()
        self.model = MLPClassifier(random_state=seed, **{"learning_rate_init": 0.01, **options})

    def inputs(self, features: np.ndarray) -> np.ndarray:
        """Standardised and clipped, with the mean for a missing value. A category counts as its index."""
        return np.nan_to_num(self.scaler.transform(features.astype(float)).clip(-5, 5))

    def predict(self, batch: wescatter.Batch) -> np.ndarray:
        if not hasattr(self.model, "classes_"):
            return np.zeros((batch.rows, len(self.labels)))
        return self.model.predict_proba(self.inputs(batch.features))

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> None:
        rows, labels = oracle.draw()
        if len(rows) > 0:
            features = batch.features[rows]
            self.scaler.partial_fit(features.astype(float))
            self.model.partial_fit(self.inputs(features), labels, classes=self.labels)

    def snapshot(self) -> bytes:
        return pickle.dumps((self.scaler, self.model))

    def restore(self, data: bytes) -> None:
        self.scaler, self.model = pickle.loads(data)


if __name__ == "__main__":
    wescatter.serve(Network)
