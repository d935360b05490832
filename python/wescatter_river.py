"""Feeds batches to a River classifier, row by row. Saved models hold these classes by name."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from wescatter import Batch, Schema, UsageError
from wescatter_inputs import Inputs
from wescatter_parameters import Blueprint, parts_inside

# These take an absent input for 0. All others get every zero, since to trees and GaussianNB absent means unknown.
SPARSE_MODULES = ("river.linear_model.", "river.facto.", "river.neighbors.", "river.naive_bayes.base")
# A pipeline with one of these encodes or selects the categories itself.
TEXT_MODULES = ("river.preprocessing.one_hot", "river.preprocessing.feature_hasher", "river.compose.select")


def _is_from(model: Any, prefix: str | tuple[str, ...]) -> bool:
    """Whether its class or one above it is in such a module. River's base classes tell nothing about a user's class."""
    modules = [kind.__module__ for kind in type(model).__mro__]
    return any(module.startswith(prefix) and not module.startswith("river.base") for module in modules)


def _members(model: Any) -> list[Any]:
    """The learners that read the rows in the end: the model itself, or those inside one of River's wrappers."""
    inside = parts_inside(model) if _is_from(model, "river.") and not hasattr(model, "nominal_attributes") else []
    return [member for part in inside if hasattr(part, "learn_one") for member in _members(part)] or [model]


def _category_form(model: Any) -> str:
    members = _members(model)
    encodes = any(_is_from(member, TEXT_MODULES) for member in members)
    if encodes or all(hasattr(member, "nominal_attributes") for member in members):
        return "text"
    return "ones" if all(_is_from(member, SPARSE_MODULES) for member in members) else "ones and zeros"


def _is_binary(model: Any) -> bool:
    """Only River's own classes are sure to say so: a user's inherits `_multiclass = False` from River's base."""
    return any(_is_from(member, "river.") for member in _members(model)) and not getattr(model, "_multiclass", True)


class AgainstRest:
    """A classifier of two classes as a member of one-vs-rest. `label` is the one of the two that stands for its class."""

    def __init__(self, model: Any, label: bool) -> None:
        self.model = model
        self.label = label

    def learn_one(self, row: dict[str, Any], is_own_class: bool) -> None:
        self.model.learn_one(row, is_own_class == self.label)

    def predict_proba_one(self, row: dict[str, Any]) -> dict[bool, float]:
        return {True: _probabilities(self.model, row).get(self.label, 0.0)}


def _probabilities(model: Any, row: dict[str, Any]) -> dict[Any, float]:
    try:
        return model.predict_proba_one(row) or {}
    except NotImplementedError:
        return {model.predict_one(row): 1.0}


class RiverAdapter:
    def __init__(self, blueprint: Blueprint, inputs: Inputs, schema: Schema) -> None:
        self.blueprint = blueprint
        self.model = blueprint.make()
        self.inputs = inputs
        self.category_form = _category_form(self.model)
        self.has_learned = False
        # A classifier of two classes needs booleans. As keys they equal 0 and 1, so further classes can follow them.
        self.labels: list[int] = [False, True] if len(schema.classes) <= 2 else []
        self.notices: list[str] = []
        self.grow(schema)

    def grow(self, schema: Schema) -> None:
        self.labels += range(len(self.labels), len(schema.classes))
        if len(self.labels) > 2 and _is_binary(self.model):
            self._become_one_vs_rest()

    def _become_one_vs_rest(self) -> None:
        """What the model has learned of two classes is the start for each of them against the rest."""
        from river.multiclass import OneVsRestClassifier

        binary = self.model
        self.model = OneVsRestClassifier(AgainstRest(self.blueprint.make(), True))
        if self.has_learned:
            self.model.classifiers = {label: AgainstRest(copy.deepcopy(binary), label) for label in (False, True)}
        self.notices = [f"{type(binary).__name__} tells two classes apart, so each class has one against the rest."]

    def _dicts(self, batch: Batch, rows: np.ndarray | slice) -> Iterator[dict[str, Any]]:
        inputs, features = self.inputs, batch.features[rows]
        if batch.tokens and inputs.token_width:
            pairs = zip(inputs.numbers(features).tolist(), batch.tokens.dicts(rows))
            return (
                {**dict(zip(inputs.names, numbers)), **{f"#{key}": value for key, value in tokens.items()}}
                for numbers, tokens in pairs
            )
        as_in_source = self.category_form == "text" or not inputs.columns
        if as_in_source and not inputs.standardize:
            return iter(batch.dicts(rows))
        dicts = [dict(zip(inputs.names, numbers)) for numbers in inputs.numbers(features).tolist()]
        if as_in_source:
            return ({**source, **scaled} for source, scaled in zip(batch.dicts(rows), dicts))
        for row, column in zip(*(cells.tolist() for cells in inputs.set_cells(features))):
            dicts[row][inputs.names[column]] = 1.0
        if self.category_form == "ones":
            return iter(dicts)
        zeros = dict.fromkeys(inputs.names, 0.0)
        return ({**zeros, **row} for row in dicts)

    def predict(self, batch: Batch) -> list[list[float]]:
        rows = [_probabilities(self.model, row) for row in self._dicts(batch, slice(None))]
        if self.labels[0] is not False and any(isinstance(label, bool) for label in rows[0]):
            name = type(self.model).__name__
            raise UsageError(f"{name} tells two classes apart, and the stream has {len(self.labels)}.", "another class")
        labels = self.labels[: len(batch.schema.classes)]
        return [[row.get(label, 0.0) for label in labels] for row in rows]

    def learn(self, batch: Batch, rows: np.ndarray, labels: np.ndarray) -> list[str]:
        if self.inputs.standardize or self.inputs.columns or batch.tokens:
            self.inputs.update(batch.features[rows])
        for row, label in zip(self._dicts(batch, rows), labels.tolist()):
            self.model.learn_one(row, self.labels[label])
        self.has_learned = True
        return self.notices

    def finish(self) -> None:
        """River refuses no rows, so nothing is left to report."""
