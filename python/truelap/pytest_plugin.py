"""`pytest --truelap` fails a test whose own timer is wrong."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from typing import Any

import pytest

import truelap


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("truelap")
    group.addoption(
        "--truelap", action="store_true", help="Record each test, and fail it if its timer is wrong"
    )
    group.addoption("--truelap-fail-on", metavar="LIST", help="The same, with truelap check's --fail-on")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "no_truelap: --truelap does not record this test")
    fail_on = config.getoption("truelap_fail_on") or (config.getoption("truelap") and "wrong")
    if not fail_on:
        return
    try:  # What would fail every test is said once.
        with truelap.record() as trial:
            pass
        trial.check(fail_on)
    except truelap.Error as error:
        raise pytest.UsageError(f"--truelap: {error}") from None
    config.pluginmanager.register(Referee(fail_on))


def _told(problem: dict[str, Any]) -> str:
    fix = f"\nFix: {problem['fix']}" if problem["fix"] else ""
    return f"{problem['title']}: {problem['message']}{fix}"


class Referee:
    def __init__(self, fail_on: str) -> None:
        self._fail_on = fail_on
        self._failures: dict[str, str] = {}
        self._doubts: list[str] = []

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        if item.get_closest_marker("no_truelap"):
            yield
            return
        has_run = False
        try:
            with truelap.record() as run:
                has_run = True
                yield
            problems = run.check(self._fail_on)["problems"]
        except truelap.Error as error:
            self._failures[item.nodeid] = f"Truelap could not check this test: {error}"
            if not has_run:
                yield
            return
        if failed := [_told(one) for one in problems if one["outcome"] == "failed"]:
            self._failures[item.nodeid] = "\n".join(failed)
        # In the test's report, which also comes back from xdist's workers.
        item.user_properties += [
            ("truelap", f"{one['title']}: {one['message']}")
            for one in problems
            if one["outcome"] != "failed" and one["what"] != "empty"
        ]

    # Inside pytest's own wrappers, so that xfail sees the failure.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, None]:
        failure = self._failures.pop(item.nodeid, "")
        fails_for_timer = failure and not call.excinfo
        if fails_for_timer:
            call.excinfo = pytest.CallInfo.from_call(partial(pytest.fail, failure, False), "call").excinfo
        report = (yield).get_result()
        if fails_for_timer:
            report.longrepr = failure  # It has no traceback for the short forms to quote.

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self._doubts += [
                f"{report.nodeid}: {text}" for name, text in report.user_properties if name == "truelap"
            ]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._doubts:
            terminalreporter.section("Truelap cannot tell")
            terminalreporter.line("\n".join(self._doubts))
