"""Subtracts clock values in the ways that programs do. A comment gives each pair that must be seen."""

import asyncio
import ctypes
import datetime
import time

cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)


def chained():
    end = time.time()  # first
    for _ in range(50):
        assert time.time() - end < 60  # A deadline is no pair.
        cuda.cuCtxSynchronize()
        took = time.time() - end  # stop of first x1, again x49
        end = time.time()  # again
    assert type(took) is float


async def request(delay):
    began = time.perf_counter()  # began
    await asyncio.sleep(delay)
    cuda.cuCtxSynchronize()
    return time.perf_counter() - began  # stop of began x20


async def serve():
    return await asyncio.gather(*(request(0.001 * (20 - n)) for n in range(20)))


def in_warm_code():
    for _ in range(5000):
        pass
    total = 0
    for _ in range(7):
        start = time.perf_counter_ns()  # whole
        cuda.cuCtxSynchronize()
        stop = time.perf_counter_ns()  # stop of whole x7
        total += stop - start
    assert type(total) is int


def marks():
    taken = [cuda.cuCtxSynchronize() or time.monotonic() for _ in range(5)]  # mark; stop of mark x4
    time.time()  # A log's stamp.
    return [taken[n + 1] - taken[n] for n in range(4)]


def dates():
    before = datetime.datetime.now()  # date
    cuda.cuCtxSynchronize()
    took = datetime.datetime.now() - before  # stop of date x1
    assert type(took) is datetime.timedelta
    assert datetime.datetime(2020, 1, 2) - datetime.datetime(2020, 1, 1) == datetime.timedelta(days=1)


def paced():
    for _ in range(3):
        frame = time.monotonic()
        cuda.cuCtxSynchronize()
        time.sleep(max(0, 1 / 300 - (time.monotonic() - frame)))  # What is left of a period is no pair.


paced()
chained()
asyncio.run(serve())
in_warm_code()
marks()
dates()
assert (7.5 - 2.0, 2**70 - 2**69, 5 - 7, True - 1, 2.5 - 1) == (5.5, 2**69, -2, 0, 1.5)
