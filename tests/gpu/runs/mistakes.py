"""mistakes.py NAME [--fixed]: the timing mistakes of resources/examples/findings, in PyTorch."""

import sys
import time

import torch

fixed = "--fixed" in sys.argv
large, small = (torch.randn(size, size, device="cuda") for size in (4096, 1536))
side = torch.cuda.Stream()


def stopped_early():
    for _ in range(10):
        begin = time.perf_counter()
        torch.mm(large, large)
        if fixed:
            torch.cuda.synchronize()
        print(f"{(time.perf_counter() - begin) * 1e3:.4f} ms")
        torch.cuda.synchronize()


def absorbed_backlog():
    on_host = torch.empty_like(large, device="cpu", pin_memory=True)
    for _ in range(10):
        product = torch.mm(large, large)
        if fixed:
            torch.cuda.synchronize()
        begin = time.perf_counter()
        on_host.copy_(product)
        print(f"copy {(time.perf_counter() - begin) * 1e3:.4f} ms")


def wrong_stream():
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    timed = side if fixed else torch.cuda.current_stream()
    for _ in range(10):
        start.record(timed)
        with torch.cuda.stream(side):
            torch.mm(large, large)
        stop.record(timed)
        torch.cuda.synchronize()
        print(f"{start.elapsed_time(stop):.4f} ms")


def queue_full():
    begin = time.perf_counter()
    for _ in range(3000):
        torch.mm(small, small)
    if fixed:
        torch.cuda.synchronize()
    print(f"{(time.perf_counter() - begin) * 1e3:.4f} ms")
    torch.cuda.synchronize()


for stream in (torch.cuda.current_stream(), side):
    with torch.cuda.stream(stream):
        for matrix in (large, small):
            torch.mm(matrix, matrix)
    torch.cuda.synchronize()
globals()[sys.argv[1]]()
