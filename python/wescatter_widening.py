"""Gives a fitted scikit-learn model further inputs and classes, which `partial_fit` fixes at its first call.

A new input starts with no weight and no count, as one does that has always been 0. Only the next `partial_fit` makes
the model fit to predict again.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def _padded(array: np.ndarray, shape: tuple[int, ...], fill: float = 0) -> np.ndarray:
    return np.pad(array, [(0, new - old) for new, old in zip(shape, array.shape)], constant_values=fill)


def _widen_linear(model: Any, width: int, classes: int) -> None:
    """Two classes share one row of weights. More have a row each, against the rest."""

    def widened(array: np.ndarray, is_weights: bool) -> np.ndarray:
        if classes == 2:
            return _padded(array, (*array.shape[:-1], width)) if is_weights else array
        rows = np.atleast_2d(array) if is_weights else array
        if len(rows) == 1:
            rows = np.concatenate([-rows, rows])
        return _padded(rows, (classes, width) if is_weights else (classes,))

    # With `average`, two of these names hold one array, and the fit relies on that.
    names = ["coef_", "_standard_coef", "_average_coef", "intercept_", "_standard_intercept", "_average_intercept"]
    arrays = {name: getattr(model, name) for name in names if getattr(model, name, None) is not None}
    wider = {id(array): widened(array, "coef" in name) for name, array in arrays.items()}
    for name, array in arrays.items():
        setattr(model, name, wider[id(array)])


def _widen_gaussians(model: Any, width: int, classes: int) -> None:
    model.class_count_ = _padded(model.class_count_, (classes,))
    model.theta_ = _padded(model.theta_, (classes, width))
    model.var_ = _padded(model.var_, (classes, width), model.epsilon_)


def _widen_counts(model: Any, width: int, classes: int) -> None:
    model.class_count_ = _padded(model.class_count_, (classes,))
    model.feature_count_ = _padded(model.feature_count_, (classes, width))


def _widen_network(model: Any, width: int, classes: int) -> None:
    weights, biases = model.coefs_, model.intercepts_
    weights[0] = _padded(weights[0], (width, weights[0].shape[1]))
    if classes > len(model.classes_):
        for layers in weights, biases:
            # One logistic output z equals a softmax over -z/2 and z/2.
            last = layers[-1] * [-0.5, 0.5] if len(model.classes_) == 2 else layers[-1]
            layers[-1] = _padded(last, (*last.shape[:-1], classes))
        model.out_activation_ = "softmax"
        model._label_binarizer.fit(np.arange(classes))
    for name in "ms", "vs", "velocities":
        if hasattr(model._optimizer, name):
            moments = zip(getattr(model._optimizer, name), weights + biases)
            setattr(model._optimizer, name, [_padded(moment, like.shape) for moment, like in moments])


WIDENERS: dict[str, Callable[[Any, int, int], None]] = {
    "SGDClassifier": _widen_linear,
    "Perceptron": _widen_linear,
    "PassiveAggressiveClassifier": _widen_linear,
    "GaussianNB": _widen_gaussians,
    "BernoulliNB": _widen_counts,
    "ComplementNB": _widen_counts,
    "MultinomialNB": _widen_counts,
    "MLPClassifier": _widen_network,
}


def can_widen(model: Any) -> bool:
    """Not a subclass, which may hold more than is known here."""
    return type(model).__module__.startswith("sklearn.") and type(model).__name__ in WIDENERS


def widen(model: Any, width: int, classes: int) -> None:
    WIDENERS[type(model).__name__](model, width, classes)
    model.n_features_in_ = width
    model.classes_ = np.arange(classes)
