"""The `%%truelap` cell magic."""

from __future__ import annotations

from typing import Any

from truelap._cells import running_cell
from truelap._recording import record


def load_ipython_extension(shell: Any) -> None:
    from IPython.core.error import UsageError
    from IPython.display import display

    def truelap(line: str, cell: str) -> None:
        """Records the cell and shows its report. `%%truelap NAME` keeps the recording in NAME."""
        name = line.strip()
        if name and not name.isidentifier():
            raise UsageError(f"%%truelap takes the name of a variable or nothing, not {name}")
        # The magic's own line and the empty ones after it, which IPython drops, keep their numbers.
        dropped = 1 + cell[: len(cell) - len(cell.lstrip())].count("\n")
        source = "#\n" * dropped + shell.transform_cell(cell)
        code = compile(source, shell.compile.cache(source, running_cell()), "exec", dont_inherit=True)
        recording = record()
        if name:
            shell.user_ns[name] = recording
        with recording:
            exec(code, shell.user_global_ns, shell.user_ns)
        display(recording.report)

    shell.register_magic_function(truelap, "cell")
