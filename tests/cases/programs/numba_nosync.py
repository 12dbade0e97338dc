"""Times the logistic map as a just-in-time kernel."""

from timeit import default_timer

import numpy as np
from numba import cuda

np.row_stack = np.vstack  # numba-cuda still uses this name, which NumPy 2.5 removed.


@cuda.jit
def iterate(x, rounds):
    i = cuda.grid(1)
    v = x[i]
    for _ in range(rounds):
        v = 3.7 * v * (1 - v)
    x[i] = v


x = cuda.to_device(np.linspace(0.1, 0.9, 1 << 22))
iterate[x.size // 256, 256](x, 1)
x.copy_to_host()
total = 0.0
for _ in range(10):
    start = default_timer()
    iterate[x.size // 256, 256](x, 5000)
    total += default_timer() - start
    result = x.copy_to_host()
print(f"kernel time {1e3 * total / 10:.4f} ms, mean {result.mean():.4f}")
