"""Runs the `truelap` command that the package holds."""

from __future__ import annotations

from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen  # By name, since tests replace them with mocks.

ROOT = Path(__file__).absolute().parent
PROGRAM = ROOT / "bin" / "truelap"


class Error(Exception):
    """Truelap could not do what was asked. The message says why."""


def error_in(message: bytes) -> Error:
    return Error(message.decode(errors="replace").removeprefix("truelap: ").strip())


def run(*arguments: str | Path, fine: tuple[int, ...] = (0,)) -> str:
    with Popen([PROGRAM, *arguments], stdin=DEVNULL, stdout=PIPE, stderr=PIPE, cwd="/") as process:
        output, errors = process.communicate()
    # A program that ignores SIGCHLD is told no status.
    if process.returncode not in fine or (not output and errors.startswith(b"truelap: ")):
        raise error_in(errors or f"the command ended with status {process.returncode}".encode())
    return output.decode()
