"""Records twenty programs again and again, and checks that each gives the bits that it gives alone.

soak.py TRUELAP [--runs N] [--at-once N] [--seconds N] [PROGRAM...]

The runs go round sets of optional features, and `truelap snapshot` follows those that keep the recent past.
It exits with 1 if any run hung, failed, changed its result or left a capture that is incomplete or without
kernels. A capture that `truelap report` fails on is kept in the current folder.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
IN_TORCH = (
    "convolutions loader_fork loader_spawn compiled compiled_graphs graph streams threads mixed_precision "
    "triton_kernel timm_training generate"
)
# The runs take turns with these. The last two switch tracing on, and off, in the middle of the program.
FEATURES = (
    ["--graph-nodes", "--sample-native", "--keep-last", "1h"],
    [],
    ["--event-timestamps", "--sample-native", "--keep-last", "1h"],
    ["--delay", "{late}"],
    ["--duration", "{late}"],
)
ENVIRONMENT = {
    **os.environ,
    "CUBLAS_WORKSPACE_CONFIG": ":4096:8",
    "GLOO_SOCKET_IFNAME": "lo",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "XLA_FLAGS": "--xla_gpu_deterministic_ops=true",
}


def commands(folder):
    in_torch, in_others = ([sys.executable, str(HERE / name)] for name in ("in_torch.py", "in_others.py"))
    native = str(folder / "native")
    return {
        **{name: [*in_torch, name] for name in IN_TORCH.split()},
        "ddp": [*in_torch, "ddp"],
        **{name: [*in_others, name] for name in ("jax_training", "cupy_kernels")},
        **{name: [native, name] for name in ("graphs", "managed", "host_threads", "children")},
        "mpi": [*"mpirun --allow-run-as-root --oversubscribe -n 2".split(), native, "graphs"],
    }


def result_of(command, seconds, while_running=lambda process: None):
    """Its lines that begin with "result", sorted. Raises RuntimeError with the kind of failure."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
        with subprocess.Popen(command, env=ENVIRONMENT, start_new_session=True, **streams) as process:
            while_running(process)
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise RuntimeError("hung") from None
        out.seek(0), err.seek(0)
        lines = sorted(line for line in out if line.startswith("result"))
        if process.returncode != 0 or not lines:
            print(*command, err.read()[-2000:], file=sys.stderr)
            raise RuntimeError("failed")
        return lines


def record(command, expected, features, options):
    with tempfile.TemporaryDirectory() as folder:
        capture = f"{folder}/run.truelap"
        followers = []

        def follow(process):
            while "--keep-last" in features and process.poll() is None and not followers:
                if any(Path(folder).glob("*/1/start.truelap")):
                    arguments = [folder, "--follow", "--last", "2", "-o", f"{folder}/live.truelap"]
                    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                    followers.append(subprocess.Popen([options.truelap, "snapshot", *arguments], **quiet))
                time.sleep(0.05)

        recorder = [options.truelap, "record", "--progress", "--spool", folder, "-o", capture]
        try:
            result = result_of([*recorder, *features, "--", *command], options.seconds, follow)
        except RuntimeError as failure:
            return str(failure)
        finally:
            for follower in followers:
                follower.kill()
                follower.wait()
        if expected is not None and result != expected:
            return "changed"
        report = subprocess.run(
            [options.truelap, "report", "--format", "json", capture], stdout=subprocess.PIPE
        )
        if report.returncode != 0:
            print("kept", shutil.copy(capture, f"{Path(folder).name}.truelap"), file=sys.stderr)
            return "unreadable"
        run = json.loads(report.stdout)["runs"][0]
        if not run["complete"]:
            print(*features, *command, run["notices"], file=sys.stderr)
            return "incomplete"
        return "fine" if run["kernels"] or {"--delay", "--duration"} & set(features) else "no kernels"


def soak(command, options):
    """Whether the program is deterministic, and how its recorded runs ended."""
    try:
        first = result_of(command, options.seconds)
        began = time.monotonic()
        second = result_of(command, options.seconds)
        length = time.monotonic() - began
    except RuntimeError as failure:
        return False, Counter([f"{failure} alone"])
    expected = first if first == second else None
    endings = Counter()
    for run in range(options.runs):
        # Python spends the first half of a short run on its imports.
        late = f"{length * (0.7 + 0.15 * (run // len(FEATURES) % 2)):.2f}"
        features = [word.format(late=late) for word in FEATURES[run % len(FEATURES)]]
        ending = record(command, expected, features, options)
        how = f"{ending}:" if expected else f"{ending}, not compared:"
        print(how, Path(command[-2]).name, command[-1], *features, file=sys.stderr, flush=True)
        endings[ending] += 1
    return first == second, endings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("truelap")
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--at-once", type=int, default=10)
    parser.add_argument("--seconds", type=int, default=180, help="after which a run counts as hung")
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.at_once) as pool:
        folder = Path(name)
        known = commands(folder)
        if unknown := set(options.programs) - set(known):
            parser.error(f"no program is called {', '.join(sorted(unknown))}")
        subprocess.run(
            ["nvcc", "-O2", "-g", "-arch=native", "-o", folder / "native", HERE / "native.cu"], check=True
        )
        chosen = options.programs or list(known)
        all_fine = True
        for program, (is_deterministic, endings) in zip(
            chosen, pool.map(lambda one: soak(known[one], options), chosen)
        ):
            print(
                f"{program:16} {'deterministic' if is_deterministic else 'not compared':14} {dict(endings)}",
                flush=True,
            )
            all_fine &= set(endings) == {"fine"}
    return 0 if all_fine else 1


if __name__ == "__main__":
    sys.exit(main())
