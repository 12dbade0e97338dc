"""A kernel that Triton tunes, by timing it, on its first call."""

import torch
import triton
import triton.language as tl


@triton.autotune([triton.Config({"block": size}) for size in (256, 1024)], key=["count"])
@triton.jit
def scale(source, target, count, block: tl.constexpr):
    places = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(target + places, tl.load(source + places, places < count) * 3, places < count)


def scaled(values):
    result = torch.empty_like(values)
    scale[lambda chosen: (triton.cdiv(values.numel(), chosen["block"]),)](values, result, values.numel())
    return result
