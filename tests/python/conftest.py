"""The tests run in the build folder. Those that record do so in another process, over the test double."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BUILD = Path.cwd()

GPU = """
import ctypes, time
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)

def launch(nanoseconds=20_000_000):
    length = ctypes.c_int64(nanoseconds)
    cuda.cuLaunchKernel(None, *[1] * 6, 0, None, (ctypes.c_void_p * 1)(ctypes.addressof(length)), None)

def wait():
    cuda.cuCtxSynchronize()

def timed(waits, clock=time.perf_counter, nanoseconds=20_000_000):
    start = clock()
    launch(nanoseconds)
    if waits:
        wait()
    length = clock() - start
    wait()
    return length
"""


@pytest.fixture
def examples():
    return BUILD / "share" / "truelap" / "examples"


@pytest.fixture
def environment(tmp_path):
    """Of a process that has the double for its driver, and the module `gpu`."""
    if not (BUILD / "tests" / "double").exists():
        pytest.skip("the recorder is not built")
    (tmp_path / "gpu.py").write_text(GPU)
    (tmp_path / "tmp").mkdir()
    return {
        **os.environ,
        "LD_LIBRARY_PATH": str(BUILD / "tests" / "double"),
        "PYTHONPATH": f"{BUILD / 'python'}:{tmp_path}",
        "PYTHONDONTWRITEBYTECODE": "1",
        "TMPDIR": str(tmp_path / "tmp"),
    }


@pytest.fixture
def script(tmp_path, environment):
    """Runs code that must succeed, and gives its output."""

    def run(code, status=0, **variables):
        path = tmp_path / "script.py"
        path.write_text("import truelap\nfrom gpu import *\n" + textwrap.dedent(code))
        done = subprocess.run(
            [os.environ.get("TRUELAP_TEST_PYTHONS", sys.executable), path],
            env={**environment, **variables},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run
