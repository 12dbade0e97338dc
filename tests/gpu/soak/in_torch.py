"""in_torch.py NAME: a seeded PyTorch program that prints a digest of its result, on a GPU or the CPU."""

import hashlib
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def show(tensors):
    data = b"".join(tensor.detach().float().cpu().numpy().tobytes() for tensor in tensors)
    os.write(
        1, f"result {hashlib.sha256(data).hexdigest()}\n".encode()
    )  # In one piece: ranks share the pipe.


def network():
    return nn.Sequential(nn.Linear(64, 256), nn.GELU(), nn.LayerNorm(256), nn.Linear(256, 64)).to(DEVICE)


def batches(*shape, count=20):
    return (torch.randn(*shape, device=DEVICE) for _ in range(count))


def train(model, inputs):
    optimizer = torch.optim.Adam(model.parameters())
    for batch in inputs:
        begin = time.perf_counter()
        optimizer.zero_grad()
        loss = model(batch.to(DEVICE, non_blocking=True)).float().square().mean()
        loss.backward()
        optimizer.step()
        print(f"loss {loss.item():.4f} in {(time.perf_counter() - begin) * 1e3:.3f} ms")
    return list(model.parameters())


def convolutions():
    model = nn.Sequential(nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.Conv2d(16, 8, 3))
    return train(model.to(DEVICE), batches(8, 3, 32, 32))


def with_loader(context):
    loader = torch.utils.data.DataLoader(
        torch.randn(640, 64),
        32,
        shuffle=True,
        num_workers=2,
        pin_memory=True,
        multiprocessing_context=context,
    )
    return train(network(), (batch for _ in range(2) for batch in loader))


def loader_fork():
    return with_loader("fork")


def loader_spawn():
    return with_loader("spawn")


def compiled():
    return train(torch.compile(network()), batches(32, 64))


def compiled_graphs():
    return train(torch.compile(network(), mode="reduce-overhead"), batches(32, 64))


@torch.no_grad()
def graph():
    model, values, captured = network(), torch.randn(32, 64, device=DEVICE), torch.cuda.CUDAGraph()
    model(values)
    with torch.cuda.graph(captured):
        values.copy_(model(values))
    for _ in range(200):
        captured.replay()
    return [values]


@torch.no_grad()
def streams():
    model, values = network(), torch.randn(32, 64, device=DEVICE)
    earlier, kept = torch.cuda.current_stream(), []
    for stream in [torch.cuda.Stream() for _ in range(4)] * 25:
        stream.wait_stream(earlier)
        kept.append(values)  # Or its memory could be used again before the next stream has read it.
        with torch.cuda.stream(stream):
            values = model(values)
        earlier = stream
    torch.cuda.synchronize()
    return [values]


def threads():
    jobs = [(network(), list(batches(32, 64))) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        return [one for parameters in pool.map(lambda job: train(*job), jobs) for one in parameters]


def mixed_precision():
    model = nn.TransformerEncoderLayer(64, 4, 128, batch_first=True).to(DEVICE)
    with torch.autocast(DEVICE, torch.bfloat16, cache_enabled=False):
        return train(model, batches(8, 16, 64))


def triton_kernel():
    from triton_kernels import scaled

    return [scaled(batch) for batch in batches(1 << 20)]


def timm_training():
    import timm

    return train(timm.create_model("resnet18", num_classes=10).to(DEVICE), batches(4, 3, 32, 32, count=5))


def generate():
    from transformers import GPT2Config, GPT2LMHeadModel

    model = GPT2LMHeadModel(GPT2Config(n_layer=2, n_embd=64, n_head=4)).to(DEVICE).eval()
    return [model.generate(torch.arange(8, device=DEVICE)[None], max_new_tokens=40, pad_token_id=0)]


def one_rank(rank, store):
    torch.distributed.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=2)
    torch.manual_seed(rank)
    show(train(nn.parallel.DistributedDataParallel(network()), batches(32, 64)))
    torch.distributed.destroy_process_group()


def ddp():
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(one_rank, (f"{folder}/store",), 2)
    return []


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.use_deterministic_algorithms(True, warn_only=True)
    show(globals()[sys.argv[1]]())
