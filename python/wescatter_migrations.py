"""Opens the pickles of `py:` models that releases before 0.3.0 saved. Only Python can read them, so this is done here."""

from __future__ import annotations

import io
import pickle
from typing import Any

import numpy as np
from wescatter import Schema
from wescatter_inputs import Rows
from wescatter_river import RiverAdapter
from wescatter_sklearn import RefittingAdapter, ReplayingAdapter, SklearnAdapter


class _Stored:
    """The fields of an object whose class no longer exists."""


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _Stored if module == "wescatter_adapters" else super().find_class(module, name)


def _fill_river(adapter: RiverAdapter, stored: Any) -> None:
    adapter.model = stored.model
    adapter.has_learned = True
    adapter.notices = []
    # It must get its rows in the form that it has learned from.
    adapter.category_form = "ones" if stored.needs_matrix else "text"


def _fill_sklearn(adapter: SklearnAdapter, stored: Any) -> None:
    adapter.counts = stored.counts
    if stored.is_fitted:
        adapter.model, adapter.width = stored.model, len(stored.inputs.names)
        adapter.classes = np.arange(len(stored.counts))
    if isinstance(adapter, ReplayingAdapter):
        # It has kept no rows to start again from.
        adapter.rows_to_wait = min(adapter.kept.limit, int(stored.counts.sum()))
    if isinstance(adapter, RefittingAdapter) and stored.kept:
        adapter.kept.add(Rows(stored.kept[0]), stored.kept[1])
        adapter.was_fitted = stored.is_fitted


def _fill(adapter: RiverAdapter | SklearnAdapter, stored: Any, schema: Schema) -> None:
    inputs = adapter.inputs
    inputs.counts, inputs.means, inputs.squares = stored.inputs.counts, stored.inputs.means, stored.inputs.squares
    # The keys of `class_weight` meant positions among the classes.
    adapter.blueprint.class_names = [str(at) for at in range(len(schema.classes))]
    if isinstance(adapter, RiverAdapter):
        _fill_river(adapter, stored)
    else:
        _fill_sklearn(adapter, stored)


def load(data: bytes, blank: RiverAdapter | SklearnAdapter, schema: Schema) -> tuple[Any, Any, Any]:
    """The adapter, and the states of Python's and NumPy's generators. An older adapter is moved into `blank`."""
    stored: Any
    stored, python_state, numpy_state = _Unpickler(io.BytesIO(data)).load()
    if type(stored) is not _Stored:
        return stored, python_state, numpy_state
    _fill(blank, stored, schema)
    return blank, python_state, numpy_state
