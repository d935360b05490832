"""Turns a batch's features into the numbers that a River or scikit-learn classifier takes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from wescatter import Batch, Schema

# One-hot rows are predicted in pieces of at most this many values.
PIECE_VALUES = 2**23


@dataclass
class Rows:
    """Features, and for a classifier that takes tokens, those as a SciPy matrix."""

    features: np.ndarray
    tokens: Any = None

    def __getitem__(self, rows: np.ndarray | slice) -> Rows:
        return Rows(self.features[rows], None if self.tokens is None else self.tokens[rows])

    def joined(self, later: Rows) -> Rows:
        features = np.concatenate([self.features, later.features])
        if self.tokens is None:
            return Rows(features)
        from scipy import sparse

        return Rows(features, sparse.vstack([self.tokens, later.tokens], format="csr"))


class Inputs:
    """The numeric features, scaled on request, and then a column for each category. A new category's column comes last.

    With a `token_width`, the tokens take that many columns, and the categories are among them.
    """

    def __init__(self, schema: Schema, standardize: bool, token_width: int = 0) -> None:
        self.token_width = token_width
        self.standardize = standardize
        self.numeric = [at for at, feature in enumerate(schema.features) if feature["kind"] == "numeric"]
        self.names = [schema.features[at]["name"] for at in self.numeric]
        # For each nominal feature, the column of each of its categories.
        nominal = [at for at, feature in enumerate(schema.features) if feature["kind"] == "nominal"]
        self.columns = {} if token_width else {at: np.empty(0, int) for at in nominal}
        self.counts, self.means, self.squares = np.zeros((3, len(self.numeric)))
        self.grow(schema)

    @property
    def width(self) -> int:
        return len(self.names) + self.token_width

    def grow(self, schema: Schema) -> None:
        for at, columns in self.columns.items():
            feature = schema.features[at]
            added = feature["categories"][len(columns) :]
            self.columns[at] = np.append(columns, self.width + np.arange(len(added)))
            self.names += [f"{feature['name']}={category}" for category in added]

    def _raw_numbers(self, features: np.ndarray) -> np.ndarray:
        return (features if len(self.numeric) == features.shape[1] else features[:, self.numeric]).astype(float)

    def update(self, features: np.ndarray) -> None:
        """Welford's update of the means and the sums of squared deviations, for many rows at once."""
        deviations = self._raw_numbers(features) - self.means
        missing = np.isnan(deviations)
        deviations[missing] = 0
        self.counts += len(features) - missing.sum(axis=0)
        sums = deviations.sum(axis=0)
        shifts = sums / self.counts.clip(1)
        self.squares += np.einsum("ij,ij->j", deviations, deviations) - sums * shifts
        self.means += shifts

    def numbers(self, features: np.ndarray) -> np.ndarray:
        """The numeric features alone. A missing one becomes the mean of the labelled rows."""
        numbers = self._raw_numbers(features)
        np.copyto(numbers, self.means, where=np.isnan(numbers))
        if self.standardize:
            numbers -= self.means
            numbers /= np.sqrt(np.where(self.squares > 0, self.squares / self.counts.clip(1), 1))
        return numbers

    def set_cells(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of the one-hot cells that are 1. A missing category sets none."""
        rows, columns = [np.empty(0, int)], [np.empty(0, int)]
        for at, places in self.columns.items():
            rows.append(np.flatnonzero(features[:, at] < len(places)))
            columns.append(places[features[rows[-1], at].astype(int)])
        return np.concatenate(rows), np.concatenate(columns)

    def rows_of(self, batch: Batch) -> Rows:
        return Rows(
            batch.features, batch.tokens.matrix(self.token_width) if batch.tokens and self.token_width else None
        )

    def matrix(self, rows: Rows, width: int | None = None) -> Any:
        """With a `width`, it leaves out the categories that have come since there were that many inputs."""
        numbers = self.numbers(rows.features)
        if rows.tokens is not None:
            from scipy import sparse

            return sparse.hstack([sparse.csr_matrix(numbers), rows.tokens], format="csr")
        if not self.columns:
            return numbers
        matrix = np.zeros((len(numbers), self.width))
        matrix[:, : len(self.numeric)] = numbers
        matrix[self.set_cells(rows.features)] = 1
        return matrix[:, :width]

    def pieces(self, rows: Rows) -> list[Rows]:
        size = max(1, PIECE_VALUES // max(1, len(self.names)))
        return [rows[start : start + size] for start in range(0, len(rows.features), size)]
