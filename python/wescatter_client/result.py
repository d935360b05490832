"""A result in a notebook. Its tables and charts are those of `wescatter report`."""

from __future__ import annotations

import base64
import os
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from .arguments import Arguments
from .command import Error, call
from .frames import key_frame, runs_frame, stacked, windows_frame

CLASS_COLUMNS = ("predicted", "actual")


class Chart:
    """One or more drawings, such as one for each stream. `svgs` has them by name."""

    def __init__(self, svgs: dict[str, str], save: Callable[[str | os.PathLike[str]], None]) -> None:
        self.svgs = svgs
        self._save = save

    @property
    def svg(self) -> str:
        """The first drawing."""
        return next(iter(self.svgs.values()))

    def save(self, path: str | os.PathLike[str]) -> None:
        """To a .svg or .pdf file, or to a folder if there are several drawings."""
        self._save(path)

    def _repr_svg_(self) -> str | None:
        return self.svg if len(self.svgs) == 1 else None

    def _repr_html_(self) -> str | None:
        encoded = [base64.b64encode(svg.encode()).decode() for svg in self.svgs.values()]
        return "".join(f'<img src="data:image/svg+xml;base64,{one}">' for one in encoded) if len(encoded) > 1 else None


class Result:
    """`documents` has the JSON of the files at `paths`. The files in `scratch` are removed with this object."""

    def __init__(
        self,
        paths: list[Path],
        documents: list[dict[str, Any]],
        scratch: tempfile.TemporaryDirectory[str] | None = None,
        written: dict[str, list[str]] | None = None,
    ) -> None:
        self.paths = paths
        self.documents = documents
        self._scratch = scratch
        self._runs = [run for document in documents for run in document["runs"]]
        self._keys = key_frame(self._runs, written or {})
        # Gives the file of each run's predictions, for a result of this process.
        self.find_predictions: Callable[[], list[Path]] | None = None

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run: `stream`, `learner`, `seed`, the settings, the options that vary, and the metrics."""
        return runs_frame(self._runs, self._keys)

    @cached_property
    def windows(self) -> pd.DataFrame:
        """The learning curves: a row for each window of each run."""
        return windows_frame(self._runs, self._keys)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row for each row of each run. Unless the call had `predictions`, the runs are done again to get them."""
        if self.find_predictions is None:
            raise Error("A saved result holds no predictions.", "predictions=True in the call that makes it")
        # A class may be called NA.
        options: dict[str, Any] = {
            "dtype": dict.fromkeys(CLASS_COLUMNS, str),
            "keep_default_na": False,
            "na_values": [""],
        }
        return stacked([pd.read_csv(path, **options) for path in self.find_predictions()], self._keys)

    def _report(self, **flags: Any) -> str:
        arguments = Arguments(Path(), are_kept=False)
        words = [word for key, value in flags.items() for word in arguments.flag(key, value)]
        return call(["report", *words, *map(str, self.paths)], is_quiet=True)

    def _report_files(self, read: Callable[[Path], Any], **flags: Any) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self._report(**flags, out=os.path.join(folder, ""))
            return {path.stem: read(path) for path in sorted(Path(folder).iterdir())}

    def table(self, name: str = "results", format: str | None = None, **flags: Any) -> Any:
        """One of `report`'s tables as a DataFrame, or with `format` "latex", "md" or "csv" as text. It takes its flags."""
        if format is not None:
            return self._report(table=name, format=format, **flags)
        parts = self._report_files(pd.read_csv, table=name, format="csv", **flags)
        if len(parts) == 1:
            return next(iter(parts.values()))
        titles = [stem[stem.rfind(name) :] for stem in parts]
        return pd.concat(parts.values(), keys=titles, names=["Table", None]).reset_index(level=0).reset_index(drop=True)

    def chart(self, name: str = "windows", **flags: Any) -> Chart:
        """One of `report`'s charts. It takes its flags, such as `y="macro-f1"` or `where="stream=sea"`."""

        def save(path: str | os.PathLike[str]) -> None:
            self._report(chart=name, out=path, format=None if Path(path).suffix else "svg", **flags)

        return Chart(self._report_files(lambda path: path.read_text("utf-8"), chart=name, format="svg", **flags), save)

    def report(self, path: str | os.PathLike[str], **flags: Any) -> None:
        """Saves the whole report, in the format of the file's extension."""
        self._report(out=path, **flags)

    @cached_property
    def summary(self) -> str:
        """The findings and the main table, in Markdown."""
        text = self._report(table="results").partition("\n## How to repeat this")[0]
        return text.partition("\n")[2].strip()

    def _repr_markdown_(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return self.summary
