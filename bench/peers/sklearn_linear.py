"""The cheapest useful scikit-learn learner, beside which the bridge weighs most."""

import numpy as np
import wescatter
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import StandardScaler


class Linear:
    draws_all = True

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.labels = np.arange(len(schema.classes))
        self.scaler = StandardScaler()
        self.model = SGDClassifier(loss="log_loss", random_state=seed)

    def predict(self, batch: wescatter.Batch) -> np.ndarray:
        return self.model.predict_proba(self.scaler.transform(batch.features))

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> None:
        rows, labels = oracle.draw()
        features = batch.features[rows]
        self.model.partial_fit(self.scaler.partial_fit(features).transform(features), labels, classes=self.labels)


if __name__ == "__main__":
    wescatter.serve(Linear)
