"""Prints the line and value of each of its clock reads, then the line of its event record."""

import ctypes
import sys
import threading
import time

cuda = ctypes.CDLL("libcuda.so.1")  # ctypes releases the GIL round each call.
event = ctypes.c_void_p()


def say(value):
    print(sys._getframe(1).f_lineno, value)


def zählen(_=None):
    return time.perf_counter_ns()


cuda.cuInit(0)
cuda.cuEventCreate(ctypes.byref(event), 0)
say(time.time_ns())
say(zählen())
time.sleep(0.001)
threading.Lock().acquire()
say(zählen())
say(next(map(zählen, [0])))
say(time.process_time_ns())
worker = threading.Thread(target=lambda: say(zählen()))  # Free-threaded, it has its own instructions.
worker.start()
worker.join()
say(cuda.cuEventRecord(event, None))
