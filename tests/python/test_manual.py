"""Runs the manual's `console` blocks on the shipped captures. A line of "..." is any lines."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from truelap._command import PROGRAM

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/walkthrough.md"])
def test_the_output_is_as_shown(page, examples):
    blocks = re.findall(
        r"```console\n\$ truelap (.*?)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL
    )
    assert blocks
    for command, shown in blocks:
        done = subprocess.run(
            [PROGRAM, *shlex.split(command)], cwd=examples, capture_output=True, encoding="utf-8"
        )
        pattern = r"(.*\n)*".join(re.escape(part) for part in re.split(r"(?m)^\.\.\.\n", shown))
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}{done.stderr}"
        assert done.returncode == shown.startswith("Failed")
