"""The cells of the notebook that this runs in, if it does."""

from __future__ import annotations

import linecache
import sys
import traceback
from collections.abc import Iterator
from typing import Any


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _numbers() -> dict[str, int]:
    """By file name. IPython's tracebacks go by this table, which has no public name before 8.6."""
    return dict(getattr(getattr(running_shell(), "compile", None), "_filename_map", {}))


def running_cell() -> int:
    numbers = _numbers()
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((numbers[file] for file in files if file in numbers), 0)


def cells() -> Iterator[tuple[str, str, str]]:
    """Gives each cell's file name in frames, its name, as in "In[3]", and its text."""
    for file, number in _numbers().items():
        yield file, f"In[{number}]", "".join(linecache.getlines(file))
