"""Two ranks share a GPU and time their gradient exchange. Their shards differ in size."""

import os
import random
import tempfile
import time

import torch
import torch.distributed as dist
import torch.multiprocessing as mp


def tokenise(documents):
    return sorted(random.random() for _ in range(documents))


def train(rank, folder):
    os.environ["RANK"] = str(rank)
    dist.init_process_group("gloo", init_method=f"file://{folder}/store", rank=rank, world_size=2)
    gradient = torch.ones(65536, device="cuda")
    dist.all_reduce(gradient.mul_(0.5))
    exchange = []
    for _ in range(15):
        tokenise((2_000, 200_000)[rank])
        gradient.mul_(0.5)
        torch.cuda.synchronize()
        start = time.perf_counter()
        dist.all_reduce(gradient)
        torch.cuda.synchronize()
        exchange.append(time.perf_counter() - start)
    print(f"rank {rank}: communication {1e3 * sum(exchange) / len(exchange):.3f} ms a step", flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        mp.start_processes(train, args=(folder,), nprocs=2, start_method="fork")
