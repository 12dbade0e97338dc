"""DistributedDataParallel as it comes, on one GPU, with a step timer."""

import tempfile
import time

import torch
import torch.distributed as dist
from torch import nn

with tempfile.TemporaryDirectory() as folder:
    torch.cuda.set_device(0)
    dist.init_process_group("gloo", init_method=f"file://{folder}/store", rank=0, world_size=1)
    network = nn.Sequential(
        nn.Linear(2048, 4096), nn.GELU(), nn.Linear(4096, 4096), nn.GELU(), nn.Linear(4096, 16)
    )
    model = nn.parallel.DistributedDataParallel(network.cuda(), device_ids=[0])
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    inputs = torch.randn(8192, 2048, device="cuda")
    targets = torch.randn(8192, 16, device="cuda")

    steps = []
    for _ in range(25):
        torch.cuda.synchronize()
        start = time.perf_counter()
        optimizer.zero_grad()
        nn.functional.mse_loss(model(inputs), targets).backward()
        optimizer.step()
        torch.cuda.synchronize()
        steps.append(time.perf_counter() - start)
    print(f"median step {1e3 * sorted(steps)[len(steps) // 2]:.3f} ms")
    dist.destroy_process_group()
