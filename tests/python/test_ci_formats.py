"""`check --format github` and `junit`."""

import subprocess
from xml.etree import ElementTree

from truelap._command import PROGRAM


def check(capture, form, *options, **how):
    return subprocess.run([PROGRAM, "check", capture, "--format", form, *options], capture_output=True, **how)


def test_junit_has_a_case_for_each_stopwatch(examples, tmp_path):
    done = check(examples / "missing_sync.truelap", "junit")
    assert done.returncode == 1
    (suite,) = ElementTree.fromstring(done.stdout)
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("3", "1", "0")
    (failed,) = suite.findall("testcase[failure]")
    assert failed.get("file").endswith("missing_sync.cu") and failed.get("line") == "38"
    assert "stopped-early" in failed.find("failure").text

    (tmp_path / "rules").write_text("wrong *\n")
    done = check(examples / "missing_sync.truelap", "junit", "--suppressions", tmp_path / "rules")
    assert done.returncode == 0
    (skipped,) = ElementTree.fromstring(done.stdout).findall("*/testcase[skipped]")
    assert skipped.get("name") == failed.get("name")


def test_a_file_is_named_from_the_checkout_and_stays_text(environment, tmp_path):
    name = 'a,b: 5% <&"\uffff\n::stop-commands::x.py'
    (tmp_path / "bench").mkdir()
    (tmp_path / "bench" / name).write_text(
        "from gpu import *\nt = time.time()\nlaunch()\nt = time.time() - t\nwait()"
    )
    record = [PROGRAM, "record", "-o", "../run.truelap", "--", "python3", name]
    subprocess.run(record, env=environment, cwd=tmp_path / "bench", check=True, capture_output=True)

    lines = (
        check(tmp_path / "run.truelap", "github", env={"GITHUB_WORKSPACE": tmp_path})
        .stdout.decode()
        .splitlines()
    )
    assert [line.split()[0] for line in lines] == ["::error", "::notice"]
    file, line, _ = lines[0].split("::")[1].split(",")
    assert file.startswith("error file=bench/a%2Cb%3A 5%25 <&") and line == "line=4"

    (case,) = ElementTree.fromstring(check(tmp_path / "run.truelap", "junit", cwd="/proc").stdout).iter(
        "testcase"
    )
    assert case.get("file").startswith('a,b: 5% <&"')
