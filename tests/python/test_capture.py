import html
import shutil

import pytest

import truelap


def test_tables_of_a_real_capture(examples):
    capture = truelap.open(examples / "missing_sync.truelap")
    assert [row["verdict"] for row in capture.stopwatches] == ["wrong", "sound", "sound"]
    assert len(capture.readings) == 60
    for row in capture.readings:
        assert sum(value for key, value in row.items() if key.startswith("terms.")) == row["reading_ns"]
    assert sum(row["launches"] for row in capture.kernels) == capture.data["summary"]["kernels"]
    assert capture.check()["outcome"] == "failed"


def test_steps_follow_one_another(examples):
    capture = truelap.open(examples / "loader.truelap")
    steps = capture.steps
    assert len(steps) == capture.data["profile"]["steps"]["count"] > 10
    assert [one["start_ns"] + one["length_ns"] for one in steps[:-1]] == [
        one["start_ns"] for one in steps[1:]
    ]


def test_pandas_reads_the_tables(examples):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(truelap.open(examples / "missing_sync.truelap").readings)
    assert list(frame.groupby("stopwatch").size()) == [20, 20, 20]
    assert frame["reading_ns"].dtype == "int64"


def test_the_report_is_text_and_a_framed_page(examples):
    report = truelap.open(examples / "missing_sync.truelap").report
    assert str(report).startswith("1 of 3 stopwatches is wrong")
    framed = report._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(framed) == report.html
    assert "<svg" in report.html


def test_names_are_only_names(examples, tmp_path, monkeypatch):
    shutil.copy(examples / "missing_sync.truelap", tmp_path / "--help; $(x) %p.truelap")
    monkeypatch.chdir(tmp_path)
    first = truelap.open("--help; $(x) %p.truelap")
    first.save("-o %h")
    assert truelap.open("-o %h").readings == first.readings


def test_a_file_that_changes_is_not_mixed_with_what_was_read(examples, tmp_path):
    truelap.open(examples / "missing_sync.truelap").save(tmp_path / "one")
    capture = truelap.open(tmp_path / "one")
    truelap.open(examples / "loader.truelap").save(tmp_path / "one")
    with pytest.raises(truelap.Error, match="has changed"):
        capture.check()


def test_bad_files_raise_at_once(tmp_path):
    (tmp_path / "notes.txt").write_text("nothing")
    for name in ("notes.txt", "absent.truelap"):
        with pytest.raises(truelap.Error, match=name):
            truelap.open(tmp_path / name)
