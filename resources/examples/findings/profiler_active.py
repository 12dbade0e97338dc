"""The steps are timed while torch.profiler slows them. With --fixed they are timed before it starts."""

import sys
import time

import torch

matrix = torch.randn(4096, 4096, device="cuda")


def step() -> None:
    torch.mm(matrix, matrix)
    torch.cuda.synchronize()


def time_steps() -> None:
    for _ in range(10):
        begin = time.perf_counter()
        step()
        print(f"{(time.perf_counter() - begin) * 1e3:.4f} ms")


fixed = sys.argv[1:] == ["--fixed"]
step()
if fixed:
    time_steps()
with torch.profiler.profile(with_stack=True):
    if fixed:
        step()
    else:
        time_steps()
