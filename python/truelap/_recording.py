"""Records a stretch of this process. `truelap attend` makes the spool, and then the capture."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import shutil
import sys
import tempfile
import threading
import weakref
from pathlib import Path
from subprocess import PIPE, Popen

from truelap._capture import Capture
from truelap._cells import cells
from truelap._command import PROGRAM, ROOT, Error, error_in
from truelap._output import copying_output

_in_use = threading.Lock()


@functools.cache
def _recorder() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(ROOT / "lib" / "truelap" / "libtruelap_attach.so"))
    except OSError as error:
        raise Error(f"cannot load the recorder: {error}") from None
    library.truelap_begin.restype = ctypes.c_bool
    return library


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class _Attendant:
    def __init__(self, capture: Path) -> None:
        # In a session of its own, Ctrl-C and a notebook's interrupt do not reach it.
        self._process = Popen(
            [PROGRAM, "attend", "-o", str(capture).replace("%", "%%"), "--", sys.executable, *sys.argv],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},  # Where to look for CUPTI.
            start_new_session=True,
        )
        self._owner = os.getpid()
        self._writing = threading.RLock()
        self._capture = capture

    def start(self) -> bytes:
        """Gives the spool's folder, or nothing if it has failed."""
        assert self._process.stdout
        self._process.wait()  # It goes on as a process that is no child of this one.
        spool = b""
        while (byte := self._process.stdout.read(1)) not in (b"", b"\0"):
            spool += byte
        return spool

    def send(self, kind: str, content: bytes = b"") -> None:
        if os.getpid() != self._owner:
            return
        assert self._process.stdin
        message = memoryview(b"%s %d\n%s" % (kind.encode(), len(content), content))
        with self._writing, contextlib.suppress(OSError, ValueError):  # If it has failed, `finish` says so.
            while message:
                message = message[self._process.stdin.write(message) :]

    def finish(self) -> None:
        for cell in cells():
            self.send("cell", "\0".join(cell).encode(errors="replace"))
        self.send("end")
        _, errors = self._process.communicate()
        if not self._capture.exists():
            raise error_in(errors or b"the command that makes the capture was killed")


class Recording(Capture):
    """Records inside its `with` block, and is a capture after it. That is lost with it unless it is saved."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="truelap-")
        self._owner = os.getpid()
        weakref.finalize(self, _remove, folder, self._owner)
        super().__init__(Path(folder, "recording.truelap"))
        self._ending: contextlib.ExitStack | None = None

    @property
    def path(self) -> Path:
        if not self._path.exists():
            raise Error("a recording has no capture until its `with` block has ended")
        return super().path

    def __enter__(self) -> Recording:
        if self._ending:
            raise Error("this recording was used already: call truelap.record() again")
        if "TRUELAP_SPOOL" in os.environ:
            raise Error("this program is being recorded by `truelap record` already")
        recorder = _recorder()
        if not _in_use.acquire(blocking=False):
            raise Error(
                "truelap.record() is running already, here or in the process that forked this one, "
                "and does not nest. Under pytest --truelap, mark the test no_truelap"
            )
        with contextlib.ExitStack() as ending:
            ending.callback(_in_use.release)
            attendant = _Attendant(self._path)
            ending.callback(attendant.finish)
            spool = attendant.start()
            ending.enter_context(copying_output(attendant.send))
            ending.callback(recorder.truelap_end)
            if spool and recorder.truelap_begin(spool):
                self._ending = ending.pop_all()
                return self
        notices = self.data["runs"][0]["notices"]
        causes = [one for one in notices if one["id"] in ("no-driver", "no-cupti", "cupti-failed")]
        raise Error(" ".join(one["message"] for one in causes or notices))

    def __exit__(self, *_: object) -> None:
        if self._ending and os.getpid() == self._owner:
            self._ending.close()


def record() -> Recording:
    """For `with truelap.record() as run:`, which raises Error if it cannot record."""
    return Recording()
