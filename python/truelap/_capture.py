"""A capture, as tables and reports."""

from __future__ import annotations

import html
import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from truelap._command import Error, run

Row = dict[str, Any]


def flat(row: Row, prefix: str = "") -> Row:
    cells: Row = {}
    for key, value in row.items():
        cells.update(flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return cells


class Report:
    """Text in a terminal, and a page with charts in a notebook."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture

    @cached_property
    def text(self) -> str:
        return run("report", self._capture.path)

    @cached_property
    def html(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "report.html")
            run("export", self._capture.path, "--format", "html", "-o", page)
            return page.read_text(encoding="utf-8")

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return (
            '<div style="height: 36em; resize: vertical; overflow: hidden">'
            '<iframe title="Truelap report" sandbox style="width: 100%; height: 100%; border: 0" '
            f'srcdoc="{html.escape(self.html)}"></iframe></div>'
        )


class Capture:
    """Each table is a list of dictionaries with the JSON report's keys, nested ones joined by dots."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._version: tuple[int, int] | None = None

    def __repr__(self) -> str:
        return f"<truelap capture {self._path}; see its .report>"

    @property
    def path(self) -> Path:
        """Each table is read when it is first used, so the file must stay as it is."""
        try:
            status = self._path.stat()
        except OSError as error:
            raise Error(f"cannot read {self._path}: {error.strerror}") from None
        version = (status.st_ino, status.st_mtime_ns)
        self._version = self._version or version
        if version != self._version:
            raise Error(f"{self._path} has changed since it was opened: open it again")
        return self._path

    @property
    def report(self) -> Report:
        return Report(self)

    @cached_property
    def data(self) -> Row:
        """The whole JSON report, without the readings."""
        return dict(json.loads(run("report", self.path, "--format", "json")))

    @cached_property
    def stopwatches(self) -> list[Row]:
        return [flat(stopwatch) for stopwatch in self.data["stopwatches"]]

    @cached_property
    def readings(self) -> list[Row]:
        stopwatches = json.loads(run("report", self.path, "--format", "json", "--readings"))["stopwatches"]
        return [
            {"run": stopwatch["run"], "stopwatch": stopwatch["id"], **flat(reading)}
            for stopwatch in stopwatches
            for reading in stopwatch["readings"]
        ]

    @cached_property
    def kernels(self) -> list[Row]:
        return [
            {"run": index, **flat(kernel)}
            for index, one in enumerate(self.data["runs"])
            for kernel in one["kernels"]
        ]

    @cached_property
    def steps(self) -> list[Row]:
        """Those of the first run with GPU work."""
        if not self.data.get("profile"):
            return []
        return list(json.loads(run("profile", self.path, "--format", "json", "--steps"))["each_step"])

    def check(self, fail_on: str = "wrong") -> Row:
        """What `truelap check` gives as JSON."""
        return dict(
            json.loads(run("check", self.path, f"--fail-on={fail_on}", "--format", "json", fine=(0, 1, 3)))
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a capture, in place of any file there."""
        run("import", self.path, "-o", Path(path).expanduser().absolute())


def open(path: str | os.PathLike[str]) -> Capture:
    """Reads a capture, or another profiler's file. Raises Error if it cannot."""
    capture = Capture(Path(path).expanduser().absolute())
    _ = capture.data
    return capture
