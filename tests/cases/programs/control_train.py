"""A training loop that is warmed up, waits before each clock read, and logs as it goes."""

import logging
import time

import torch
from torch import nn

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
model = nn.Sequential(
    nn.Linear(2048, 4096), nn.ReLU(), nn.Linear(4096, 4096), nn.ReLU(), nn.Linear(4096, 10)
).cuda()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
inputs = torch.randn(8192, 2048, device="cuda")
labels = torch.randint(10, (8192,), device="cuda")


def step():
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(inputs), labels)
    loss.backward()
    optimizer.step()
    return loss


for _ in range(3):
    step()
for epoch in range(5):
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(6):
        loss = step()
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    logging.info(
        "epoch %d: loss %.4f, %.4f s, %.0f samples/s", epoch, loss.item(), seconds, 6 * 8192 / seconds
    )
