"""Runs the `truelap` command that the package holds."""

from __future__ import annotations

import subprocess
from pathlib import Path

ROOT = Path(__file__).absolute().parent
PROGRAM = ROOT / "bin" / "truelap"


class Error(Exception):
    """Truelap could not do what was asked. The message says why."""


def error_in(message: bytes) -> Error:
    return Error(message.decode(errors="replace").removeprefix("truelap: ").strip())


def run(*arguments: str | Path, fine: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run([PROGRAM, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode not in fine:
        raise error_in(done.stderr or f"the command ended with status {done.returncode}".encode())
    return done.stdout.decode()
