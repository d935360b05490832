"""Turns a classifier's parameters into options, and the values of `--set` back into its arguments."""

from __future__ import annotations

import ast
import copy
import importlib
import inspect
import random
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from wescatter import Options, UsageError

SEED_NAMES = ("seed", "random_state")
# A value may come from a saved result, so it can make objects of these packages and run no other code.
PACKAGES = ("river", "sklearn")
DOTTED_CALL = re.compile(r"\w+(\.\w+)+\(")
# The numbers that Python has no literal for, as people write them.
NAMED_NUMBER = re.compile(r"(?:(?:np|numpy|math)\.)?(inf|infinity|nan)", re.IGNORECASE)
# Parameters that are dicts with classes as keys.
BY_CLASS = ("class_weight", "desired_dist")
AS_GIVEN = "(the object's)"
PARAMETERS_REMEDY = "--set KEY=VALUE; `wescatter learners py:NAME` lists the parameters"


def _parameters(kind: type) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(kind).parameters)


def _default_as_option(parameter: inspect.Parameter) -> bool | int | str:
    if parameter.name in SEED_NAMES:
        return "(the run's seed)"
    if parameter.default is parameter.empty:
        return "(required)"
    value = parameter.default
    survives_json = isinstance(value, (bool, str)) or (type(value) is int and abs(value) < 2**53)
    return value if survives_json else " ".join(repr(value).split())


def declare(kind: Any) -> dict[str, dict[str, Any]] | None:
    """The parameters of a class or an object. None for a class that takes any keyword."""
    if not inspect.isclass(kind):
        names = kind.get_params() if hasattr(kind, "get_params") else getattr(kind, "_get_params", dict)()
        return {name: {"default": AS_GIVEN, "type": "any", "help": "A parameter of the object"} for name in names}
    parameters = _parameters(kind).values()
    if any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return {
        parameter.name: {"default": _default_as_option(parameter), "type": "any", "help": "A parameter of the class"}
        for parameter in parameters
        if parameter.kind != parameter.VAR_POSITIONAL
    }


def _dotted_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted_name(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _library_class(name: str) -> type:
    module, _, class_name = name.rpartition(".")
    if name.split(".")[0] in PACKAGES:
        found = getattr(importlib.import_module(module), class_name, None)
        if inspect.isclass(found) and found.__module__.split(".")[0] in PACKAGES:
            return found
    raise ValueError(f"{name} is not a class of River or scikit-learn")


def _make(kind: type, arguments: list[Any], keywords: dict[str, Any], seed: int) -> Any:
    """A splitter such as KFold refuses a seed unless it shuffles, so `_seed_the_rest` gives it one later."""
    names = [] if hasattr(kind, "get_n_splits") else list(_parameters(kind))[len(arguments) :]
    return kind(*arguments, **{**{name: seed for name in names if name in SEED_NAMES}, **keywords})


def _named_number(node: ast.expr) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.UAdd, ast.USub)):
        number = _named_number(node.operand)
        return -number if number and isinstance(node.op, ast.USub) else number
    if isinstance(node, ast.Call) and _dotted_name(node.func) == "float" and len(node.args) == 1:
        return float(ast.literal_eval(node.args[0]))
    match = NAMED_NUMBER.fullmatch(_dotted_name(node))
    return float(match[1]) if match else None


def _key(node: Any) -> Any:
    """A shell takes the quotes off a class's name."""
    return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)


def _evaluate(node: ast.expr, seed: int) -> Any:
    if isinstance(node, (ast.List, ast.Tuple)):
        items = [_evaluate(item, seed) for item in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    if isinstance(node, ast.Dict):
        return {_key(key): _evaluate(value, seed) for key, value in zip(node.keys, node.values)}
    number = _named_number(node)
    if number is not None:
        return number
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    keywords = {str(keyword.arg): _evaluate(keyword.value, seed) for keyword in node.keywords}
    return _make(_library_class(_dotted_name(node.func)), [_evaluate(item, seed) for item in node.args], keywords, seed)


def _argument(key: str, value: float | bool | str, seed: int) -> Any:
    """A Python literal, or a call such as `river.drift.ADWIN(delta=0.01)`. Any other text stays text."""
    if not isinstance(value, str):
        return value
    try:
        return _evaluate(ast.parse(value.strip(), mode="eval").body, seed)
    except (ImportError, SyntaxError, TypeError, ValueError) as error:
        if not DOTTED_CALL.search(value):
            return value
        raise UsageError(f"The parameter {key} cannot be {value}: {error}.", "a literal, or a class's full name and ()")


def _check(model: Any, parameters: dict[str, inspect.Parameter], arguments: dict[str, Any]) -> None:
    """scikit-learn would check the values only in `fit`, and River not at all."""
    if hasattr(model, "_parameter_constraints"):
        return model._validate_params()
    for key, value in arguments.items():
        if key in parameters and type(parameters[key].default) in (int, float) and isinstance(value, str):
            raise ValueError(f'The parameter {key} takes a number, not "{value}".')


def _parts_in(value: Any) -> list[Any]:
    if isinstance(value, (dict, list, tuple)):
        return [part for item in (value.values() if isinstance(value, dict) else value) for part in _parts_in(item)]
    is_part = any(hasattr(type(value), name) for name in ("fit", "learn_one", "_get_params", "get_n_splits"))
    return [value] if is_part else []


def parts_inside(model: Any) -> list[Any]:
    """The estimators, drift detectors and the like that a model holds directly."""
    return _parts_in(getattr(model, "__dict__", {}))


def _all_parts(model: Any, leaves: tuple[str, ...] = ()) -> list[Any]:
    """The model, and then each of its parts at any depth. It does not look inside classes of the modules `leaves`."""
    parts, seen = [model], {id(model)}
    for part in parts:
        inside = {} if type(part).__module__ in leaves else {id(one): one for one in parts_inside(part)}
        parts += [one for key, one in inside.items() if key not in seen]
        seen.update(inside)
    return parts


def _seed_the_rest(model: Any, seed: int) -> None:
    """Seeds what a constructor could not be asked to: XGBoost's keywords, and the parts that a class makes itself."""
    for place, part in enumerate(_all_parts(model)):
        fields, own = getattr(part, "__dict__", {}), (seed + place) % 2**32
        unset = [name for name in SEED_NAMES if fields.get(name, 0) is None]
        if not unset or "seed" in (fields.get("kwargs") or {}):
            continue
        fields.update(dict.fromkeys(unset, own))
        for name, value in fields.items():
            if isinstance(value, (random.Random, np.random.RandomState)):
                value.seed(own)
            elif isinstance(value, np.random.Generator):
                fields[name] = np.random.default_rng(own)


def _dicts_by_class(model: Any) -> list[tuple[Any, str]]:
    """Inside one-vs-rest and its like, a member's labels are not the stream's classes."""
    parts = _all_parts(model, leaves=("sklearn.multiclass", "river.multiclass.ovr", "river.multiclass.ovo"))
    return [(part, name) for part in parts for name in BY_CLASS if isinstance(getattr(part, name, None), dict)]


def _names_class(key: Any, name: str) -> bool:
    """1 names the class 1 or 1.0, and True the class true."""
    try:
        return str(key) == name or (isinstance(key, bool) and str(key).lower() == name.lower()) or key == float(name)
    except ValueError:
        return False


def _copy_of(given: Any, arguments: dict[str, Any]) -> Any:
    if not arguments:
        return copy.deepcopy(given)
    return copy.deepcopy(given).set_params(**arguments) if hasattr(given, "set_params") else given.clone(arguments)


def construct(kind: Any, options: Options, seed: int) -> Any:
    """An object of the class, or a copy of the object, with the options that differ from its defaults.

    It gets the run's seed unless it is given one.
    """
    is_class = inspect.isclass(kind)
    parameters = _parameters(kind) if is_class else {}
    defaults = {name: _default_as_option(parameter) for name, parameter in parameters.items()}
    changed = {key: value for key, value in options.items() if value != defaults.get(key, AS_GIVEN)}
    arguments = {key: _argument(key, value, seed) for key, value in changed.items()}
    try:
        model = _make(kind, [], arguments, seed) if is_class else _copy_of(kind, arguments)
        _check(model, parameters, arguments)
    except (TypeError, ValueError) as error:
        raise UsageError(str(error), PARAMETERS_REMEDY) from error
    _seed_the_rest(model, seed)
    return model


@dataclass
class Blueprint:
    """All that is needed to make the user's classifier anew. Saved models hold this class by name."""

    # A class, or an object that is copied.
    kind: Any
    options: Options
    seed: int
    class_names: list[str]

    def make(self, classes: list[int] | None = None) -> Any:
        """An unfitted classifier whose labels count through these classes, by default through all."""
        model = construct(self.kind, self.options, self.seed)
        names = self.class_names if classes is None else [self.class_names[at] for at in classes]
        for part, parameter in _dicts_by_class(model):
            given = getattr(part, parameter)
            by_label = {at: given[key] for at, name in enumerate(names) for key in given if _names_class(key, name)}
            setattr(part, parameter, by_label)
        return model

    def check_class_names(self) -> None:
        for part, parameter in _dicts_by_class(construct(self.kind, self.options, self.seed)):
            for key in getattr(part, parameter):
                if not any(_names_class(key, name) for name in self.class_names):
                    raise UsageError(
                        f"{parameter} names the class {key!r}, which the stream does not have.",
                        f"one of {', '.join(map(repr, self.class_names))}; or --classes for one that comes later",
                    )
