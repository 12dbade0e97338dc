"""in_others.py NAME: a seeded JAX or CuPy program that prints a digest of its result."""

import hashlib
import sys
import time


def jax_training():
    import jax
    import jax.numpy as jnp

    inputs, weights = jax.random.normal(jax.random.key(0), (2, 128, 128))
    step = jax.jit(lambda old: old - 0.1 * jax.grad(lambda one: jnp.tanh(inputs @ one).var())(old))
    for _ in range(50):
        begin = time.perf_counter()
        weights = step(weights).block_until_ready()
        print(f"{(time.perf_counter() - begin) * 1e3:.3f} ms")
    return jax.device_get(weights)


def cupy_kernels():
    import cupy

    mix = cupy.ElementwiseKernel("float32 x", "float32 y", "y = sinf(3 * x)", "mix")
    values = cupy.arange(1 << 16, dtype=cupy.float32)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        cupy.cuda.Device().synchronize()
        for _ in range(50):
            values = cupy.sort(mix(values))
        return values.get(stream)


print("result", hashlib.sha256(globals()[sys.argv[1]]().tobytes()).hexdigest())
