"""What overhead.py times from PyTorch, in nanoseconds. turns.h describes how it takes turns."""

import os
import time
from time import perf_counter_ns

import torch

x = torch.zeros(1, device="cuda")


def launch() -> float:
    begin = perf_counter_ns()
    for _ in range(500):
        x.neg_()
    each = (perf_counter_ns() - begin) / 500
    torch.cuda.synchronize()
    return each


def clock_read() -> float:
    """With a launch after every few reads, so that none is taken for a polling loop's."""
    x.neg_()
    begin = perf_counter_ns()
    for _ in range(7):
        perf_counter_ns()
    return (perf_counter_ns() - begin) / 8


torch.cuda.profiler.start()
launch()
torch.cuda.profiler.stop()
time.sleep(1.3)
os.chdir(os.environ["TURNS"])
with open("turns", "rb", buffering=0) as turns, open("figures", "w", buffering=1) as figures:
    print("pid", os.getpid(), file=figures)
    while turns.read(1):
        batches = sorted([launch() for _ in range(34)][4:])
        clock = sum([clock_read() for _ in range(2000)][100:]) / 1900
        print("launch", sum(batches) / 30, "quiet_launch", batches[3], "clock", clock, file=figures)
