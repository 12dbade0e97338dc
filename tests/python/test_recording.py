import subprocess
from pathlib import Path

import pytest

import truelap
from truelap._command import PROGRAM


def test_finds_a_timer_its_line_and_its_printed_number(script, tmp_path):
    printed = script("""
        launch(); wait()
        with truelap.record() as run:
            for _ in range(3):
                print(f"{timed(False) * 1e6:.3f} us")
        run.save("saved.truelap")
    """)
    capture = truelap.open(tmp_path / "saved.truelap")
    (stopwatch,) = capture.stopwatches
    assert (stopwatch["verdict"], stopwatch["pairing"], stopwatch["count"]) == ("wrong", "observed", 3)
    assert stopwatch["place"] == "gpu.py:14-18"
    assert stopwatch["printed"][0]["text"] in printed
    assert capture.data["summary"]["kernels"] == 3
    assert capture.data["summary"]["complete"]
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize("cupti", ["130001", "130000"])
def test_each_use_has_only_its_own_work(script, cupti):
    printed = script(
        """
        from concurrent.futures import ThreadPoolExecutor
        worker = ThreadPoolExecutor(1)
        for count in range(1, 5):
            for _ in range(3000):
                launch(10)
            wait()
            with truelap.record() as run:
                for _ in range(count):
                    worker.submit(timed, count % 2).result()
            (stopwatch,), one = run.stopwatches, run.data["runs"][0]
            kernels, is_wrong = run.data["summary"]["kernels"], stopwatch["verdict"] == "wrong"
            print(kernels, is_wrong, one["complete"], len(one["devices"]))
        """,
        DOUBLE_VERSION=cupti,
    )
    assert printed.splitlines() == ["1 False True 1", "2 True True 1", "3 False True 1", "4 True True 1"]


@pytest.mark.parametrize("clock", ["time.perf_counter", "time.perf_counter_ns", "time.time", "datetime.now"])
def test_sees_subtractions_in_code_that_was_warm_before(script, clock):
    printed = script(f"""
        from datetime import datetime
        for _ in range(2):
            for _ in range(5000):
                timed(True, {clock}, 10)
            with truelap.record() as run:
                for _ in range(4):
                    timed(False, {clock})
            print([(one["pairing"], one["count"]) for one in run.stopwatches])
    """)
    assert printed == "[('observed', 4)]\n" * 2


def test_leaves_nothing_behind(script):
    script("""
        import os, sys
        def state():
            # PyType_GetSlot refuses static types before 3.10.
            ctypes.pythonapi.PyType_GetSlot.restype = ctypes.c_void_p
            slots = [ctypes.pythonapi.PyType_GetSlot(ctypes.py_object(kind), 36)
                     for kind in (float, int) if sys.version_info >= (3, 10)]
            maps = [line for line in open("/proc/self/maps") if os.path.realpath(sys.executable) in line]
            own = [os.listdir(f"/proc/self/{part}") for part in ("task", "fd")]
            return slots, maps, own, dict(vars(sys.stdout))
        before = state()
        for _ in range(3):
            with truelap.record():
                timed(True)
                assert state()[0] != before[0] or not before[0]
        time.sleep(0.5)
        assert state() == before, (state(), before)
        handle = ctypes.c_void_p()
        assert ctypes.CDLL("libcupti.so.13").cuptiSubscribe(ctypes.byref(handle), None, None) == 0
    """)


def test_says_when_another_profiler_has_cupti_and_works_once_it_has_let_go(script):
    printed = script("""
        cupti, handle = ctypes.CDLL("libcupti.so.13"), ctypes.c_void_p()
        callback = ctypes.CFUNCTYPE(None)(lambda: None)
        cupti.cuptiSubscribe(ctypes.byref(handle), callback, None)
        try:
            with truelap.record():
                print("ran")
        except truelap.Error as error:
            print(error)
        assert cupti.cuptiSubscribe(ctypes.byref(handle), callback, None) != 0
        cupti.cuptiUnsubscribe(handle)
        with truelap.record() as run:
            timed(True)
        print(run.data["summary"]["kernels"], run.data["summary"]["complete"])
    """)
    refusal, result = printed.splitlines()
    assert "Another profiler has it" in refusal
    assert result == "1 True"


def test_misuse_is_refused_and_an_exception_keeps_the_recording(script):
    printed = script("""
        def refusal(action):
            try:
                action()
            except truelap.Error as error:
                print(error)
        try:
            with truelap.record() as run:
                refusal(truelap.record().__enter__)
                refusal(lambda: run.readings)
                timed(True)
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            refusal(run.__enter__)
            print(len(run.readings))
    """)
    for line, words in zip(
        printed.splitlines(), ["does not nest", "until its `with`", "used already", "1"], strict=True
    ):
        assert words in line


def test_forked_children_do_not_end_the_recording(script):
    printed = script("""
        import os, sys
        with truelap.record() as run:
            if os.fork() == 0:
                print("child", time.time() > 0)
                sys.exit(0)
            assert os.wait()[1] == 0
            timed(True)
        print(len(run.readings))
    """)
    assert printed == "child True\n1\n"


def test_mocks_reaping_and_a_removed_folder_do_not_disturb_it(script):
    printed = script("""
        import os, tempfile
        from unittest import mock
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
        with mock.patch("subprocess.Popen"), mock.patch("subprocess.run"):
            with truelap.record() as run:
                timed(True)
                try:
                    os.wait()
                except ChildProcessError:
                    print("no children")
            print(len(run.readings), run.check()["outcome"])
    """)
    assert printed == "no children\n1 passed\n"


def test_a_timer_that_leaves_seconds_of_work_behind_is_wrong(script):
    printed = script("""
        with truelap.record() as run:
            start = time.perf_counter()
            launch(1_500_000_000)
            length = time.perf_counter() - start
        print(run.stopwatches[0]["verdict"])
    """)
    assert printed == "wrong\n"


def test_a_crash_leaves_a_spool_to_recover(script, environment, tmp_path):
    script(
        """
        import os
        with truelap.record():
            timed(True)
            os.kill(os.getpid(), 9)
        """,
        status=-9,
    )
    (spool,) = (tmp_path / "tmp").glob("truelap-spool-*")
    subprocess.run([PROGRAM, "recover", spool, "-o", tmp_path / "saved.truelap"], env=environment, check=True)
    assert len(truelap.open(tmp_path / "saved.truelap").readings) == 1


def test_a_graph_from_before_the_block_is_traced_by_its_kernels(script):
    out = script("""
        stream, graph, instance = (ctypes.c_void_p() for _ in range(3))
        length = ctypes.c_int64(1_000_000)
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(length))
        cuda.cuStreamCreate(ctypes.byref(stream), 1)
        def new_graph():
            cuda.cuStreamBeginCapture_v2(stream, 0)
            cuda.cuLaunchKernel(None, *[1] * 6, 0, stream, arguments, None)
            cuda.cuStreamEndCapture(stream, ctypes.byref(graph))
            cuda.cuGraphInstantiateWithFlags(ctypes.byref(instance), graph, 0)
            return ctypes.c_void_p(instance.value)
        for _ in range(2):
            old = new_graph()
            with truelap.record() as run:
                for each in old, new_graph():
                    cuda.cuGraphLaunch(each, stream)
                wait()
            print(run.kernels[0]["launches"], "traced one by one" in " ".join(run.report.text.split()))
        """)
    assert out == "2 True\n" * 2


def test_cupti_is_found_wherever_the_interpreter_finds_packages(script, tmp_path):
    doubles = Path("tests/double").resolve()
    for library, folder in ("libcuda.so.1", "driver"), ("libcupti.so.13", "elsewhere/nvidia/cu13/lib"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / library).symlink_to(doubles / library)
    out = script(
        """
        import sys
        sys.path.append("elsewhere")
        with truelap.record() as run:
            timed(True)
        print(len(run.kernels))
        """,
        LD_LIBRARY_PATH=str(tmp_path / "driver"),
    )
    assert out == "1\n"
