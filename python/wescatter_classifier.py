"""The program behind `--learner py:PACKAGE.CLASS`. Its argument names a class, or a pickle of a class or an object."""

from __future__ import annotations

import json
import os
import sys


def missing_package(name: str) -> tuple[str, str]:
    """The message and the remedy for a package that this Python lacks."""
    distribution = {"sklearn": "scikit-learn"}.get(name, name)
    return (
        f"The package {name} is not installed for {sys.executable}.",
        f"{sys.executable} -m pip install {distribution}, or name another Python with WESCATTER_PYTHON=PATH",
    )


try:
    import wescatter
except ModuleNotFoundError as lacking:
    # Without NumPy wescatter.py cannot be imported, so this one message is written by hand.
    print(json.dumps({"type": "error", **dict(zip(("message", "remedy"), missing_package(lacking.name)))}))
    sys.exit(0)

import difflib
import importlib
import inspect
import pickle
import random
from typing import Any

import numpy as np
import wescatter_migrations
from wescatter_inputs import Inputs
from wescatter_parameters import Blueprint, construct, declare
from wescatter_river import SPARSE_MODULES, RiverAdapter
from wescatter_sklearn import SklearnAdapter, sklearn_adapter

STANDARDIZE = {"default": False, "help": "Scale numeric features by the mean and deviation of the labelled rows so far"}
REFIT_ROWS = {"default": 10_000, "type": "integer", "min": 1, "help": "The latest labelled rows that each fit uses"}
TOKENS = {
    "default": "auto",
    "choices": ["auto", True, False],
    "help": "Give it categories, words and sparse cells as hashed tokens; auto does where the class and the stream suit",
}
SKLEARN_SPARSE = (
    "SGDClassifier",
    "Perceptron",
    "PassiveAggressiveClassifier",
    "BernoulliNB",
    "ComplementNB",
    "MultinomialNB",
)
TOKEN_WIDTH = {"default": 2**18, "type": "integer", "min": 1, "max": 2**24, "help": "The columns that tokens share"}


def find_class(name: str) -> type:
    module_name, _, class_name = name.rpartition(".")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if "." in (error.name or "."):
            raise wescatter.UsageError(f"There is no module {error.name}.", "check the name") from error
        raise wescatter.UsageError(*missing_package(error.name)) from error
    found = getattr(module, class_name, None)
    if inspect.isclass(found):
        return found
    classes = [name for name, _ in inspect.getmembers(module, inspect.isclass)]
    similar = difflib.get_close_matches(class_name, classes, cutoff=0.5)
    raise wescatter.UsageError(f"{module_name} has no class {class_name}.", " or ".join(similar) or "check the name")


def is_classifier(found: type) -> bool:
    """By the libraries' base classes, or by the method that only a classifier has."""
    bases = {base.__name__ for base in found.__mro__}
    can_learn = hasattr(found, "learn_one") or hasattr(found, "fit")
    has_probabilities = hasattr(found, "predict_proba_one") or hasattr(found, "predict_proba")
    is_other = bases & {"DensityMixin", "RegressorMixin", "Regressor"}
    return can_learn and not is_other and bool(bases & {"Classifier", "ClassifierMixin"} or has_probabilities)


def dumps(state: Any) -> bytes:
    """A class from a notebook has no module to be found in again, so cloudpickle stores it whole."""
    from_pickle = sys.argv[-1].endswith(".pickle")
    return (importlib.import_module("cloudpickle") if from_pickle else pickle).dumps(state)


def detector_class(found: Any) -> type:
    class Detector:
        """One of River's drift detectors. It starts afresh by itself after an alarm."""

        declared_options = declare(found)

        def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
            self.detector = construct(found, options, seed % 2**32)

        def update(self, errors: np.ndarray) -> int | None:
            for at, error in enumerate(errors.tolist()):
                self.detector.update(error)
                if self.detector.drift_detected:
                    return at
            return None

        def reset(self) -> None:
            pass

        def snapshot(self) -> bytes:
            return dumps(self.detector)

        def restore(self, data: bytes) -> None:
            self.detector = pickle.loads(data)

    return Detector


def learner_class(found: Any) -> type:
    kind = found if inspect.isclass(found) else type(found)
    if not is_classifier(kind):
        raise wescatter.UsageError(
            f"{kind.__name__} is not a River or scikit-learn classifier, a drift detector or a query.",
            'a classifier, or a script of your own with exec:"python mine.py"',
        )
    is_river = hasattr(found, "learn_one")
    own_options: dict[str, Any] = {"standardize": STANDARDIZE, "tokens": TOKENS}
    if not is_river:
        own_options.update(refit_rows=REFIT_ROWS, token_width=TOKEN_WIDTH)
    parameters = declare(found)

    class Classifier:
        declared_options = None if parameters is None else {**parameters, **own_options}
        draws_all = True
        _reads_sparse_rows = any(
            base.__module__.startswith(SPARSE_MODULES)
            or (base.__module__.startswith("sklearn.") and base.__name__ in SKLEARN_SPARSE)
            for base in kind.__mro__
        )

        def __init__(self, schema: wescatter.Schema, options: wescatter.Options, seed: int) -> None:
            seed %= 2**32
            random.seed(seed)
            np.random.seed(seed)
            own: dict[str, Any] = {key: options.get(key, option["default"]) for key, option in own_options.items()}
            arguments = {key: value for key, value in options.items() if key not in own}
            blueprint = Blueprint(found, arguments, seed, list(schema.classes))
            self.takes_tokens = schema.category_tokens is not None
            token_width = int(own.get("token_width", 1)) if self.takes_tokens else 0
            inputs = Inputs(schema, bool(own["standardize"]), token_width)
            self.schema = schema
            self.is_checked = False
            self.adapter: RiverAdapter | SklearnAdapter
            if is_river:
                self.adapter = RiverAdapter(blueprint, inputs, schema)
            else:
                self.adapter = sklearn_adapter(blueprint, inputs, schema, int(own["refit_rows"]))

        def predict(self, batch: wescatter.Batch) -> Any:
            return self.adapter.predict(batch)

        def learn(self, batch: wescatter.Batch, oracle: wescatter.Oracle) -> dict[str, Any] | None:
            # Not before now, as a restored model brings its own names.
            if not self.is_checked:
                self.adapter.blueprint.check_class_names()
                self.is_checked = True
            rows, labels = oracle.draw()
            notices = self.adapter.learn(batch, rows, labels) if len(rows) > 0 else []
            return {"notices": notices} if notices else None

        def grow(self, schema: wescatter.Schema) -> None:
            names = self.adapter.blueprint.class_names
            names += schema.classes[len(names) :]
            self.adapter.inputs.grow(schema)
            self.adapter.grow(schema)

        def finish(self) -> None:
            self.adapter.finish()

        def snapshot(self) -> bytes:
            return dumps((self.adapter, random.getstate(), np.random.get_state()))

        def restore(self, data: bytes) -> None:
            self.adapter, python_state, numpy_state = wescatter_migrations.load(data, self.adapter, self.schema)
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    return Classifier


def unpickled(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            return pickle.load(file)
    except ModuleNotFoundError as error:
        raise wescatter.UsageError(*missing_package(str(error.name))) from error


def served_class(found: Any) -> Any:
    """A class that keeps one of wescatter's own contracts is served as it is."""
    if hasattr(found, "drift_detected"):
        return detector_class(found)
    is_library_model = hasattr(found, "fit") or hasattr(found, "learn_one")
    if is_library_model or not any(hasattr(found, name) for name in ("learn", "update", "observe", "choose")):
        return learner_class(found)
    if inspect.isclass(found):
        return found
    raise wescatter.UsageError(f"An object of {type(found).__name__} cannot start each run afresh.", "the class itself")


def main(name: str) -> None:
    sys.path.append(os.getcwd())
    try:
        create = served_class(unpickled(name) if name.endswith(".pickle") else find_class(name))
    except wescatter.UsageError as error:
        wescatter.refuse(error)
    else:
        wescatter.serve(create)


if __name__ == "__main__":
    main(sys.argv[1])
