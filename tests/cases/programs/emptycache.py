"""An evaluation loop that tidies GPU memory after every batch."""

import time

import torch
from torch import nn

model = nn.Sequential(nn.Linear(256, 8192), nn.GELU(), nn.LayerNorm(8192), nn.Linear(8192, 64)).cuda().eval()
batch = torch.randn(16384, 256, device="cuda")


def evaluate(x):
    with torch.no_grad():
        score = model(x).mean().item()
    torch.cuda.empty_cache()
    return score


evaluate(batch)
times = []
for _ in range(20):
    start = time.perf_counter()
    evaluate(batch)
    times.append(time.perf_counter() - start)
print(f"{1e3 * sum(times) / len(times):.3f} ms a batch")
