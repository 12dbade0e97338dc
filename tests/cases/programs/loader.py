"""Trains a small image model. It has no timers."""

import numpy as np
import torch
from torch import nn


class Pictures(torch.utils.data.Dataset):
    def __len__(self):
        return 32 * 50

    def __getitem__(self, index):
        raw = np.random.default_rng(index).random((3, 64, 64, 9), dtype=np.float32)
        denoised = np.median(raw, axis=-1)
        return torch.from_numpy(denoised), index % 10


model = nn.Sequential(
    nn.Conv2d(3, 256, 3),
    nn.ReLU(),
    nn.Conv2d(256, 256, 3),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(256, 10),
)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
model.cuda()
for step, (images, labels) in enumerate(torch.utils.data.DataLoader(Pictures(), batch_size=32), 1):
    loss = nn.functional.cross_entropy(model(images.cuda()), labels.cuda())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 10 == 0:
        print(f"step {step}: loss {loss.item():.4f}")
