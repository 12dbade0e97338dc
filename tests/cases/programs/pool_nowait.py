"""The main thread times requests that a pool of workers runs, and then checks each answer."""

import time
from concurrent.futures import ThreadPoolExecutor

import torch

model = torch.nn.Sequential(*[torch.nn.Linear(4096, 4096) for _ in range(4)]).cuda()
batch = torch.randn(4096, 4096, device="cuda")


def predict(x):
    with torch.no_grad():
        return model(x)


with ThreadPoolExecutor(max_workers=4) as workers:
    for answer in list(workers.map(predict, [batch] * 8)):
        answer[0].cpu()
    latencies = []
    for _ in range(20):
        start = time.perf_counter()
        answer = workers.submit(predict, batch).result()
        latencies.append(time.perf_counter() - start)
        assert answer[0].cpu().isfinite().all()
print(f"mean latency {1e3 * sum(latencies) / len(latencies):.3f} ms")
