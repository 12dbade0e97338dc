"""Records the planted programs on a GPU, and scores `truelap profile` on them.

score.py TRUELAP FOLDER [SEED...]    with no seed, scores the captures that FOLDER holds
"""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
CAUSES = {
    "cpp": "host wait checkpoint pageable allocation none",
    "torch": "loader host wait gc checkpoint pageable allocation rank none",
    "cupy": "host wait gc checkpoint pageable allocation",
    "jax": "host wait checkpoint",
}
truelap, folder, seeds = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:]


def record(framework, cause, seed):
    program = ["./planted"] if framework == "cpp" else ["python3", "planted.py", framework]
    name = folder / f"{framework}-{cause}-{seed}"
    options = ["--force", "--progress", "--capture-range", "cudaProfilerApi", "-o", f"{name}.truelap"]
    with open(f"{name}.json", "w") as out, open(f"{name}.log", "w") as log:
        command = [truelap, "record", *options, "--", *program, cause, seed]
        subprocess.run(
            command, cwd=folder, stdout=out, stderr=log, env={**os.environ, "GLOO_SOCKET_IFNAME": "lo"}
        )


def record_all():
    folder.mkdir(parents=True, exist_ok=True)
    for source in ["planted.py", "planted.cu"]:
        shutil.copy(HERE / source, folder)
    subprocess.run("nvcc -O2 -g -arch=native planted.cu -o planted".split(), cwd=folder, check=True)
    jobs = [(kind, cause, seed) for seed in seeds for kind in CAUSES for cause in CAUSES[kind].split()]
    for job in jobs:
        if job[0] == "cpp":
            record(*job)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda job: record(*job), [job for job in jobs if job[0] != "cpp"]))


def planted_line(framework, cause):
    lines = (folder / ("planted.cu" if framework == "cpp" else "planted.py")).read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if re.search(rf"\S  (#|//) (\w+, )?{cause}(,|$)", line))


def score(capture):
    """Whether the line comes first, and the size and the predicted step over those that were measured."""
    framework, cause, _ = capture.stem.split("-")
    measured = json.loads(capture.with_suffix(".json").read_text())
    profile = json.loads(subprocess.check_output([truelap, "profile", capture, "--format", "json"]))
    if cause == "none":
        return "does not hold it up" in profile["headline"] and not profile["slow"], 1, None
    size, line = measured["with_ns"] - measured["without_ns"], planted_line(framework, cause)
    if cause == "rank":
        first = profile["collectives"][0]
        return (first["late_from"] or {}).get("line") == line, first["waiting_ns"] / size, None
    if cause == "checkpoint":
        first = profile["slow"]["charges"][0]
        is_first = first["line"] == line and profile["slow"]["period"] == measured["period"]
        return is_first, first["ns_per_step"] / measured["period"] / size, None
    first = profile["charges"][0]
    # A loop within the program's step may be taken for the step.
    rounds = max(1, round(measured["with_ns"] / profile["steps"]["typical_ns"]))
    is_first = first["line"] == line and (cause != "gc" or first["cause"] == "gc")
    predicted = rounds * (first["predicted_step_ns"] or 0) / measured["without_ns"]
    return is_first, rounds * first["ns_per_step"] / size, predicted


if seeds:
    record_all()
scores = []
for capture in sorted(folder.glob("*.truelap")):
    try:
        scores.append(score(capture))
    except (ValueError, LookupError, TypeError, subprocess.CalledProcessError):
        scores.append((False, 0, None))
    print(capture.stem, *(f"{value:.3f}" if isinstance(value, float) else value for value in scores[-1]))
predictions = [ratio for _, _, ratio in scores if ratio is not None]
print(f"{len(scores)} programs; first: {sum(first for first, _, _ in scores)}")
print(f"first, with its size within 10%: {sum(first and abs(size - 1) <= 0.1 for first, size, _ in scores)}")
print(f"predicted within 10%: {sum(abs(ratio - 1) <= 0.1 for ratio in predictions)} of {len(predictions)}")
