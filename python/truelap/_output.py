"""Copies what Python prints, so that printed numbers can be traced to their readings."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any


@contextlib.contextmanager
def _copying(stream: Any, keep: Callable[[bytes], None]) -> Iterator[None]:
    # The stream itself stays, because loggers and progress bars hold on to it.
    write, own = stream.write, vars(stream).get("write")
    is_open = True

    def write_and_keep(text: str) -> Any:
        result = write(text)
        if is_open and isinstance(text, str):
            keep(text.encode(errors="replace"))
        return result

    stream.write = write_and_keep
    try:
        yield
    finally:
        is_open = False
        if vars(stream).get("write") is write_and_keep:
            del stream.write
            if own:
                stream.write = own


@contextlib.contextmanager
def copying_output(keep: Callable[[str, bytes], None]) -> Iterator[None]:
    """Calls `keep("out", text)` or `keep("err", text)` for each write."""
    with contextlib.ExitStack() as stack:
        if hasattr(sys.stdout, "__dict__"):
            stack.enter_context(_copying(sys.stdout, lambda text: keep("out", text)))
        if hasattr(sys.stderr, "__dict__") and sys.stderr is not sys.stdout:
            stack.enter_context(_copying(sys.stderr, lambda text: keep("err", text)))
        yield
