"""The commands as functions. Each takes its command's flags as keywords, with _ for -."""

from __future__ import annotations

import csv
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .arguments import Arguments, is_list
from .command import Error, attempt, call
from .result import Result

# A second run with one of these would write over a model, or start from another state.
CHANGES_STATE = ("save_model", "from_model")


def _written_settings(flags: dict[str, Any]) -> dict[str, list[str]]:
    assigned = [flags.get(key) for key in ("set", "sweep")]
    items = [*flags.items(), *(item for one in assigned if isinstance(one, dict) for item in one.items())]
    written: dict[str, list[str]] = {}
    for key, value in items:
        texts = [item for item in (value if is_list(value) else [value]) if isinstance(item, str)]
        written.setdefault(key.rpartition(".")[2].replace("-", "_"), []).extend(texts)
    return written


def _files_at(predictions: Path) -> list[Path]:
    if not predictions.is_dir():
        return [predictions]
    with open(predictions / "index.csv", encoding="utf-8", newline="") as index:
        return [predictions / row["file"] for row in csv.DictReader(index)]


def _repeater(words: list[str], document: dict[str, Any], scratch: Path) -> Callable[[], list[Path]]:
    """One seed gives one result, so a second run has the predictions of the first, unless its data or code has changed."""

    def repeat() -> list[Path]:
        flags = ["--json", f"--out={scratch / 'again'}", f"--predictions={scratch / 'predictions'}"]
        outcome = attempt([*words, *flags])
        if outcome.error and not outcome.output:
            raise outcome.error
        again = json.loads(outcome.output)
        first, second = ([run["summary"]["confusion"] for run in one["runs"]] for one in (document, again))
        if first != second:
            raise Error("The runs now give other figures, so their predictions are not known.", "predictions=True")
        return _files_at(scratch / "predictions")

    return repeat


def _perform(command: str, data: tuple[Any, ...], flags: dict[str, Any]) -> Result:
    if "dry_run" in flags or "json" in flags:
        raise Error("dry_run and json are only for the command line.")
    scratch = tempfile.TemporaryDirectory(prefix="wescatter-")
    folder = Path(scratch.name)
    out, predictions = flags.pop("out", None), flags.pop("predictions", None)
    if flags.get("resume") and out is None:
        raise Error("resume needs the folder of the earlier call.", 'out="results"')
    if predictions is True or (not predictions and any(flags.get(key) for key in CHANGES_STATE)):
        predictions = folder / "predictions"
    arguments = Arguments(folder if out is None else Path(out, "inputs"), are_kept=out is not None)
    streams = [os.path.join(".", one) if one.startswith("-") else one for one in arguments.streams(data, flags)]
    words = [command, *streams, *(word for key, value in flags.items() for word in arguments.flag(key, value))]
    outputs = [f"--out={out or folder / 'results'}", *([f"--predictions={predictions}"] if predictions else [])]
    outcome = attempt([*words, "--json", *outputs])
    if outcome.error and not outcome.output:
        raise outcome.error
    path, document = folder / "result.json", json.loads(outcome.output)
    path.write_text(outcome.output, "utf-8")
    result = Result([path], [document], scratch, _written_settings(flags))
    files = _files_at(Path(predictions).resolve()) if predictions else None
    result.find_predictions = (lambda: files) if files else _repeater(words, document, folder)
    if outcome.error:
        outcome.error.result = result
        raise outcome.error
    return result


def run(*data: Any, **flags: Any) -> Result:
    """Tests, then trains, one learner on one stream: a DataFrame, rows and their labels, a path or a name.

    >>> run(frame, target="fraud", learner="boost", labels="5%").runs.accuracy
    >>> run(X, y, learner=SGDClassifier(), batch_size=100)
    """
    return _perform("run", data, flags)


def compare(*data: Any, **flags: Any) -> Result:
    """Compares learners on the same rows. Several streams are a list, or a dict that names them.

    >>> compare(frame, target="fraud", learners=["boost", Mine], labels=["1%", "5%"], seeds=5).table("results")
    """
    return _perform("compare", data, flags)


def label_sweep(*data: Any, **flags: Any) -> Result:
    """Runs learners at several label budgets.

    >>> label_sweep("sea", learners=["boost", "arf"]).chart("sweep")
    """
    return _perform("label-sweep", data, flags)


def ablate(*data: Any, **flags: Any) -> Result:
    """Runs a learner with each of its mechanisms switched off in turn.

    >>> ablate("sea", learner="dsesal", seeds=5).runs
    """
    return _perform("ablate", data, flags)


def read(*paths: str | os.PathLike[str]) -> Result:
    """Opens saved results: JSON files, or folders of them.

    >>> read("results").runs
    """
    given = [Path(path).resolve() for path in paths]
    # The command names a file that is missing, damaged or of a later release.
    call(["report", "--table=runs", "--format=md", *map(str, given)], is_quiet=True)
    files = [file for path in given for file in (sorted(path.glob("*.json")) if path.is_dir() else [path])]
    return Result(given, [json.loads(file.read_text("utf-8")) for file in files])
