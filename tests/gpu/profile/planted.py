"""planted.py FRAMEWORK CAUSE SEED: a loop with one cause of idle time, on the line that a comment names.

It runs with the cause inside cudaProfilerStart and Stop, then without it, and prints both times for a step.
"""

import ctypes
import fcntl
import gc
import json
import os
import pickle
import random
import sys
import tempfile
import time

import numpy

framework, cause, seed = sys.argv[1], sys.argv[2], int(sys.argv[3])
choose = random.Random(f"{framework} {cause} {seed}")
layers = choose.randint(12, 30)
size = choose.choice([1536, 1792]) if cause == "wait" else choose.choice([1536, 2048])
amount = choose.uniform(0.5, 1.5)
period = choose.randint(4, 6)
driver = ctypes.CDLL("libcuda.so.1")

if framework == "torch":
    import torch
elif framework == "cupy":
    import cupy
else:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

# Imports may overlap, but only one program at a time has the GPU.
turn = open(os.path.join(tempfile.gettempdir(), "planted.lock"), "w")
fcntl.flock(turn, fcntl.LOCK_EX)


class Slow:
    def __len__(self):
        return 1000

    def __getitem__(self, index):
        time.sleep(0.02 * amount)
        return index


if cause == "loader":
    batches = iter(torch.utils.data.DataLoader(Slow(), num_workers=seed % 2))
if cause == "rank":
    store = tempfile.mktemp()
    rank = int(os.fork() == 0)
    os.environ["RANK"] = str(rank)
    torch.distributed.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=2)
    layers = 1

if framework == "torch":
    weights = torch.eye(size, device="cuda")
    upload, release = torch.Tensor.cuda, torch.cuda.empty_cache
    table = torch.ones(int(8e6 * amount))
    allocate = lambda: torch.empty(int(2e9 * amount), dtype=torch.uint8, device="cuda")  # noqa: E731
    wait = lambda result: torch.cuda.synchronize()  # noqa: E731
elif framework == "cupy":
    weights = cupy.eye(size, dtype=cupy.float32)
    table = numpy.ones(int(8e6 * amount), dtype=numpy.float32)
    target = cupy.empty(table.shape, table.dtype)
    upload, release = target.set, cupy.get_default_memory_pool().free_all_blocks
    allocate = lambda: cupy.empty(int(2e9 * amount), dtype=cupy.uint8)  # noqa: E731
    wait = lambda result: cupy.cuda.Device().synchronize()  # noqa: E731
else:
    jax.config.update("jax_default_matmul_precision", "highest")
    weights = jax.numpy.eye(size)
    wait = jax.block_until_ready

gc.collect()
gc.freeze()
gc.disable()
objects = [[number] for number in range(int(200_000 * amount))]


def prepare():
    return sorted(random.random() for _ in range(int(30_000 * amount)))


def step(index, planted):
    if planted == "loader":
        next(batches)  # loader
    if planted == "host" or (planted == "rank" and rank == 1):
        prepare()  # host, rank
    if planted == "gc":
        gc.collect()  # gc
    if planted == "checkpoint" and index % period == 1:
        pickle.dumps(objects)  # checkpoint
    if planted == "pageable":
        upload(table)  # pageable
    if planted == "allocation":
        len(allocate()), release()  # allocation
    result = weights + 0
    for _ in range(layers):
        result = result @ weights
        if planted == "wait":
            float(result[0, 0])  # wait
    result = abs(result * 0.5)
    if cause == "rank":
        torch.distributed.all_reduce(result[0])
    if cause not in ("wait", "none"):
        wait(result)
    return result


def mean_step(steps, planted):
    start = time.perf_counter()
    for index in range(steps):
        result = step(index, planted)
    wait(result)
    return 1e9 * (time.perf_counter() - start) / steps


mean_step(4, cause)
driver.cuProfilerStart()
with_cause = mean_step(5 * period, cause)
driver.cuProfilerStop()
without = mean_step(12, None)
if cause != "rank" or rank == 0:
    print(json.dumps({"with_ns": with_cause, "without_ns": without, "period": period}))
if cause == "rank":
    torch.distributed.destroy_process_group()
