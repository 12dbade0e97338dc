"""What standing in front of Python's subtraction costs: arithmetic.py TRUELAP [PYTHON...]. It needs no GPU.

Recordings with and without --no-python-patch take turns. Each gives the best of several timings of each loop.
"""

import json
import math
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 7


def orbits():
    bodies = [[n * 1.1, n * 0.7, n * 0.3, 0.0, 0.0, 0.0] for n in range(12)]
    for _ in range(150):
        for at, one in enumerate(bodies):
            for other in bodies[:at]:
                dx, dy, dz = one[0] - other[0], one[1] - other[1], one[2] - other[2]
                pull = 0.01 / math.sqrt(dx * dx + dy * dy + dz * dz) ** 3
                one[3] -= dx * pull
                one[4] -= dy * pull
                one[5] -= dz * pull


def primes():
    return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(2, 12_000))


def subtractions():
    left = 1e9
    for _ in range(200_000):
        left = left - 1.5


def best(loop):
    times = []
    for _ in range(15):
        start = time.perf_counter()
        loop()
        times.append(time.perf_counter() - start)
    return min(times)


if len(sys.argv) == 1:
    print(json.dumps({loop.__name__: best(loop) for loop in [orbits, primes, subtractions]}))
    sys.exit()
with tempfile.TemporaryDirectory() as folder:
    for python in sys.argv[2:] or [sys.executable]:

        def run(*options, python=python):
            record = [sys.argv[1], "record", "-f", "-o", f"{folder}/out.truelap", *options]
            return json.loads(
                subprocess.check_output([*record, "--", python, __file__], stderr=subprocess.DEVNULL)
            )

        rounds = [(run(), run("--no-python-patch")) for _ in range(ROUNDS)]
        ratios = {name: statistics.median(a[name] / b[name] for a, b in rounds) for name in rounds[0][0]}
        print(python, *(f"{name} {ratio:.3f}" for name, ratio in ratios.items()), flush=True)
