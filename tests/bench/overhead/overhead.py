"""Measures what recording costs, against no tool and Nsight Systems. Needs a GPU and nvcc.

Every round starts one process for each contender. They then take short turns on the same cores, in shuffled
order, so that the machine's slow spells hit all alike. Costs are differences within a round, given as their
mean over the rounds with its 95% confidence interval.
"""

import argparse
import contextlib
import csv
import json
import math
import os
import random
import select
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
Figures = dict[str, float]
Rounds = dict[str, list[Figures]]
STEPS = "small_training", "resnet_training", "decoding"


def figures_in(text: str) -> Figures:
    words = text.split()
    return dict(zip(words[::2], map(float, words[1::2])))


class Contender:
    def __init__(self, tool: list[str], workload: list[str]) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.turns, self.figures = self.pipe("turns"), self.pipe("figures")
        with (self.folder / "log").open("w") as log:
            environment = os.environ | {"TURNS": str(self.folder)}
            self.process = subprocess.Popen(
                tool + workload,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        # Truelap samples the GPU from its own process, which must not disturb the others' turns.
        self.rests = "record" in tool

    def pipe(self, name: str) -> int:
        os.mkfifo(self.folder / name)
        return os.open(self.folder / name, os.O_RDWR)

    def answer(self) -> Figures:
        while not select.select([self.figures], [], [], 1)[0]:
            if self.process.poll() is not None:
                sys.exit(f"{self.process.args!r} failed:\n{(self.folder / 'log').read_text()}")
        if self.rests:
            self.process.send_signal(signal.SIGSTOP)
        return figures_in(os.read(self.figures, 4096).decode())

    def pin_when_ready(self, cores: list[int]) -> None:
        """The threads that make a step share one core: across cores, like processes differ by a third."""
        pid = int(self.answer()["pid"])
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                works = int(thread.name) == pid or (thread / "comm").read_text().startswith("pt_autograd")
                os.sched_setaffinity(int(thread.name), cores[:1] if works else cores[1:])

    def take_turn(self) -> Figures:
        self.process.send_signal(signal.SIGCONT)
        os.write(self.turns, b"!")
        return self.answer()

    def dismiss(self) -> None:
        self.process.send_signal(signal.SIGCONT)
        os.close(self.turns)
        os.close(self.figures)


def interleave(
    tools: dict[str, list[str]], workload: list[str], rounds: int, cores: list[int], turns_each: int = 6
) -> Rounds:
    """Leaves the folder of each round's contender called truelap as truelap-0, truelap-1 and so on."""
    results: Rounds = {name: [] for name in tools}
    order = random.Random(0)
    leaving: list[Contender] = []
    for number in range(rounds):
        contenders = {name: Contender(tool, workload) for name, tool in tools.items()}
        Path(f"truelap-{number}").unlink(missing_ok=True)
        Path(f"truelap-{number}").symlink_to(contenders["truelap"].folder)
        turns: Rounds = {name: [] for name in tools}
        try:
            for contender in leaving:
                contender.process.wait()
            for contender in contenders.values():
                contender.pin_when_ready(cores)
            for _ in range(turns_each):
                for name in order.sample(list(tools), len(tools)):
                    turns[name].append(contenders[name].take_turn())
        finally:
            leaving = list(contenders.values())
            for contender in leaving:
                contender.dismiss()
        for name, taken in turns.items():
            results[name].append({key: statistics.mean(turn[key] for turn in taken) for key in taken[0]})
        print("round:", json.dumps({name: results[name][-1] for name in tools}), file=sys.stderr, flush=True)
    for contender in leaving:
        contender.process.wait()
    return results


def interval(values: list[float]) -> str:
    """Student's t from its expansion round the normal: within 1% from 6 rounds on."""
    z, freedom = 1.96, max(len(values) - 1, 1)
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    spread = statistics.stdev(values) if len(values) > 1 else math.nan
    return f"{statistics.mean(values):+9.1f} ± {t * spread / math.sqrt(len(values)):.1f}"


def report(title: str, results: Rounds, figure: str) -> None:
    values = {name: [figures[figure] for figures in rounds] for name, rounds in results.items()}
    print(f"{title}: {statistics.mean(values['none']):.1f} ns with no tool")
    pairs = [(name, "none") for name in values if name != "none"]
    pairs += [("truelap", name) for name in values if name.startswith("nsys") or name == "bare"]
    pairs += [(name, f"bare-{name}") for name in values if f"bare-{name}" in values]
    for name, base in pairs:
        differences = [a - b for a, b in zip(values[name], values[base])]
        median = statistics.median(differences)
        print(f"  {name + ' - ' + base:26} {interval(differences)} ns (median {median:+.1f})")
    sys.stdout.flush()


def estimates(truelap: str, capture: str) -> Figures:
    """What Truelap says that each of step.py's steps would take untraced."""
    table = subprocess.check_output([truelap, "report", "--format", "csv", "--readings", capture], text=True)
    rows = [row for row in csv.DictReader(table.splitlines()) if row["record"] == "reading"]
    return {
        step: statistics.median(
            float(row["reading_ns"]) - float(row["tracer_ns"]) for row in rows if step in row["name"]
        )
        for step in STEPS
    }


def compile_bare_client() -> list[str]:
    toolkit = Path(shutil.which("nvcc") or "nvcc").resolve().parents[1]
    places = [f"-I{toolkit}/include", f"-L{toolkit}/lib64", f"-Wl,-rpath,{toolkit}/lib64"]
    source = str(HERE / "bare_cupti.c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", "bare.so", *places, "-lcupti"], check=True)
    return ["env", f"CUDA_INJECTION64_PATH={os.getcwd()}/bare.so"]


def flood(truelap: list[str], launches: int) -> None:
    plain = figures_in(subprocess.check_output(["./workload", "100000"], text=True))
    done = subprocess.run([*truelap, "./workload", str(launches)], capture_output=True, text=True, check=True)
    traced = figures_in(done.stdout)
    seconds = time.monotonic() - traced["ended"]
    added = [round(traced[f"megabytes_{tenth}"] - plain["megabytes_10"]) for tenth in range(1, 11)]
    print(
        f"{launches} launches: {seconds:.2f} s from the end of main to the report; MB added by tenth: {added}"
    )
    print(done.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--truelap", default="truelap")
    parser.add_argument("--nsys", default="nsys")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cores", default="2,3,4,5")
    parser.add_argument("--torch-profiler", action="store_true", help="as a further contender in the steps")
    parser.add_argument("--keep", type=Path, help="a folder for the captures of the steps")
    parser.add_argument("parts", nargs="+", choices=["cpp", "torch", "step", "driver", "million", "flood"])
    arguments = parser.parse_args()
    cores = [int(core) for core in arguments.cores.split(",")]

    program = os.path.abspath(arguments.truelap) if "/" in arguments.truelap else arguments.truelap
    record = [program, "record", "--force", "-o", "capture.truelap"]
    nsys = [arguments.nsys, *"profile -t cuda -s none --cpuctxsw=none -f true -o nsys".split()]
    tools = {"none": [], "truelap": [*record, "--"], "nsys": nsys}
    more = {
        "readings-only": [*record, "--readings-only", "--"],
        "nsys-events": [*nsys, "--cuda-event-trace=true"],
    }

    keep = arguments.keep and arguments.keep.resolve()

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        bare = compile_bare_client()
        floors = {
            "resting": [*record, "--capture-range", "nvtx:never", "--"],
            "rested": [*record, "--capture-range", "cudaProfilerApi", "--"],
            "bare": bare,
            "bare-resting": [*bare, "BARE_RANGE=0"],
            "bare-rested": [*bare, "BARE_RANGE=1"],
        }
        if {"cpp", "million", "flood"} & set(arguments.parts):
            subprocess.run(
                ["nvcc", "-O2", "-g", "-arch=native", HERE / "workload.cu", "-o", "workload"], check=True
            )
        if "cpp" in arguments.parts:
            results = interleave(tools | more | floors, [f"{folder}/workload"], arguments.rounds, cores)
            report("Empty launch, C++", results, "launch")
            report("The same, fastest tenth", results, "quiet_launch")
            report("Event reading of a queued 10 µs kernel", results, "reading")
            report("Clock read, C++", results, "clock")
        if "torch" in arguments.parts:
            results = interleave(
                tools | floors, [sys.executable, str(HERE / "workload.py")], arguments.rounds, cores
            )
            report("Empty launch, PyTorch", results, "launch")
            report("The same, fastest tenth", results, "quiet_launch")
            report("Clock read, Python", results, "clock")
        if "step" in arguments.parts:
            peers = tools | floors
            if arguments.torch_profiler:
                peers["torch.profiler"] = ["env", "PROFILE=1"]
            results = interleave(
                peers, [sys.executable, str(HERE / "step.py")], arguments.rounds, cores, turns_each=16
            )
            captures = [f"truelap-{number}/capture.truelap" for number in range(arguments.rounds)]
            for number, capture in enumerate(captures if keep else []):
                shutil.copy(capture, keep / f"steps-{number}.truelap")
            results["estimate"] = [estimates(program, capture) for capture in captures]
            for step in STEPS:
                report(step, results, step)
        if "driver" in arguments.parts:
            build = ["cc", "-O2", str(HERE / "driver_read.c"), "-o"]
            subprocess.run([*build, "libnvidia-reads.so", "-DLIBRARY", "-shared", "-fPIC"], check=True)
            subprocess.run([*build, "driver_read", f"{folder}/libnvidia-reads.so"], check=True)
            results = interleave(
                {"none": [], "truelap": tools["truelap"]}, [f"{folder}/driver_read"], arguments.rounds, cores
            )
            report("Clock read inside the driver", results, "clock")
        if "million" in arguments.parts:
            flood(tools["truelap"], 1_000_000)
        if "flood" in arguments.parts:
            flood(tools["truelap"], 10_000_000)


if __name__ == "__main__":
    main()
