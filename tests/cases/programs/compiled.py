"""Times a compiled attention block after warming it up."""

import time

import torch
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.norm, self.project, self.out = (
            nn.LayerNorm(width),
            nn.Linear(width, 3 * width),
            nn.Linear(width, width),
        )

    def forward(self, x):
        q, k, v = self.project(self.norm(x)).chunk(3, dim=-1)
        return x + nn.functional.gelu(self.out(torch.softmax(q @ k.transpose(1, 2) / 32, dim=-1) @ v))


model = torch.compile(Block(1022).cuda().half())
x = torch.randn(32, 1023, 1022, device="cuda", dtype=torch.half)
with torch.no_grad():
    for _ in range(3):
        model(x)
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(50):
        model(x)
    torch.cuda.synchronize()
    elapsed = time.perf_counter() - start
print(f"block: {1e3 * elapsed / 50:.4f} ms a call")
