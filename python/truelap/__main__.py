"""The `truelap` command of a wheel."""

import os
import signal
import sys
from pathlib import Path

from truelap._command import PROGRAM


def main() -> None:
    # A recorded program must not inherit what Python changed: it ignores two signals, and may set LC_CTYPE.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    entries = (entry.partition(b"=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0"))
    os.execve(PROGRAM, [str(PROGRAM), *sys.argv[1:]], {name: value for name, _, value in entries if name})


if __name__ == "__main__":
    main()
