"""The cells of the notebook that this runs in, if it does."""

from __future__ import annotations

import linecache
import sys
from collections.abc import Iterator
from typing import Any


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def cells() -> Iterator[tuple[str, str, str]]:
    """Gives each cell's file name in frames, its name, as in "In[3]", and its text."""
    name_of = getattr(getattr(running_shell(), "compile", None), "format_code_name", None)
    for file in list(linecache.cache) if name_of else []:
        if name_of and (name := name_of(file)):
            yield file, name[1], "".join(linecache.getlines(file))
