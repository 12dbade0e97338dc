"""Inference latency of a deep, narrow network."""

import os
import time

os.environ["CUDA_LAUNCH_BLOCKING"] = "1"

import torch
from torch import nn

blocks = [module for _ in range(30) for module in (nn.Linear(1024, 1024), nn.LayerNorm(1024), nn.GELU())]
model = nn.Sequential(*blocks).cuda().eval()
batch = torch.randn(1024, 1024, device="cuda")

with torch.no_grad():
    for _ in range(3):
        model(batch)
    latencies = []
    for _ in range(15):
        torch.cuda.synchronize()
        start = time.perf_counter()
        model(batch)
        torch.cuda.synchronize()
        latencies.append(time.perf_counter() - start)
print(f"latency {1e3 * sum(latencies) / len(latencies):.3f} ms")
