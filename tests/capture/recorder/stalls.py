"""A loop that leaves the GPU idle in the way that its argument names. A comment marks each line to blame."""

import ctypes
import gc
import sys
import time

cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)


def launch(nanoseconds):
    length = ctypes.c_int64(nanoseconds)
    cuda.cuLaunchKernel(
        None, 1, 1, 1, 1, 1, 1, 0, None, (ctypes.c_void_p * 1)(ctypes.addressof(length)), None
    )


def prepare():
    total = [
        0,
    ]
    return sum(range(400_000), total[0])  # inner


cause = sys.argv[1]
gc.disable()
garbage = [[n] for n in range(300_000 if cause == "gc" else 0)]
for step in range(40):
    launch(2_000_000)
    cuda.cuCtxSynchronize()
    if cause == "host":
        prepare()  # host
    if cause == "blocked":
        time.sleep(0.01)  # blocked
    if cause == "gc":
        gc.collect()  # gc
    if cause == "slow" and step % 10 == 5:
        time.sleep(0.1)  # slow
