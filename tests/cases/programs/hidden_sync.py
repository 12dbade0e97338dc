"""Runs a deep gated network over some batches. It has no timers."""

import torch
from torch import nn


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.gain = nn.Parameter(torch.zeros(width))
        self.shift = nn.Parameter(torch.zeros(width))
        self.mix = nn.Linear(width, width)

    def forward(self, x):
        if x[0].isnan().any():
            x = torch.nan_to_num(x)
        gain = 1 + 0.1 * torch.tanh(self.gain)
        shift = 0.1 * torch.sigmoid(self.shift) - 0.05
        return self.mix(torch.addcmul(shift, x, gain))


model = nn.Sequential(*[Block(1536) for _ in range(24)]).cuda().eval()
batches = torch.randn(40, 2048, 1536, device="cuda")
with torch.no_grad():
    means = [model(batch).mean() for batch in batches]
print(f"mean activation {torch.stack(means).mean().item():.5f}")
