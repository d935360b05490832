"""A result's runs as DataFrames, with names in Python's style."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd

Run = dict[str, Any]

SECONDS_IN = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
# The fields that hold a setting in another unit, each with that setting and the unit.
UNITS = {
    "delayRows": ("delay", "rows"),
    "delaySeconds": ("delay", "time"),
    "batchSeconds": ("batchSize", "time"),
    "labelsPerBatch": ("labels", "/batch"),
}
PICKLE = re.compile(r"^py:.*[\\/](.+)-[0-9a-f]{12}\.pickle$")


def _snake_case(name: str) -> str:
    return re.sub(r"[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def _time_text(seconds: int) -> str:
    letter, size = next((unit for unit in SECONDS_IN.items() if seconds and seconds % unit[1] == 0), ("s", 1))
    return f"{seconds // size}{letter}"


def _recorded_form(text: str) -> Any:
    """How a result has a value that the user wrote as a percentage or a time."""
    if match := re.fullmatch(r"\s*([\d.]+)\s*%\s*", text):
        return float(f"{match[1]}e-2")
    match = re.fullmatch(r"\s*([\d.]+)\s*([wdhms])\s*", text.lower())
    return _time_text(round(float(match[1]) * SECONDS_IN[match[2]])) if match else text


def _readable(value: Any) -> Any:
    return PICKLE.sub(r"\1", value) if isinstance(value, str) else value


def _settings(protocol: dict[str, Any], written: dict[str, list[str]]) -> dict[str, Any]:
    settings = {key: value for key, value in protocol.items() if key not in UNITS}
    for field, (key, unit) in UNITS.items():
        if protocol.get(field) is not None:
            settings[key] = _time_text(protocol[field]) if unit == "time" else f"{protocol[field]}{unit}"
    named = {_snake_case(key): _readable(value) for key, value in settings.items()}
    for key in written.keys() & named.keys():
        named[key] = next((text for text in written[key] if _recorded_form(text) == named[key]), named[key])
    return named


def _learner_name(learner: dict[str, Any]) -> str:
    name = _readable(learner.get("alias") or learner["name"])
    return f"{name}/{learner['variant']}" if learner.get("variant") else name


def _varied_options(runs: list[Run]) -> list[str]:
    """Those that differ between two runs of one learner."""
    values: dict[tuple[str, str], set[str]] = {}
    keys = dict.fromkeys(key for run in runs for key in run["learner"]["options"])
    for run in runs:
        for key in keys:
            values.setdefault((key, run["learner"]["name"]), set()).add(repr(run["learner"]["options"].get(key)))
    return list(dict.fromkeys(key for (key, _), seen in values.items() if len(seen) > 1))


def _figures(record: dict[str, Any]) -> dict[str, Any]:
    """Its single numbers, and those of its records, such as `detection_f1`."""
    figures = {}
    for key, value in record.items():
        if isinstance(value, dict):
            figures.update({f"{_snake_case(key)}_{name}": item for name, item in _figures(value).items()})
        elif not isinstance(value, list):
            figures[_snake_case(key)] = float("nan") if value is None else value
    return figures


def key_frame(runs: list[Run], written: dict[str, list[str]]) -> pd.DataFrame:
    """What tells the runs apart. `written` has the texts that the user gave for each setting."""
    options = _varied_options(runs)
    rows = []
    for run in runs:
        stream, learner = run["stream"], run["learner"]
        row = {"stream": stream["name"], "learner": _learner_name(learner), "seed": run["protocol"]["seed"]}
        row.update(_settings(run["protocol"], written))
        taken = {*row, *_figures(run["summary"])}
        row.update(
            {f"option_{key}" if key in taken else key: _readable(learner["options"].get(key)) for key in options}
        )
        rows.append(row)
    return pd.DataFrame(rows)


def runs_frame(runs: list[Run], keys: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for run in runs:
        timing = run["timing"]
        times = {
            "time": timing["seconds"],
            **{key: timing.get(key) for key in ("trainSeconds", "testSeconds", "peakBytes")},
        }
        rows.append(_figures({**run["summary"], "calibration": {}, **times}))
    return pd.concat([keys, pd.DataFrame(rows)], axis=1)


def stacked(parts: list[pd.DataFrame], keys: pd.DataFrame) -> pd.DataFrame:
    """The runs' frames below each other. `run` is the place in `runs`, and the keys that differ between runs come along."""
    shown = [key for key in keys if key in ("stream", "learner", "seed") or keys[key].nunique(dropna=False) > 1]
    rows = pd.concat(parts, keys=range(len(parts)), names=["run", None]).reset_index(level=0).reset_index(drop=True)
    labels = keys[shown].iloc[rows["run"]].reset_index(drop=True)
    return pd.concat([rows[["run"]], labels, rows.drop(columns="run")], axis=1)


def windows_frame(runs: list[Run], keys: pd.DataFrame) -> pd.DataFrame:
    return stacked([pd.DataFrame([_figures(window) for window in run.get("windows", [])]) for run in runs], keys)
