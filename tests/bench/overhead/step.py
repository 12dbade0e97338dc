"""A launch-bound training step for overhead.py, in nanoseconds. With PROFILE set, under torch.profiler."""

import os
import statistics
from time import perf_counter_ns

import torch

layer = torch.nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 6).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
batch = torch.randn(4, 16, 64, device="cuda")


def step() -> int:
    begin = perf_counter_ns()
    optimizer.zero_grad()
    model(batch).square().mean().backward()
    optimizer.step()
    torch.cuda.synchronize()
    return perf_counter_ns() - begin


step()
if "PROFILE" in os.environ:
    profiler = torch.profiler.profile(with_stack=True)
    profiler.start()
step()
os.chdir(os.environ["TURNS"])
with open("turns", "rb", buffering=0) as turns, open("figures", "w", buffering=1) as figures:
    print("pid", os.getpid(), file=figures)
    while turns.read(1):
        print("step", statistics.median([step() for _ in range(12)]), file=figures)
if "PROFILE" in os.environ:
    os._exit(0)  # Writing its trace would take longer than the benchmark.
