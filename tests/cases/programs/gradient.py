"""Gradient descent in JAX, with each step timed."""

import time

import jax
import jax.numpy as jnp


def loss(weights, target):
    return jnp.sum((jnp.tanh(weights) - target) ** 2)


def descend(weights, target, rate):
    update = jax.jit(lambda w, t: w - rate * jax.grad(loss)(w, t))
    return update(weights, target)


target = jnp.full(1 << 26, 0.5)
weights = jnp.zeros(1 << 26)
descend(weights, target, 0.1).block_until_ready()
for step in range(8):
    start = time.perf_counter()
    weights = descend(weights, target, 0.1).block_until_ready()
    print(f"step {step}: {1e3 * (time.perf_counter() - start):.2f} ms")
