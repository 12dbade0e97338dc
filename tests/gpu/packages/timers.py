"""For `pytest --truelap`, which must fail the two that do not wait."""

import time

import torch

matrix = torch.randn(4096, 4096, device="cuda")


def multiply(waits):
    matrix @ matrix
    if waits:
        torch.cuda.synchronize()


def seconds(waits):
    multiply(waits=True)
    start = time.perf_counter()
    multiply(waits)
    return time.perf_counter() - start


def test_with_a_wait():
    assert seconds(waits=True) < 1


def test_without_a_wait():
    assert seconds(waits=False) < 1


def test_benchmark_with_a_wait(benchmark):
    benchmark.pedantic(multiply, (True,), rounds=10, warmup_rounds=1)


def test_benchmark_without_a_wait(benchmark):
    benchmark.pedantic(multiply, (False,), rounds=10, warmup_rounds=1)
