"""Starts the wescatter command, shows its notices and progress, and turns its errors into exceptions."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PYTHON_FOLDER = Path(__file__).resolve().parent.parent
PROGRESS = re.compile(r": [\d,.]+ .*/s(, \d+ s left)?$")
INSTALL_NODE = "install Node 20.19 or later from https://nodejs.org, and put it on the PATH"
INSTALL_COMMAND = (
    "with Node 20.19 or later, run `npm ci && npm link` in wescatter's folder; "
    "or set WESCATTER_BIN to the path of its bin/wescatter.js"
)


class Error(Exception):
    """What the command reported. `result` has the runs that did finish, if there are any."""

    def __init__(self, message: str, remedy: str | None = None, exit_code: int = 2, result: Any = None) -> None:
        super().__init__(f"{message}\nTry this: {remedy}" if remedy else message)
        self.message = message
        self.remedy = remedy
        self.exit_code = exit_code
        self.result = result


@dataclass
class Outcome:
    output: str
    error: Error | None


def _program() -> list[str]:
    named = os.environ.get("WESCATTER_BIN")
    beside = PYTHON_FOLDER.parent / "bin" / "wescatter.js"
    path = (named if os.path.isfile(named) else shutil.which(named)) if named else shutil.which("wescatter")
    if path is None and not named and beside.is_file():
        path = str(beside)
    if path is None:
        raise Error(f"The command {named or 'wescatter'} was not found.", INSTALL_COMMAND)
    if not os.path.realpath(path).endswith(".js"):
        return [path]
    node = shutil.which("node")
    if node is None:
        raise Error("wescatter needs Node, which was not found.", INSTALL_NODE)
    return [node, path]


def _environment() -> dict[str, str]:
    """A Python learner runs in this Python, and can import what this process can."""
    folders = [Path(folder).resolve() for folder in sys.path]
    installed = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    added = [str(one) for one in folders if one != PYTHON_FOLDER and not any(map(one.is_relative_to, installed))]
    return {"WESCATTER_PYTHON": sys.executable, **os.environ, "PYTHONPATH": os.pathsep.join(added)}


def _relay(lines: Iterable[str], is_quiet: bool) -> list[str]:
    """Shows notices as they come, and each line of progress over the last. Gives the lines of the error, if any."""
    error: list[str] = []
    progress_width = 0
    for line in lines:
        text = line.rstrip("\n")
        if text.startswith("Error: ") or error:
            error.append(text)
        elif not is_quiet and not text.startswith("Saved "):
            is_progress = bool(PROGRESS.search(text))
            shown = f"\r{text:{progress_width}}" if progress_width else text
            print(shown, end="" if is_progress else "\n", file=sys.stderr, flush=True)
            progress_width = len(text) if is_progress else 0
    if progress_width:
        print(f"\r{'':{progress_width}}\r", end="", file=sys.stderr, flush=True)
    return error


def _error_of(lines: list[str], exit_code: int) -> Error:
    """A learner may print a line that starts like an error, so the command's own is the last."""
    text = "\n".join(["", *lines]).rpartition("\nError: ")[2]
    message, _, remedy = text.partition("\nTry this: ")
    unexplained = "A requirement is not met." if exit_code == 3 else f"wescatter ended with exit code {exit_code}."
    return Error(message or unexplained, remedy or None, exit_code)


def attempt(arguments: list[str], is_quiet: bool = False) -> Outcome:
    """An interrupt ends the command, and the learners that it has started end with it."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        child = subprocess.Popen(
            [*_program(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env=_environment(),
            encoding="utf-8",
            errors="replace",
        )
        with child:
            try:
                error = _relay(child.stderr or [], is_quiet)
                child.wait()
            finally:
                child.terminate()
        if child.returncode == 0 and error and not is_quiet:
            print(*error, sep="\n", file=sys.stderr)
        output.seek(0)
        return Outcome(output.read(), _error_of(error, child.returncode) if child.returncode else None)


def call(arguments: list[str], is_quiet: bool = False) -> str:
    """What the command prints."""
    outcome = attempt(arguments, is_quiet)
    if outcome.error:
        raise outcome.error
    return outcome.output
