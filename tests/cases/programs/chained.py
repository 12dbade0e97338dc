"""A classifier's training loop with the customary data time and batch time."""

import time

import torch
from torch import nn


class Meter:
    def __init__(self):
        self.total, self.count = 0.0, 0

    def update(self, value):
        self.total, self.count = self.total + value, self.count + 1
        self.average = self.total / self.count


def batches(count):
    for _ in range(count):
        yield torch.rand(64, 3, 64, 64), torch.randint(10, (64,))


model = nn.Sequential(
    nn.Conv2d(3, 256, 3),
    nn.ReLU(),
    nn.Conv2d(256, 256, 3),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(256, 10),
).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
data_time, batch_time, losses = Meter(), Meter(), Meter()

end = time.time()
for step, (images, labels) in enumerate(batches(40), 1):
    data_time.update(time.time() - end)
    loss = nn.functional.cross_entropy(model(images.cuda()), labels.cuda())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    losses.update(loss.item())
    batch_time.update(time.time() - end)
    end = time.time()
    if step % 10 == 0:
        times = f"time {batch_time.average:.3f} data {data_time.average:.3f}"
        print(f"[{step}/40] {times} loss {losses.average:.3f}")
