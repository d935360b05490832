"""wescatter from Python. `run`, `compare`, `label_sweep`, `ablate` and `read` call the command: see `help(compare)`.

The rest runs a Python learner under wescatter: `wescatter run --learner exec:"python mine.py"`.

A learner is a class that is made as `Mine(schema, options, seed)`, with these methods:

    predict(batch)        rows x classes scores; the largest of a row is the prediction
    learn(batch, oracle)  None, or a dict of diagnostics
    observe(batch)        optional: sees each batch when it arrives, before any of its labels; may give pseudo-labels
    grow(schema)          optional: takes a schema with further classes or categories, each after those that it had
    finish()              optional: is called when the stream has ended, and may raise to fail the run
    snapshot()            optional: its state as bytes
    restore(data)         with snapshot: takes those bytes back

The class may have these attributes:

    declared_options      each option's default, so that other names and wrong values are refused
    tuning_grid           the values of each option that `--tune` chooses from
    variants              for `wescatter ablate`: names, and the options that each one changes
    draws_all             True if `learn` always calls `oracle.draw()`, which saves a message for each batch
    takes_tokens          True to get each batch's categories, words and sparse cells as `batch.tokens`

A drift detector and a query are classes too: see wescatter_parts.py.

The script ends with `wescatter.serve(Mine)`. That needs only NumPy.
"""

from __future__ import annotations

import inspect
import json
import os
import site
import sys
import sysconfig
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, Callable, Dict, Tuple, Union

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from wescatter_client import Chart, Error, Result, ablate, compare, label_sweep, read, run  # noqa: F401

_CLIENT_NAMES = ("Chart", "Error", "Result", "ablate", "compare", "label_sweep", "read", "run")

__all__ = ["Batch", "Oracle", "Options", "Refused", "Schema", "Tokens", "UsageError", "refuse", "serve"]

Options = Dict[str, Union[float, bool, str]]
_Message = Dict[str, Any]
_Bought = Tuple[np.ndarray, np.ndarray]

_TYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in ("float32", "float64", "int8", "int16", "int32", "uint8", "uint16", "uint32")
}
_TYPE_NAMES = {dtype: name for name, dtype in _TYPES.items()}
_SMALL_ARRAY_BYTES = 2**16


@dataclass(frozen=True)
class Schema:
    """A label is an index into `classes`. A feature has a `name`, a `kind`, and an `offset` or `categories`."""

    classes: list[str]
    features: list[dict[str, Any]]
    # For a learner that takes tokens: how many of each row's first tokens stand for the source's nominal columns.
    # None if the batches have no tokens.
    category_tokens: int | None = None

    @cached_property
    def _names(self) -> list[str]:
        return [feature["name"] for feature in self.features]

    @cached_property
    def _coded(self) -> list[dict[str, Any]]:
        """The features whose stored values differ from the source's."""
        return [feature for feature in self.features if feature["kind"] == "nominal" or feature["offset"] != 0]

    def _grown(self, classes: list[str], categories: list[list[str]]) -> Schema:
        features = [
            {**feature, "categories": feature["categories"] + added} if added else feature
            for feature, added in zip(self.features, categories)
        ]
        return Schema(self.classes + classes, features, self.category_tokens)


@dataclass(frozen=True)
class Tokens:
    """The categories, words and sparse cells of rows. Row i has those from `ends[i - 1]`, or 0, up to `ends[i]`."""

    ends: np.ndarray
    hashes: np.ndarray
    values: np.ndarray

    def dicts(self, rows: ArrayLike | slice = slice(None)) -> list[dict[int, float]]:
        """All rows or the given ones as River takes them, from hash to value."""
        bounds = np.column_stack([np.append(0, self.ends)[:-1], self.ends])[rows].tolist()
        pairs = (zip(self.hashes[start:end].tolist(), self.values[start:end].tolist()) for start, end in bounds)
        return [{key: value for key, value in row if value} for row in pairs]

    def matrix(self, width: int = 2**18) -> Any:
        """A SciPy CSR matrix, in which a token's column is its hash modulo `width`."""
        from scipy.sparse import csr_matrix

        parts = self.values.astype(float), self.hashes % width, np.append(0, self.ends)
        matrix = csr_matrix(parts, shape=(len(self.ends), width))
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix


@dataclass(frozen=True)
class Batch:
    """`features` is a read-only float32 matrix with NaN for a missing value and an index for a category.

    `wescatter live` predicts a batch in pieces. Then `offset` counts the rows of the batch that came before this piece.
    """

    index: int
    features: np.ndarray
    schema: Schema
    offset: int = 0
    # For a learner with `takes_tokens`, on a stream that has any.
    tokens: Tokens | None = None

    @property
    def rows(self) -> int:
        return len(self.features)

    def dicts(self, rows: ArrayLike | slice | None = None) -> list[dict[str, float | str]]:
        """All rows or the given ones as River takes them: by name, as in the source, without the missing values."""
        names = self.schema._names
        chosen = (self.features if rows is None else self.features[rows]).tolist()
        dicts = [{name: value for name, value in zip(names, row) if value == value} for row in chosen]
        for feature in self.schema._coded:
            name, categories = feature["name"], feature.get("categories")
            for row in dicts:
                if name in row:
                    row[name] = categories[int(row[name])] if categories else row[name] + feature["offset"]
        return dicts


class Refused(Exception):
    """The budget does not cover a request, or a row has no label."""


class UsageError(Exception):
    """Raise it when the user called the learner wrongly. wescatter prints it without a traceback, and exits with 2."""

    def __init__(self, message: str, remedy: str | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class Oracle:
    """Sells the labels of one batch. `remaining` is how many can still be bought."""

    def __init__(self, channel: _Channel, remaining: int, drawn: _Bought | None = None) -> None:
        self._channel = channel
        self._drawn = drawn
        self.remaining = remaining

    def available(self) -> np.ndarray:
        """The rows that have a label and have not been bought."""
        return self._request({"type": "available"})["rows"].astype(np.int64)

    def draw(self, count: int | None = None) -> _Bought:
        """Buys `count` rows (default: all that remain), at random or in `--query` order. Gives rows and labels."""
        if count is None and self._drawn:
            drawn, self._drawn = self._drawn, None
            return drawn
        if (self.remaining if count is None else count) == 0:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        return _bought(self._request({"type": "draw", "count": count}))

    def ask(self, rows: ArrayLike) -> _Bought:
        """Buys the rows with these indices; repeats are free. Gives rows and labels."""
        return _bought(self._request({"type": "ask"}, rows=_whole_numbers(rows, "<u4", "the rows to ask for")))

    def _request(self, message: _Message, **arrays: np.ndarray) -> dict[str, np.ndarray]:
        self._channel.send(message, **arrays)
        answer = self._channel.receive()
        if answer["type"] == "refused":
            raise Refused(answer["message"])
        self.remaining = answer["remaining"]
        return answer["arrays"]


def _bought(arrays: dict[str, np.ndarray]) -> _Bought:
    """As int64, since small unsigned integers wrap around in arithmetic such as 2 * labels - 1."""
    return arrays["rows"].astype(np.int64), arrays["labels"].astype(np.int64)


def _whole_numbers(values: ArrayLike, dtype: str, what: str) -> np.ndarray:
    given = np.asarray(values)
    converted = given.astype(dtype)
    if given.dtype == bool or not np.array_equal(given, converted):
        raise ValueError(f"{what} must be indices, not {given!r}")
    return converted


class _Channel:
    """Takes over standard output, so that whatever else is printed goes to standard error."""

    def __init__(self) -> None:
        self._input: BinaryIO = sys.stdin.buffer
        self._output: BinaryIO = os.fdopen(os.dup(1), "wb")
        self._decode = json.JSONDecoder().raw_decode
        self._encode = json.JSONEncoder(allow_nan=False, default=lambda numbers: numbers.tolist()).encode
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def receive(self) -> _Message:
        """Exits when the input has ended."""
        line = self._input.readline()
        if not line:
            sys.exit(0)
        message, _ = self._decode(line.decode())
        message["arrays"] = {array["name"]: self._read(array["type"], array["length"]) for array in message["arrays"]}
        return message

    def send(self, message: _Message, **arrays: np.ndarray) -> None:
        """The names of the arrays, and a type without further fields, are plain words and skip the JSON encoder."""
        fields = self._encode(message)[1:-1] if len(message) > 1 else f'"type":"{message["type"]}"'
        listed = [
            f'{{"name":"{name}","type":"{_TYPE_NAMES[array.dtype]}","length":{array.size}}}'
            for name, array in arrays.items()
        ]
        self._output.write(f'{{{fields},"arrays":[{",".join(listed)}]}}\n'.encode())
        for array in arrays.values():
            self._output.write(array.ravel())
        self._output.flush()

    def _read(self, type_name: str, length: int) -> np.ndarray:
        """A large array goes into NumPy's own memory, whose huge pages are filled several times faster than `bytes`."""
        dtype = _TYPES[type_name]
        size = length * dtype.itemsize
        if size <= _SMALL_ARRAY_BYTES:
            data = self._input.read(size)
            return np.frombuffer(data, dtype) if len(data) == size else sys.exit(0)
        array = np.empty(length, dtype)
        if self._input.readinto(array.view(np.uint8)) < size:
            sys.exit(0)
        array.flags.writeable = False
        return array


# Opened on import, before other imports can print. Child processes of the learner must not open it again.
_channel = _Channel() if os.environ.pop("WESCATTER_PROTOCOL", None) else None


def _predict(channel: _Channel, learner: Any, batch: Batch) -> None:
    scores = np.asarray(learner.predict(batch), dtype=_TYPES["float32"])
    expected = (batch.rows, len(batch.schema.classes))
    if scores.shape != expected:
        raise ValueError(f"predict gave scores of shape {scores.shape}, not rows x classes, which is {expected}")
    channel.send({"type": "scores"}, scores=scores)


def _report(channel: _Channel, kind: str, diagnostics: dict[str, Any] | None) -> None:
    counts = dict(diagnostics or {})
    pseudo_labels = counts.pop("pseudoLabels", None)
    arrays = {} if pseudo_labels is None else {"pseudoLabels": _whole_numbers(pseudo_labels, "<i2", "pseudoLabels")}
    channel.send({**counts, "type": kind}, **arrays)


def _version(name: str) -> str | None:
    version = vars(sys.modules[name]).get("__version__")
    if isinstance(version, str):
        return version
    from importlib import metadata

    return next((found.version for found in metadata.distributions(name=name)), None)


def _loaded_code() -> dict[str, Any]:
    """The files of the modules that are not installed, and the versions of the packages that are."""
    installed = tuple(os.path.join(folder, "") for folder in (*site.getsitepackages(), site.getusersitepackages()))
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    own = os.path.join(os.path.dirname(__file__), "wescatter_")
    not_local = (*(os.path.join(folder, "") for folder in standard), own, __file__)
    files, packages = [], {}
    for name, module in sorted(sys.modules.copy().items()):
        # Reading an attribute in the usual way would load a lazy module.
        path = inspect.getattr_static(module, "__file__", None)
        if not isinstance(path, str):
            continue
        if not path.startswith(installed + not_local):
            files.append(os.path.abspath(path))
        elif path.startswith(installed) and "." not in name and not name.startswith("_"):
            packages[name] = _version(name)
    return {"files": files, "packages": {name: version for name, version in packages.items() if version}}


def _peak_bytes() -> int:
    """Of the largest process that wescatter cannot measure from outside. On Linux those are the children that ended."""
    if sys.platform == "win32":
        return 0
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    largest = children if sys.platform == "linux" else max(children, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return largest if sys.platform == "darwin" else 1024 * largest


def _describe(channel: _Channel, create: Any) -> None:
    attributes = {
        "variants": "variants",
        "options": "declared_options",
        "tuning": "tuning_grid",
        "tokens": "takes_tokens",
    }
    declared = {field: getattr(create, name, None) for field, name in attributes.items()}
    declared["readsSparseRows"] = getattr(create, "_reads_sparse_rows", None)
    declared["packages"] = _loaded_code()["packages"]
    channel.send({"type": "description", **{field: value for field, value in declared.items() if value is not None}})


def _start(channel: _Channel, create: Any, schema: Schema, start: _Message) -> Any:
    options = start["options"]
    if getattr(create, "declared_options", None) is not None:
        channel.send({"type": "declare", "options": create.declared_options})
        options = channel.receive()["options"]
    if start["role"] == "learner":
        learner = create(schema, options, start["seed"])
    else:
        from wescatter_parts import ROLES

        learner = ROLES[start["role"]](create, schema, options, start["seed"])
    if start["role"] == "learner" and not hasattr(learner, "learn"):
        raise UsageError("It is no learner, as it has no method learn.", "--set detector=NAME, or --query NAME")
    if start["snapshot"]:
        learner.restore(start["arrays"]["bytes"].tobytes())
    methods = ("observe", "grow", "finish", "update", "choose", "learn")
    abilities = {
        **{method: callable(getattr(learner, method, None)) for method in methods},
        "snapshot": hasattr(learner, "snapshot") and hasattr(learner, "restore"),
        "drawsAll": getattr(learner, "draws_all", False) is True,
        "tokens": getattr(learner, "takes_tokens", False) is True,
        "resources": True,
    }
    channel.send({"type": "ready", **abilities})
    return learner


def _batch_of(order: _Message, schema: Schema) -> Batch:
    arrays = order["arrays"]
    features = arrays["features"].reshape(order["rows"], len(schema.features))
    tokens = Tokens(arrays["ends"], arrays["hashes"], arrays["values"]) if "ends" in arrays else None
    return Batch(order["batch"], features, schema, order.get("offset", 0), tokens)


def _answer_orders(channel: _Channel, create: Any) -> None:
    start = channel.receive()
    if start["type"] == "describe":
        return _describe(channel, create)
    schema = Schema(start["classes"], start["features"], start.get("categoryTokens"))
    learner = _start(channel, create, schema, start)
    batch: Any = None
    while True:
        order = channel.receive()
        if "features" in order["arrays"]:
            batch = _batch_of(order, schema)
        if order["type"] == "grow":
            schema = schema._grown(order["classes"], order["categories"])
            learner.grow(schema)
            channel.send({"type": "grown"})
        elif order["type"] == "resources":
            channel.send({"type": "resources", **_loaded_code(), "peakBytes": _peak_bytes()})
        elif order["type"] == "snapshot":
            channel.send({"type": "snapshot", "version": 1}, bytes=np.frombuffer(learner.snapshot(), np.uint8))
        elif start["role"] != "learner":
            learner.answer(channel, order, batch)
        elif order["type"] == "predict":
            _predict(channel, learner, batch)
        elif order["type"] == "learn":
            drawn = _bought(order["arrays"]) if "labels" in order["arrays"] else None
            _report(channel, "learned", learner.learn(batch, Oracle(channel, order["remaining"], drawn)))
        elif order["type"] == "observe":
            _report(channel, "observed", learner.observe(batch))
        else:
            learner.finish()
            channel.send({"type": "finished"})


def serve(create: Callable[[Schema, Options, int], Any]) -> None:
    """Makes the learner and answers wescatter until the run ends."""
    if _channel is None:
        sys.exit(f'This is a learner. Try: wescatter run --learner exec:"python {sys.argv[0]}"')
    try:
        _answer_orders(_channel, create)
    except UsageError as error:
        refuse(error)


def refuse(error: UsageError) -> None:
    """Reports a wrong call. Use it in place of `serve` when there is no learner to serve."""
    if _channel is None:
        sys.exit(str(error))
    _channel.send({"type": "error", "message": str(error), "remedy": error.remedy})


def __getattr__(name: str) -> Any:
    """The client is loaded on first use, since a learner's process needs neither it nor pandas."""
    if name not in _CLIENT_NAMES:
        raise AttributeError(f"module 'wescatter' has no attribute {name!r}")
    import wescatter_client

    return getattr(wescatter_client, name)


def __dir__() -> list[str]:
    return [*__all__, *_CLIENT_NAMES]
