"""Matrix product throughput over a range of sizes, all timed by one helper."""

import statistics

import torch


def milliseconds(function, launches=20, repeats=5):
    function()
    samples = []
    for _ in range(repeats):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda.synchronize()
        start.record()
        for _ in range(launches):
            function()
        stop.record()
        stop.synchronize()
        samples.append(start.elapsed_time(stop) / launches)
    return statistics.median(samples)


for n in (32, 1536, 1792, 2048, 2560, 3072, 3584, 4096):
    a, b, c = (torch.randn(n, n, device="cuda") for _ in range(3))
    ms = milliseconds(lambda a=a, b=b, c=c: torch.mm(a, b, out=c))
    print(f"n={n:5d}  {ms:8.4f} ms  {2 * n**3 / ms / 1e9:7.3f} TFLOP/s")
