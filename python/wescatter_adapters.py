"""Feeds batches to River and scikit-learn classifiers. Saved models hold these classes by name."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from wescatter import Batch, Schema, UsageError

# One-hot rows are predicted in pieces of at most this many values.
PIECE_VALUES = 2**23
# On fewer labelled rows, a classifier may refuse to be fitted, as when it needs more neighbours than there are rows.
FEW_ROWS = 1000
LARGEST_SCORE = 1e38


class Inputs:
    """Makes a matrix of numbers from features: numeric ones, scaled on request, and then one-hot categories."""

    def __init__(self, schema: Schema, standardize: bool) -> None:
        self.standardize = standardize
        self.numeric = [at for at, feature in enumerate(schema.features) if feature["kind"] == "numeric"]
        self.nominal = {at: f["categories"] for at, f in enumerate(schema.features) if f["kind"] == "nominal"}
        self.names = [schema.features[at]["name"] for at in self.numeric]
        for at, categories in self.nominal.items():
            self.names += [f"{schema.features[at]['name']}={category}" for category in categories]
        self.counts, self.means, self.squares = np.zeros((3, len(self.numeric)))

    def _numbers(self, features: np.ndarray) -> np.ndarray:
        return (features[:, self.numeric] if self.nominal else features).astype(float)

    def update(self, features: np.ndarray) -> None:
        """Welford's update of the means and the sums of squared deviations, for many rows at once."""
        deviations = self._numbers(features) - self.means
        missing = np.isnan(deviations)
        deviations[missing] = 0
        self.counts += len(features) - missing.sum(axis=0)
        sums = deviations.sum(axis=0)
        shifts = sums / self.counts.clip(1)
        self.squares += np.einsum("ij,ij->j", deviations, deviations) - sums * shifts
        self.means += shifts

    def matrix(self, features: np.ndarray) -> np.ndarray:
        """A missing number becomes the mean of the labelled rows, and a missing category sets no cell."""
        numbers = self._numbers(features)
        np.copyto(numbers, self.means, where=np.isnan(numbers))
        if self.standardize:
            numbers -= self.means
            numbers /= np.sqrt(np.where(self.squares > 0, self.squares / self.counts.clip(1), 1))
        one_hot = [features[:, at, None] == np.arange(len(categories)) for at, categories in self.nominal.items()]
        return np.hstack([numbers, *one_hot]) if one_hot else numbers

    def pieces(self, features: np.ndarray) -> list[np.ndarray]:
        rows = max(1, PIECE_VALUES // len(self.names))
        return [features[start : start + rows] for start in range(0, len(features), rows)]


class RiverAdapter:
    """Row by row. Categories stay text for the classifiers that take text, which have `nominal_attributes`."""

    def __init__(self, model: Any, inputs: Inputs, classes: int) -> None:
        self.model = model
        self.inputs = inputs
        self.labels = [False, True] if classes == 2 else list(range(classes))
        takes_text = "nominal_attributes" in repr(getattr(model, "_get_params", dict)())
        self.needs_matrix = inputs.standardize or (bool(inputs.nominal) and not takes_text)

    def _dicts(self, batch: Batch, rows: np.ndarray | None = None) -> list[dict[str, Any]]:
        if not self.needs_matrix:
            return batch.dicts(rows)
        pieces = self.inputs.pieces(batch.features if rows is None else batch.features[rows])
        names, numeric = self.inputs.names, len(self.inputs.numeric)
        return [
            {name: value for at, (name, value) in enumerate(zip(names, row)) if value or at < numeric}
            for piece in pieces
            for row in self.inputs.matrix(piece).tolist()
        ]

    def _probabilities(self, row: dict[str, Any]) -> dict[Any, float]:
        try:
            return self.model.predict_proba_one(row) or {}
        except NotImplementedError:
            return {self.model.predict_one(row): 1.0}

    def predict(self, batch: Batch) -> list[list[float]]:
        rows = [self._probabilities(row) for row in self._dicts(batch)]
        if len(self.labels) > 2 and any(isinstance(label, bool) for label in rows[0]):
            name = f"{type(self.model).__module__}.{type(self.model).__name__}"
            raise UsageError(
                f"It tells two classes apart, and the stream has {len(self.labels)}.",
                f"--learner py:river.multiclass.OneVsRestClassifier --set 'classifier={name}()'",
            )
        return [[row.get(label, 0.0) for label in self.labels] for row in rows]

    def learn(self, batch: Batch, rows: np.ndarray, labels: np.ndarray) -> None:
        if self.needs_matrix:
            self.inputs.update(batch.features[rows])
        for row, label in zip(self._dicts(batch, rows), labels.tolist()):
            self.model.learn_one(row, self.labels[label])


class SklearnAdapter:
    """One call of `partial_fit` for each batch. Until the model can answer, the class frequencies are the scores."""

    def __init__(self, model: Any, inputs: Inputs, classes: int) -> None:
        self.model = model
        self.inputs = inputs
        self.counts = np.zeros(classes)
        self.is_fitted = False

    def _frequencies(self) -> np.ndarray:
        return self.counts / max(1, self.counts.sum())

    def _scores(self, model: Any, matrix: np.ndarray) -> np.ndarray:
        """Probabilities if the model has them, else its decision values, else 1 for the class that it predicts."""
        if hasattr(model, "predict_proba"):
            known, lowest = model.predict_proba(matrix), 0
        elif hasattr(model, "decision_function"):
            margins = model.decision_function(matrix).clip(-LARGEST_SCORE, LARGEST_SCORE)
            known = margins if margins.ndim == 2 else np.column_stack([-margins, margins]) / 2
            lowest = -2 * np.abs(known).max(axis=1, keepdims=True) - 1
        else:
            known, lowest = model.predict(matrix)[:, None] == model.classes_, 0
        scores = np.zeros((len(matrix), len(self.counts))) + lowest
        scores[:, model.classes_] = known
        scores[~np.isfinite(scores).all(axis=1)] = self._frequencies()
        return scores

    def predict(self, batch: Batch) -> np.ndarray:
        if not self.is_fitted:
            return np.tile(self._frequencies(), (batch.rows, 1))
        with np.errstate(all="ignore"):
            pieces = self.inputs.pieces(batch.features)
            return np.concatenate([self._scores(self.model, self.inputs.matrix(piece)) for piece in pieces])

    def learn(self, batch: Batch, rows: np.ndarray, labels: np.ndarray) -> dict[str, Any] | None:
        features = batch.features[rows]
        self.inputs.update(features)
        self.counts += np.bincount(labels, minlength=len(self.counts))
        return self._fit(features, labels)

    def _fit(self, features: np.ndarray, labels: np.ndarray) -> dict[str, Any] | None:
        if len(self.counts) > 1:
            self.model.partial_fit(self.inputs.matrix(features), labels, classes=np.arange(len(self.counts)))
            self.is_fitted = True
        return None


class RefitAdapter(SklearnAdapter):
    """For a classifier without `partial_fit`: after each batch, a new fit on the latest labelled rows."""

    def __init__(self, model: Any, inputs: Inputs, classes: int, kept_rows: int) -> None:
        super().__init__(model, inputs, classes)
        self.unfitted = model
        self.kept_rows = kept_rows
        self.kept: tuple[np.ndarray, np.ndarray] | None = None

    def _fit(self, features: np.ndarray, labels: np.ndarray) -> dict[str, Any] | None:
        joined = map(np.concatenate, zip(self.kept, (features, labels))) if self.kept else (features, labels)
        features, labels = self.kept = tuple(array[-self.kept_rows :] for array in joined)
        self.counts = np.bincount(labels, minlength=len(self.counts)).astype(float)
        self.is_fitted = False
        if np.count_nonzero(self.counts) < 2:
            return None
        matrix = self.inputs.matrix(features)
        try:
            self.model = copy.deepcopy(self.unfitted)
            self.model.fit(matrix, labels)
            self._scores(self.model, matrix[:1])
        except ValueError:
            if len(labels) >= min(FEW_ROWS, self.kept_rows):
                raise
            refusal = f"{type(self.model).__name__} could not be fitted while there were few labelled rows."
            return {"notices": [f"{refusal} In that time the class frequencies were predicted."]}
        self.is_fitted = True
        return None
