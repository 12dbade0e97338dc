"""Three real steps for overhead.py, in nanoseconds. With PROFILE set, under torch.profiler."""

import os
import statistics
import time
from time import perf_counter_ns

import torch
import torchvision
import transformers

layer = torch.nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)
encoder = torch.nn.TransformerEncoder(layer, 6).cuda()
encoder_optimizer = torch.optim.SGD(encoder.parameters(), lr=1e-4)
batch = torch.randn(4, 16, 64, device="cuda")

resnet = torchvision.models.resnet18().cuda()
resnet_optimizer = torch.optim.Adam(resnet.parameters())
images = torch.randn(32, 3, 160, 160, device="cuda")

decoder = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=8, vocab_size=8192)).cuda().eval()
prompt = torch.zeros(1, 32, dtype=torch.long, device="cuda")


def small_training() -> int:
    begin = perf_counter_ns()
    encoder_optimizer.zero_grad()
    encoder(batch).square().mean().backward()
    encoder_optimizer.step()
    torch.cuda.synchronize()
    return perf_counter_ns() - begin


def resnet_training() -> int:
    begin = perf_counter_ns()
    resnet_optimizer.zero_grad()
    resnet(images).square().mean().backward()
    resnet_optimizer.step()
    torch.cuda.synchronize()
    return perf_counter_ns() - begin


@torch.no_grad()
def decoding() -> int:
    begin = perf_counter_ns()
    logits = decoder(prompt[:, -1:], past_key_values=cache).logits
    logits.argmax().item()
    return perf_counter_ns() - begin


with torch.no_grad():
    cache = decoder(prompt).past_key_values
steps = small_training, resnet_training, decoding
for step in steps:
    step()
# For the contenders that rest after a range.
torch.cuda.profiler.start()
decoding()
torch.cuda.profiler.stop()
time.sleep(1.3)
if "PROFILE" in os.environ:
    profiler = torch.profiler.profile(with_stack=True)
    profiler.start()
for step in steps:
    step()
os.chdir(os.environ["TURNS"])
with open("turns", "rb", buffering=0) as turns, open("figures", "w", buffering=1) as figures:
    print("pid", os.getpid(), file=figures)
    while turns.read(1):
        medians = [f"{step.__name__} {statistics.median([step() for _ in range(4)][1:])}" for step in steps]
        print(*medians, file=figures)
if "PROFILE" in os.environ:
    os._exit(0)  # Writing its trace would take longer than the benchmark.
