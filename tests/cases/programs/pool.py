"""The main thread times requests that a pool of workers runs."""

import time
from concurrent.futures import ThreadPoolExecutor

import torch

model = torch.nn.Sequential(*[torch.nn.Linear(4096, 4096) for _ in range(4)]).cuda()
batch = torch.randn(4096, 4096, device="cuda")


def predict(x):
    with torch.no_grad():
        y = model(x)
    torch.cuda.synchronize()
    return y


with ThreadPoolExecutor(max_workers=4) as workers:
    list(workers.map(predict, [batch] * 8))
    latencies = []
    for _ in range(20):
        start = time.perf_counter()
        workers.submit(predict, batch).result()
        latencies.append(time.perf_counter() - start)
print(f"mean latency {1e3 * sum(latencies) / len(latencies):.3f} ms")
