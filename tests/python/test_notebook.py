"""In a real IPython kernel."""

import queue

import pytest

manager = pytest.importorskip("jupyter_client.manager")


@pytest.fixture
def cell(environment, tmp_path):
    """Runs a cell, and gives what it printed and what it displayed."""
    home = {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    kernel = manager.KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    kernel.start_kernel(env={**environment, **home}, cwd=tmp_path)
    client = kernel.client()
    client.start_channels()
    client.wait_for_ready(60)

    def run(code, status="ok"):
        messages = queue.SimpleQueue()
        # By default a kernel aborts whatever reaches it just after a cell has failed.
        answer = client.execute_interactive(code, output_hook=messages.put, timeout=60, stop_on_error=False)
        reply = answer["content"]
        assert reply["status"] == status, reply
        contents = [messages.get()["content"] for _ in range(messages.qsize())]
        return "".join(one.get("text", "") for one in contents), [
            one["data"] for one in contents if "data" in one
        ]

    yield run
    client.stop_channels()
    kernel.shutdown_kernel(now=True)


def test_the_magic_names_the_cell_and_its_lines(cell):
    cell("import truelap\nfrom gpu import *")
    cell("def lap():\n    start = time.time()\n    launch()\n    wait()\n    return time.time() - start")
    printed, (shown,) = cell(
        "%%truelap run\n"
        "lap()\n"
        "start = time.perf_counter()\n"
        "launch()\n"
        "length = time.perf_counter() - start\n"
        "wait()\n"
        "print(f'{length * 1e6:.3f} us')"
    )
    assert "WRONG    In[3]:3-5" in shown["text/plain"]
    assert "In[2]:2-5" in shown["text/plain"]
    assert f'Printed "{printed.strip()}"' in shown["text/plain"]
    assert "In[3]:3-5" in shown["text/html"]
    assert cell("print(len(run.readings), length > 0)")[0] == "2 True\n"


def test_the_block_works_after_a_cell_has_failed(cell):
    cell("%load_ext truelap\nimport truelap\nfrom gpu import *")
    cell("%%truelap\n1 / 0", status="error")
    _, (shown,) = cell("with truelap.record() as run:\n    timed(False)\nrun.report")
    assert shown["text/html"].count("<iframe") == 1
    assert "WRONG    gpu.py:14-18" in shown["text/plain"]


def test_timeit_is_judged(cell):
    cell("import truelap\nfrom gpu import *")
    _, (shown,) = cell("%%truelap\n%timeit -n 2 -r 3 launch()\nwait()")
    assert "WRONG    In[2]:2" in shown["text/plain"]
    _, (shown,) = cell("%%truelap\n\n\n%time launch()\nwait()")
    assert "WRONG    In[3]:4" in shown["text/plain"]
