"""Runs the manual's snippets in a real IPython kernel, with PyTorch on the GPU."""

import os

from jupyter_client.manager import KernelManager

CELLS = [
    """
import time, pandas, torch
matrix = torch.randn(4096, 4096, device="cuda")
matrix @ matrix
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    matrix @ matrix
def benchmark():
    start = time.perf_counter()
    matrix @ matrix
    print(f"{(time.perf_counter() - start) * 1e3:.4f} ms")
    torch.cuda.synchronize()
torch.cuda.synchronize()
""",
    """
import truelap
for _ in range(3):
    with truelap.record() as run:
        benchmark()
    print(run.report)
    run.save("bench.truelap")
    assert list(pandas.DataFrame(truelap.open("bench.truelap").readings).verdict) == ["wrong"]
""",
    """%%truelap run
start = time.perf_counter()
graph.replay()
torch.cuda.synchronize()
print(time.perf_counter() - start)
""",
    """
print(run.report)
assert [one["place"] for one in run.stopwatches] == ["In[3]:2-5"] and run.kernels
""",
]


def show(message):
    content = message["content"]
    print(content.get("text", ""), *content.get("traceback", []), end="")


kernel = KernelManager(transport="ipc", ip=os.path.abspath("kernel"))
kernel.start_kernel()
try:
    client = kernel.client()
    client.start_channels()
    client.wait_for_ready(60)
    for cell in CELLS:
        assert client.execute_interactive(cell, output_hook=show, timeout=120)["content"]["status"] == "ok"
finally:
    kernel.shutdown_kernel(now=True)
