"""Turns a classifier's parameters into options, and the values of `--set` back into its arguments."""

from __future__ import annotations

import ast
import importlib
import inspect
import re
from typing import Any

from wescatter import Options, UsageError

SEED_NAMES = ("seed", "random_state")
# A value may come from a saved result, so it can make objects of these packages and run no other code.
PACKAGES = ("river", "sklearn")
DOTTED_CALL = re.compile(r"\w+(\.\w+)+\(")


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


def declare(kind: type) -> dict[str, dict[str, Any]] | None:
    """None for a class that takes any keyword."""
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
    seeds = {name: seed for name in list(_parameters(kind))[len(arguments) :] if name in SEED_NAMES}
    return kind(*arguments, **{**seeds, **keywords})


def _evaluate(node: ast.expr, seed: int) -> Any:
    if isinstance(node, (ast.List, ast.Tuple)):
        items = [_evaluate(item, seed) for item in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    keywords = {keyword.arg: _evaluate(keyword.value, seed) for keyword in node.keywords}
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


def construct(kind: type, options: Options, seed: int) -> Any:
    """The classifier with the options that differ from its defaults. It gets the run's seed unless it is given one."""
    parameters = _parameters(kind)
    defaults = {name: _default_as_option(parameter) for name, parameter in parameters.items()}
    arguments = {key: _argument(key, value, seed) for key, value in options.items() if value != defaults.get(key)}
    try:
        model = _make(kind, [], arguments, seed)
        _check(model, parameters, arguments)
    except (TypeError, ValueError) as error:
        raise UsageError(str(error), "--set KEY=VALUE; `wescatter learners py:NAME` lists the parameters") from error
    return model
