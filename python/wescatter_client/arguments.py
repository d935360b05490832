"""Turns a Python call into the command's arguments. Data and objects that exist only in this process go into files."""

from __future__ import annotations

import hashlib
import inspect
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from .command import Error
from .table_file import is_sparse, write_table

# These have no form with --no-, so False leaves them out.
SWITCHES = ("resume", "force", "offline")
# The flag of each of these settings takes one value, so a list is a sweep.
SWEPT_SETTINGS = (
    "delay",
    "query",
    "warmup",
    "threshold",
    "window",
    "max-delay",
    "folds",
    "partitions",
    "same-chunk",
    "seed",
)


def is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple, range, np.ndarray))


def _is_path(value: Any) -> bool:
    return isinstance(value, (str, os.PathLike))


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip("-.") or "data"


def _class_of(code: Any) -> type:
    return code if inspect.isclass(code) else type(code)


def _importable_name(kind: type) -> str | None:
    """By its shortest module, as in river.drift.ADWIN."""
    words = kind.__module__.split(".")
    modules = [".".join(words[: at + 1]) for at in range(len(words)) if words[0] != "__main__"]
    found = [name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind]
    return f"{found[0]}.{kind.__name__}" if found else None


def _untrained(code: Any) -> Any:
    """What an object has learned already could be the very rows that it is tested on."""
    if inspect.isclass(code):
        return code
    if hasattr(code, "get_params"):
        from sklearn.base import clone

        return clone(code)
    return code.clone() if hasattr(code, "clone") else code


def _detector_call(detector: Any, name: str) -> str | None:
    """One of River's detectors as a user would type it, if its parameters are plain values."""
    defaults = inspect.signature(type(detector)).parameters
    changed = {key: value for key, value in detector._get_params().items() if value != defaults[key].default}
    if not all(isinstance(value, (int, float, str)) for value in changed.values()):
        return None
    return f"py:{name}({','.join(f'{key}={value}' for key, value in changed.items())})" if changed else f"py:{name}"


class Arguments:
    """The files go into `folder`. If they are `kept`, their paths follow their contents, so that `resume` finds its runs."""

    def __init__(self, folder: Path, are_kept: bool) -> None:
        self.folder = folder
        self.are_kept = are_kept

    def streams(self, data: tuple[Any, ...], flags: dict[str, Any]) -> list[str]:
        """It adds `target` to the flags where the labels come apart from the rows."""
        labels = flags.pop("y", None)
        if not _is_path(flags.get("target", "")) and np.ndim(flags["target"]) > 0:
            labels = flags.pop("target")
        if labels is not None:
            data = (*data, labels)
        streams = _named_streams(data)
        taken = {str(name) for _, rows, _ in streams for name in getattr(rows, "columns", [])}
        label_name = next(name for at in range(len(taken) + 1) if (name := "label" + "_" * at) not in taken)
        if streams and all(labels is not None for _, _, labels in streams):
            flags["target"] = label_name
        levels = {flags.get(key) for key in ("id", "time", "label_time") if isinstance(flags.get(key), str)}
        return [
            os.fspath(rows) if _is_path(rows) else self._table(name, rows, labels, label_name, set(map(str, levels)))
            for name, rows, labels in streams
        ]

    def _table(self, name: str, rows: Any, labels: Any, label_name: str, levels: set[str]) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = Path(tempfile.mkdtemp(dir=self.folder), _file_name(name))
        write_table(path, rows, labels, label_name, levels)
        if not self.are_kept:
            return str(path)
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            while piece := file.read(2**20):
                digest.update(piece)
        kept = self.folder / digest.hexdigest()[:12] / path.name
        kept.parent.mkdir(exist_ok=True)
        if kept.exists():
            path.unlink()
        else:
            path.replace(kept)
        path.parent.rmdir()
        return str(kept)

    def _code(self, code: Any) -> str:
        """The name of a learner, a detector or a query that is a class or an object."""
        name = _importable_name(_class_of(code))
        if name and inspect.isclass(code):
            return f"py:{name}"
        if name and name.startswith("river.drift.") and (typed := _detector_call(code, name)):
            return typed
        data = cloudpickle.dumps(_untrained(code))
        path = self.folder / f"{_file_name(_class_of(code).__name__)}-{hashlib.sha256(data).hexdigest()[:12]}.pickle"
        self.folder.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.write_bytes(data)
        return f"py:{path}"

    def _text(self, value: Any) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool):
            return str(value).lower()
        if _is_path(value):
            return os.fspath(value)
        return repr(value) if value is None or isinstance(value, (int, float, tuple, list, dict)) else self._code(value)

    def _learners(self, given: Any) -> list[str]:
        """A class or an object is called by its class's name, with a number if that is taken."""
        if isinstance(given, dict):
            return [f"{alias}={self._text(learner)}" for alias, learner in given.items()]
        names: list[str] = []
        texts = []
        for learner in given if isinstance(given, (list, tuple)) else [given]:
            if _is_path(learner):
                texts.append(os.fspath(learner))
                continue
            names.append(_class_of(learner).__name__)
            number = names.count(names[-1])
            texts.append(f"{names[-1]}{f'-{number}' if number > 1 else ''}={self._code(learner)}")
        return texts

    def _sweep(self, key: str, values: Any) -> str:
        return f"--sweep={key}={','.join(map(self._text, values if is_list(values) else [values]))}"

    def flag(self, key: str, value: Any) -> list[str]:
        name = key.replace("_", "-")
        if value is None or (value is False and name in SWITCHES):
            return []
        if isinstance(value, (bool, np.bool_)) and name not in ("positive", "negative", "unlabelled"):
            return [f"--{name}" if value else f"--no-{name}"]
        if name in ("learner", "learners"):
            return [f"--{name}={text}" for text in self._learners(value)]
        if name == "set" and isinstance(value, dict):
            return [f"--set={option}={self._text(item)}" for option, item in value.items()]
        if name == "sweep" and isinstance(value, dict):
            return [self._sweep(option, items) for option, items in value.items()]
        if name == "detector":
            return [self._sweep(name, value) if is_list(value) else f"--set=detector={self._text(value)}"]
        if not is_list(value):
            return [f"--{name}={self._text(value)}"]
        if name in SWEPT_SETTINGS:
            return [self._sweep(f"protocol.{name}", value)]
        return [f"--time={','.join(value)}"] if name == "time" else [f"--{name}={self._text(item)}" for item in value]


def _is_pair(items: Any) -> bool:
    """Rows and their labels, as opposed to two streams."""
    if len(items) != 2 or _is_path(items[0]) or _is_path(items[1]) or is_sparse(items[1]):
        return False
    has_rows = hasattr(items[0], "shape") or isinstance(items[0], list)
    return has_rows and not isinstance(items[1], tuple) and np.shape(items[1])[1:] in ((), (1,))


def _named_streams(data: tuple[Any, ...]) -> list[tuple[str, Any, Any]]:
    """Each stream's name, its rows, and its labels if they are apart."""
    named: dict[str, Any]
    if _is_pair(data):
        named = {"data": data}
    elif len(data) == 1 and isinstance(data[0], dict):
        named = data[0]
    else:
        is_listed = (
            len(data) == 1
            and isinstance(data[0], (list, tuple))
            and not (isinstance(data[0], tuple) and _is_pair(data[0]))
        )
        items = data[0] if is_listed else data
        named = {"data" if len(items) == 1 else f"data{at + 1}": item for at, item in enumerate(items)}
    streams = [(str(name), *(item if isinstance(item, tuple) else (item, None))) for name, item in named.items()]
    for _, rows, _ in streams:
        if not (_is_path(rows) or hasattr(rows, "shape") or (isinstance(rows, list) and np.ndim(rows) == 2)):
            raise Error(
                f"A {type(rows).__name__} is not a stream.", "a DataFrame, an array with its labels, a path or a name"
            )
    return streams
