"""Runs check, compare, cycles and doctor on the shipped captures, from the build folder."""

import csv
import json
import re
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def example(name):
    return SOURCE / "resources" / "examples" / f"{name}.truelap"


def truelap(*arguments):
    return subprocess.run(["bin/truelap", *map(str, arguments)], capture_output=True, text=True)


def as_json(*arguments):
    return json.loads(truelap(*arguments, "--format", "json").stdout)


class Output(unittest.TestCase):
    def test_a_recording_is_set_aside_and_other_output_is_replaced(self):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "out.truelap"
            for _ in range(2):
                self.assertEqual(truelap("import", example("missing_sync"), "-o", out).returncode, 0)
            self.assertEqual(list(Path(folder).iterdir()), [out])
            for number, command in enumerate([["import"], ["export", "--format", "html"]], 1):
                before = out.read_bytes()
                done = truelap(*command, example("cycles_counters"), "-o", out)
                self.assertEqual(done.returncode, 0)
                self.assertIn(f"out.replaced-{number}.truelap", done.stderr)
                self.assertEqual(out.with_suffix(f".replaced-{number}.truelap").read_bytes(), before)
            truelap("export", "--format", "html", example("missing_sync"), "-o", out)
            self.assertEqual(len(list(Path(folder).iterdir())), 3)

    def test_imports_at_once_through_a_link_lose_no_run(self):
        names = "missing_sync", "cycles_counters", "unsteady_shared", "per_iteration_sweep"
        with tempfile.TemporaryDirectory() as folder:
            link = Path(folder) / "link.truelap"
            truelap("import", example("train"), "-o", Path(folder) / "out.truelap")
            link.symlink_to("out.truelap")
            with ThreadPoolExecutor(len(names)) as pool:
                done = pool.map(lambda name: truelap("import", example(name), "-o", link).returncode, names)
            self.assertEqual(set(done), {0})
            self.assertTrue(link.is_symlink())
            self.assertEqual(len({path.read_bytes() for path in Path(folder).iterdir()}), 1 + len(names))


class Reports(unittest.TestCase):
    def test_modes_are_named(self):
        for name, cause, locus in [
            ("unsteady_shared", "shared-gpu", "kernel"),
            ("unsteady_host_work", "gpu-idle", "around"),
        ]:
            report = as_json("report", example(name))
            fast, slow = report["repeats"][0]["subjects"][0]["modes"]
            self.assertEqual((slow["cause"]["id"], slow["cause"]["locus"]), (cause, locus))
            for stopwatch in report["stopwatches"]:
                findings = [finding["id"] for finding in stopwatch["findings"]]
                self.assertIn("multimodal", findings)
                self.assertEqual(cause in findings, stopwatch["run"] not in fast["runs"])

    def test_only_the_per_iteration_figure_is_flat(self):
        series = as_json("report", example("per_iteration_sweep"))["sweep"]["series"]
        self.assertEqual([s["id"] for s in series if s["trend"] != "linear"], ["Time by events: # msec"])

    def test_counters_tell_the_launches_apart(self):
        kernels = as_json("cycles", example("cycles_counters"))["kernels"]
        self.assertEqual([k["balance"] for k in kernels], ["idle-sms", "idle-sms", "balanced", "imbalanced"])
        for kernel in kernels:
            self.assertAlmostEqual(kernel["busiest_sm_ns"] / kernel["traced_ns"], 1, delta=0.03)
        self.assertEqual(as_json("report", example("cycles_counters"))["summary"]["kernels"], 4)

    def test_every_command_takes_pairs_and_says_why_one_gives_nothing(self):
        capture = example("missing_sync")
        self.assertEqual(truelap("check", capture).returncode, 1)
        unpaired = truelap(
            "check", capture, "--unpair", "/opt/examples/missing_sync.cu:36,missing_sync.cu:38"
        )
        self.assertEqual(unpaired.returncode, 0, unpaired.stdout)
        with tempfile.TemporaryDirectory() as folder:
            for command in [
                ["report", capture],
                ["check", capture],
                ["compare", capture, capture],
                ["export", capture, "--format", "sqlite", "-o", Path(folder) / "out.sqlite"],
            ]:
                said = truelap(*command, "--pair", "missing_sync.cu:35,missing_sync.cu:38")
                self.assertIn("missing_sync.cu:35", said.stdout + said.stderr, command)
                self.assertIn("nearest", said.stdout + said.stderr, command)

    def test_profile_in_every_format_and_for_a_stretch(self):
        capture = SOURCE / "tests" / "cases" / "captures" / "cpp_gap.truelap"
        first = as_json("profile", capture)["charges"][0]
        self.assertEqual(
            (Path(first["file"]).name, first["line"], first["cause"]), ("cpp_gap.cu", 31, "host")
        )
        for command in [
            ["report"],
            ["profile"],
            ["profile", "--format", "md"],
            ["profile", "--format", "csv"],
        ]:
            self.assertIn("cpp_gap.cu:31", truelap(*command, capture).stdout.replace("\\", ""), command)
        stretch = as_json("profile", capture, "--from", "1", "--to", "1200ms")["steps"]
        self.assertEqual((stretch["count"], stretch["typical_ns"]), (0, 200_000_000))
        for options in [["--from", "1h"], ["--from", "2", "--to", "1"], ["--run", "2"]]:
            self.assertEqual(truelap("profile", capture, *options).returncode, 2, options)

    def test_compare_accounts_for_the_change_in_a_step(self):
        captures = SOURCE / "tests" / "cases" / "captures"
        step = as_json("compare", captures / "short_host_work.truelap", captures / "cpp_gap.truelap")["step"]
        self.assertEqual(step["parts"][0]["line"], 31)
        change = sum(part["b_ns"] - part["a_ns"] for part in step["parts"])
        self.assertAlmostEqual(change / (step["b_ns"] - step["a_ns"]), 1, delta=0.01)

    def test_a_file_of_totals_shows_its_copies(self):
        text = " ".join(
            truelap("report", SOURCE / "tests/unit/import/data/nvprof-summary.log").stdout.split()
        )
        self.assertRegex(text, r"Besides kernels: .*HtoD\]? [\d.]+ [mµ]?s")

    def test_typed_cycles(self):
        typed = "cycles --cycles 15530199 --sms 13 --clock 820MHz --duration 2.1803ms".split()
        (kernel,) = as_json(*typed)["kernels"]
        self.assertEqual((kernel["naive_ns"], kernel["per_sm_ns"]), (18939267, 1456867))
        self.assertEqual(round(kernel["implied_clock_hz"] / 1e6), 548)
        self.assertEqual(truelap("cycles").returncode, 2)
        self.assertEqual(truelap("cycles", example("missing_sync")).returncode, 2)

    def test_comparison_as_csv(self):
        sweep = example("per_iteration_sweep")
        rows = list(csv.DictReader(truelap("compare", sweep, sweep, "--format", "csv").stdout.splitlines()))
        self.assertEqual({row["at"] for row in rows}, {"N=10", "N=100", "N=200"})
        self.assertEqual({float(row["relative"]) for row in rows}, {0})


class Check(unittest.TestCase):
    def status(self, *arguments):
        return truelap("check", *arguments).returncode

    def test_exit_codes(self):
        self.assertEqual(self.status(example("cycles_counters")), 0)
        self.assertEqual(self.status(example("missing_sync")), 1)
        self.assertEqual(self.status(example("unsteady_host_work")), 0)
        self.assertEqual(self.status(example("unsteady_host_work"), "--fail-on", "mixed"), 1)
        self.assertEqual(self.status(example("cycles"), "--baseline", example("cycles_counters")), 0)
        self.assertEqual(self.status(example("cycles"), "--baseline", example("per_iteration")), 3)
        self.assertEqual(self.status(example("cycles"), "--baseline", ""), 2)
        self.assertEqual(self.status(example("cycles"), "--threshold", "5"), 2)

    def test_the_line_it_offers_suppresses_the_failure(self):
        offered = re.findall(r"To suppress: (.*)", truelap("check", example("missing_sync")).stdout)
        with tempfile.NamedTemporaryFile("w") as rules:
            print("\n".join(offered), file=rules, flush=True)
            self.assertEqual(self.status(example("missing_sync"), "--suppressions", rules.name), 0)

    def test_a_cut_capture_never_passes(self):
        whole = example("cycles").read_bytes()
        for size in (0, 100, len(whole) // 2):
            with tempfile.NamedTemporaryFile() as cut:
                Path(cut.name).write_bytes(whole[:size])
                self.assertIn(self.status(cut.name), (2, 3))


class Help(unittest.TestCase):
    def test_doctor_gives_a_remedy_for_each_failure(self):
        text = truelap("doctor").stdout
        states = dict(re.findall(r"^  (\w+) +(ok|NO) ", text, re.M))
        self.assertEqual(list(states), ["driver", "recorder", "cupti", "nvml", "tracing", "counters"])
        for part, state in states.items():
            self.assertEqual(f"- {part}: " in text, state == "NO")

    def test_the_manual_has_every_command_and_option(self):
        manual = (SOURCE / "docs" / "commands.md").read_text()
        commands = re.findall(r"^  ([a-z]+) ", truelap("--help").stdout, re.M)
        self.assertIn("record", commands)
        for command in commands:
            self.assertTrue(f"## {command}\n" in manual, command)
            for option in set(re.findall(r"--[a-z-]+", truelap(command, "--help").stdout)):
                self.assertTrue(option in manual, f"docs/commands.md lacks {command} {option}")


if __name__ == "__main__":
    unittest.main()
