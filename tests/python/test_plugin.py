import subprocess
import sys
from xml.etree import ElementTree

import pytest

TESTS = """
import pytest
from gpu import *

def test_wrong():
    assert timed(False) < 1

def test_right():
    assert timed(True) < 1

def test_no_gpu():
    assert time.time() > 0

def test_own_failure():
    assert timed(False) < 0, "its own"

@pytest.mark.no_truelap
def test_left_out():
    timed(False)

@pytest.mark.xfail(strict=True)
def test_expected():
    timed(False)

def test_benchmark_wrong(benchmark):
    benchmark.pedantic(launch, rounds=5)
    wait()

def test_benchmark_right(benchmark):
    benchmark(lambda: (launch(2_000_000), wait()))
"""


@pytest.fixture
def run_pytest(environment, tmp_path):
    pytest.importorskip("pytest_benchmark")
    (tmp_path / "test_it.py").write_text(TESTS)

    def run(*options, **variables):
        command = [sys.executable, "-m", "pytest", "-p", "truelap.pytest_plugin", "--junitxml=out.xml"]
        return subprocess.run(
            [*command, "--benchmark-max-time=0.05", *options],
            env={**environment, **variables},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=200,
        )

    return run


def failures(folder):
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {case.get("name"): failure.text for case in cases for failure in case.iter("failure")}


def test_the_short_forms_say_why(run_pytest):
    done = run_pytest("--truelap", "--tb=line", "-k", "test_wrong")
    assert "gpu.py:14-18" in done.stdout and "None" not in done.stdout.split("FAILURES")[1], done.stdout


def test_fails_the_tests_whose_timers_are_wrong(run_pytest, tmp_path):
    done = run_pytest("--truelap")
    failed = failures(tmp_path)
    assert set(failed) == {"test_wrong", "test_own_failure", "test_benchmark_wrong"}, done.stdout
    assert failed["test_wrong"].startswith("gpu.py:14-18")
    assert "stopped-early" in failed["test_wrong"] and "Fix:" in failed["test_wrong"]
    assert failed["test_benchmark_wrong"].startswith("test_it.py:26")
    assert "its own" in failed["test_own_failure"]
    assert "4 passed, 1 xfailed" in done.stdout


def test_does_nothing_unless_asked(run_pytest, tmp_path):
    run_pytest()
    assert set(failures(tmp_path)) == {"test_own_failure", "test_expected"}


def test_what_would_fail_every_test_is_a_usage_error(run_pytest):
    for done, words in [
        (run_pytest("--truelap", DOUBLE_SUBSCRIBED="1"), "Another profiler"),
        (run_pytest("--truelap", "--truelap-fail-on=wrng"), "wrng is not"),
    ]:
        assert done.returncode == pytest.ExitCode.USAGE_ERROR
        assert words in done.stderr
