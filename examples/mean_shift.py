"""A drift detector that needs no labels. It names the columns whose mean in a window has left that of the first window.

wescatter run sea --learner reset-on-drift --set detector='exec:python mean_shift.py'
"""

from __future__ import annotations

import pickle
from typing import Any

import numpy as np
import wescatter

WINDOW = 200
STANDARD_ERRORS = 5


class MeanShift:
    def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
        self.first: np.ndarray | None = None
        self.latest: list[np.ndarray] = []

    def observe(self, batch: wescatter.Batch) -> dict[str, Any] | None:
        for at, row in enumerate(batch.features):
            self.latest.append(row)
            if len(self.latest) < WINDOW:
                continue
            window, self.latest = np.array(self.latest, float), []
            if self.first is None:
                self.first = window
            error = np.sqrt((np.nanvar(window, axis=0) + np.nanvar(self.first, axis=0)) / WINDOW)
            moved = np.abs(np.nanmean(window, axis=0) - np.nanmean(self.first, axis=0)) > STANDARD_ERRORS * error
            if moved.any():
                return {"at": at, "columns": [batch.schema.features[one]["name"] for one in np.flatnonzero(moved)]}
        return None

    def snapshot(self) -> bytes:
        return pickle.dumps((self.first, self.latest))

    def restore(self, data: bytes) -> None:
        self.first, self.latest = pickle.loads(data)


if __name__ == "__main__":
    wescatter.serve(MeanShift)
