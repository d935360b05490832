"""Turns a batch's features into the numbers that a River or scikit-learn classifier takes."""

from __future__ import annotations

import numpy as np
from wescatter import Schema

# One-hot rows are predicted in pieces of at most this many values.
PIECE_VALUES = 2**23


class Inputs:
    """The numeric features, scaled on request, and then a column for each category. A new category's column comes last."""

    def __init__(self, schema: Schema, standardize: bool) -> None:
        self.standardize = standardize
        self.numeric = [at for at, feature in enumerate(schema.features) if feature["kind"] == "numeric"]
        self.names = [schema.features[at]["name"] for at in self.numeric]
        # For each nominal feature, the column of each of its categories.
        self.columns = {at: np.empty(0, int) for at, f in enumerate(schema.features) if f["kind"] == "nominal"}
        self.counts, self.means, self.squares = np.zeros((3, len(self.numeric)))
        self.grow(schema)

    @property
    def width(self) -> int:
        return len(self.names)

    def grow(self, schema: Schema) -> None:
        for at, columns in self.columns.items():
            feature = schema.features[at]
            added = feature["categories"][len(columns) :]
            self.columns[at] = np.append(columns, self.width + np.arange(len(added)))
            self.names += [f"{feature['name']}={category}" for category in added]

    def _raw_numbers(self, features: np.ndarray) -> np.ndarray:
        return (features[:, self.numeric] if self.columns else features).astype(float)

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

    def matrix(self, features: np.ndarray) -> np.ndarray:
        if not self.columns:
            return self.numbers(features)
        matrix = np.zeros((len(features), self.width))
        matrix[:, : len(self.numeric)] = self.numbers(features)
        matrix[self.set_cells(features)] = 1
        return matrix

    def pieces(self, features: np.ndarray) -> list[np.ndarray]:
        rows = max(1, PIECE_VALUES // max(1, self.width))
        return [features[start : start + rows] for start in range(0, len(features), rows)]
