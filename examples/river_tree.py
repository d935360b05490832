"""River's Hoeffding tree. Options go to the tree, as in `--set grace_period=50`.

wescatter run sea --learner exec:"python river_tree.py"
"""

import pickle

import wescatter
from river import tree


class RiverTree:
    draws_all = True

    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.labels = range(len(schema.classes))
        self.model = tree.HoeffdingTreeClassifier(**options)

    def predict(self, batch: wescatter.Batch) -> list[list[float]]:
        rows = map(self.model.predict_proba_one, batch.dicts())
        return [[probabilities.get(label, 0.0) for label in self.labels] for probabilities in rows]

    def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> dict[str, int]:
        rows, labels = oracle.draw()
        for row, label in zip(batch.dicts(rows), labels.tolist()):
            self.model.learn_one(row, label)
        return {"rules": self.model.n_active_leaves + self.model.n_inactive_leaves}

    def grow(self, schema: wescatter.Schema) -> None:
        self.labels = range(len(schema.classes))

    def snapshot(self) -> bytes:
        return pickle.dumps(self.model)

    def restore(self, data: bytes) -> None:
        self.model = pickle.loads(data)


if __name__ == "__main__":
    wescatter.serve(RiverTree)
