"""Feeds batches to a classifier with scikit-learn's methods. Saved models hold these classes by name."""

from __future__ import annotations

from typing import Any

import numpy as np
from wescatter import Batch, Schema, UsageError
from wescatter_inputs import Inputs, Rows
from wescatter_parameters import PARAMETERS_REMEDY, Blueprint
from wescatter_widening import can_widen, widen

# On fewer labelled rows, a classifier may refuse to be fitted, as when it needs more neighbours than there are rows.
FEW_ROWS = 1000
LARGEST_SCORE = 1e38


def _scores_of(model: Any, matrix: Any) -> tuple[np.ndarray, np.ndarray | float]:
    """Probabilities, else decision values, else 1 for the predicted class. Also the score of a class that it lacks."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(matrix), 0
    if not hasattr(model, "decision_function"):
        return model.predict(matrix)[:, None] == model.classes_, 0
    margins = model.decision_function(matrix).clip(-LARGEST_SCORE, LARGEST_SCORE)
    known = margins if margins.ndim == 2 else np.column_stack([-margins, margins]) / 2
    return known, -2 * np.abs(known).max(axis=1, keepdims=True) - 1


class LatestRows:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.rows = Rows(np.empty((0, 0), np.float32))
        self.labels = np.empty(0, np.int64)

    def add(self, rows: Rows, labels: np.ndarray) -> None:
        self.rows = (self.rows.joined(rows) if len(self.labels) else rows)[-self.limit :]
        self.labels = np.concatenate([self.labels, labels])[-self.limit :]


class SklearnAdapter:
    """Until a model can answer, the class frequencies are the scores. After growth it answers as before until its next fit."""

    def __init__(self, blueprint: Blueprint, inputs: Inputs, schema: Schema) -> None:
        self.blueprint = blueprint
        self.inputs = inputs
        self.counts = np.zeros(len(schema.classes))
        self.model: Any = None
        # What the model was last fitted on: its number of inputs, and the class of each of its labels.
        self.width = 0
        self.classes = np.empty(0, int)

    def grow(self, schema: Schema) -> None:
        self.counts = np.pad(self.counts, (0, len(schema.classes) - len(self.counts)))

    def _frequencies(self) -> np.ndarray:
        return self.counts / max(1, self.counts.sum())

    def _scores(self, rows: Rows) -> np.ndarray:
        known, lowest = _scores_of(self.model, self.inputs.matrix(rows, self.width))
        scores = np.zeros((len(rows.features), len(self.counts))) + lowest
        scores[:, self.classes[self.model.classes_]] = known
        scores[~np.isfinite(scores).all(axis=1)] = self._frequencies()
        return scores

    def predict(self, batch: Batch) -> np.ndarray:
        if self.model is None or len(self.counts) == 1:
            return np.tile(self._frequencies(), (batch.rows, 1))
        with np.errstate(all="ignore"):
            return np.concatenate([self._scores(piece) for piece in self.inputs.pieces(self.inputs.rows_of(batch))])

    def learn(self, batch: Batch, bought: np.ndarray, labels: np.ndarray) -> list[str]:
        """Gives notices for the user."""
        rows = self.inputs.rows_of(batch)[bought]
        self.inputs.update(rows.features)
        self.counts += np.bincount(labels, minlength=len(self.counts))
        return self._fit(rows, labels) if self.inputs.width > 0 else []

    def _fit(self, rows: Rows, labels: np.ndarray) -> list[str]:
        raise NotImplementedError

    def finish(self) -> None:
        """Raises if the classifier has refused every fit."""


class WideningAdapter(SklearnAdapter):
    """One call of `partial_fit` for each batch. A stream of one class is fitted as two, since a second may come."""

    def _fit(self, rows: Rows, labels: np.ndarray) -> list[str]:
        classes = max(2, len(self.counts))
        if self.model is not None and (self.width, len(self.classes)) != (self.inputs.width, classes):
            widen(self.model, self.inputs.width, classes)
        self._partial_fit(rows, labels, self.inputs.width)
        return []

    def _partial_fit(self, rows: Rows, labels: np.ndarray, width: int) -> None:
        model = self.blueprint.make() if self.model is None else self.model
        classes = np.arange(max(2, len(self.counts)))
        try:
            model.partial_fit(self.inputs.matrix(rows, width), labels, classes=classes)
        except (TypeError, ValueError) as error:
            if self.model is not None:
                raise
            raise UsageError(f"{type(model).__name__} could not be fitted: {error}", PARAMETERS_REMEDY) from error
        self.model, self.width, self.classes = model, width, classes


class ReplayingAdapter(WideningAdapter):
    """For a class with `partial_fit` that cannot be widened: after growth, a new model learns the latest rows again.

    A new class is taken at once. New categories wait until half of those rows are new, which bounds the cost.
    """

    def __init__(self, blueprint: Blueprint, inputs: Inputs, schema: Schema, kept_rows: int) -> None:
        super().__init__(blueprint, inputs, schema)
        self.kept = LatestRows(kept_rows)
        self.rows_to_wait = 0

    def _fit(self, rows: Rows, labels: np.ndarray) -> list[str]:
        self.kept.add(rows, labels)
        self.rows_to_wait -= len(labels)
        takes_categories = self.inputs.width > self.width and self.rows_to_wait <= 0
        if self.model is None:
            self._partial_fit(rows, labels, self.inputs.width)
        elif len(self.counts) <= len(self.classes) and not takes_categories:
            self._partial_fit(rows, labels, self.width)
        else:
            self.model = None
            self._partial_fit(self.kept.rows, self.kept.labels, self.inputs.width)
            self.rows_to_wait = len(self.kept.labels) // 2
            if len(self.kept.labels) < self.counts.sum():
                name = type(self.model).__name__
                return [f"To take a new class or category, {name} started again from the latest labelled rows."]
        return []


class RefittingAdapter(SklearnAdapter):
    """For a class without `partial_fit`: after each batch, a new fit on the latest labelled rows."""

    def __init__(self, blueprint: Blueprint, inputs: Inputs, schema: Schema, kept_rows: int) -> None:
        super().__init__(blueprint, inputs, schema)
        self.kept = LatestRows(kept_rows)
        self.was_fitted = False
        # The library's latest reason for refusing a fit.
        self.refusal = ""

    def _fit(self, rows: Rows, labels: np.ndarray) -> list[str]:
        self.kept.add(rows, labels)
        self.counts = np.bincount(self.kept.labels, minlength=len(self.counts)).astype(float)
        # XGBoost takes only labels that count from 0 without a gap.
        classes, ranks = np.unique(self.kept.labels, return_inverse=True)
        if len(classes) < 2:
            self.model = None
            return []
        model, matrix = self.blueprint.make(classes.tolist()), self.inputs.matrix(self.kept.rows)
        try:
            model.fit(matrix, ranks)
            _scores_of(model, matrix[:1])
        except TypeError as error:
            raise UsageError(f"{type(model).__name__} could not be fitted: {error}", PARAMETERS_REMEDY) from error
        except ValueError as error:
            return self._refused(type(model).__name__, str(error))
        self.model, self.width, self.classes, self.was_fitted = model, self.inputs.width, classes, True
        return []

    def _refused(self, name: str, reason: str) -> list[str]:
        """Only the first refusal gets a notice, since a reason that counts the rows differs every time."""
        is_first = not self.refusal
        self.refusal = " ".join(reason.split())
        if len(self.kept.labels) >= min(FEW_ROWS, self.kept.limit):
            self.finish()
        instead = "Until it accepts one, its last fit predicts, or else the class frequencies."
        return [f'{name} refused a fit: "{self.refusal}" {instead}'] if is_first else []

    def finish(self) -> None:
        if self.refusal and not self.was_fitted:
            message = f"It refused every fit, the last on {len(self.kept.labels)} rows"
            raise UsageError(f"{message}: {self.refusal}", f"more labels, or {PARAMETERS_REMEDY}")


def sklearn_adapter(blueprint: Blueprint, inputs: Inputs, schema: Schema, kept_rows: int) -> SklearnAdapter:
    model = blueprint.make()
    if not hasattr(model, "partial_fit"):
        return RefittingAdapter(blueprint, inputs, schema, kept_rows)
    if can_widen(model):
        return WideningAdapter(blueprint, inputs, schema)
    return ReplayingAdapter(blueprint, inputs, schema, kept_rows)
