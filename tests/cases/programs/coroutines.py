"""An asyncio inference service. Each request has a stream of its own and reports its latency."""

import asyncio
import time

import torch

weights = torch.randn(4096, 4096, device="cuda") / 64


async def serve(batch, stream):
    began = time.perf_counter()
    with torch.cuda.stream(stream):
        for _ in range(3):
            batch = torch.relu(batch @ weights)
        done = torch.cuda.Event()
        done.record()
    while not done.query():
        await asyncio.sleep(0.001)
    return time.perf_counter() - began


async def client(number, batch, stream):
    await asyncio.sleep(0.003 * number)
    return [await serve(batch, stream) for _ in range(8)]


async def main():
    batches = [torch.randn(1024 * (n + 1), 4096, device="cuda") for n in range(4)]
    streams = [torch.cuda.Stream() for _ in batches]
    torch.cuda.synchronize()
    for batch, stream in zip(batches, streams):
        with torch.cuda.stream(stream):
            torch.relu(torch.relu(batch @ weights) @ weights)
    torch.cuda.synchronize()
    results = await asyncio.gather(*map(client, range(4), batches, streams))
    for number, latencies in enumerate(results):
        print(f"client {number}: mean latency {1e3 * sum(latencies) / len(latencies):.2f} ms")


asyncio.run(main())
