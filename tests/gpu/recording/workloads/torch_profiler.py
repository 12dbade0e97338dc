"""Uses CUPTI itself, between two graphs. It prints the kernels that its profiler saw, and their µs."""

import torch


def run_a_new_graph():
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x @ x
    graph.replay()
    torch.cuda.synchronize()
    return graph


x = torch.randn(4096, 4096, device="cuda")
x @ x
first = run_a_new_graph()
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    for _ in range(4):
        x @ x
    first.replay()
    torch.cuda.synchronize()
run_a_new_graph()
kernels = [event for event in profile.events() if "gemm" in event.name]
print(len(kernels), round(sum(event.device_time for event in kernels)))
