"""A ranking service that keeps a history of its answers, and reports latency percentiles."""

import time

import torch

catalogue = torch.randn(1_000_000, 256, device="cuda")
history = []


def handle(query):
    scores, items = (catalogue @ query).topk(2000)
    ranking = [[item, score] for item, score in zip(items.tolist(), scores.tolist())]
    history.append(ranking)
    return ranking[:10]


queries = torch.randn(301, 256, device="cuda")
handle(queries[0])
latencies = []
for query in queries[1:]:
    start = time.perf_counter()
    handle(query)
    latencies.append(1e3 * (time.perf_counter() - start))
latencies.sort()
print(f"p50 {latencies[150]:.3f} ms  p99 {latencies[297]:.3f} ms  max {latencies[-1]:.3f} ms")
