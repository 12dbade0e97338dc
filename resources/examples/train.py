"""train.py WORKERS: trains a small model on spectra, and prints its speed every twelve steps."""

import sys
import time

import numpy as np
import torch


class Spectra(torch.utils.data.Dataset):
    def __len__(self) -> int:
        return 64 * 108

    def __getitem__(self, index: int) -> np.ndarray:
        sound = np.random.default_rng(index).standard_normal((16, 2046))
        return np.log1p(np.abs(np.fft.rfft(sound))).astype(np.float32)


def block(inputs: int, outputs: int) -> torch.nn.Module:
    return torch.nn.Sequential(torch.nn.Linear(inputs, outputs), torch.nn.GELU())


model = torch.nn.Sequential(block(1024, 4096), block(4096, 4096), block(4096, 1024)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
batches = torch.utils.data.DataLoader(Spectra(), batch_size=64, num_workers=int(sys.argv[1]))
start = time.perf_counter()
for step, spectra in enumerate(batches, 1):
    spectra = spectra.cuda()
    loss = torch.nn.functional.mse_loss(model(spectra), spectra)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if step % 12 == 0:
        print(f"step {step}: loss {loss.item():.4f}, 12 steps in {time.perf_counter() - start:.4f} s")
        start = time.perf_counter()
