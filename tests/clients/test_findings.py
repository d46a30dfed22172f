"""Bugs in each package's terms are reported at their lines. CHECK marks a line of a report."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

TRITON = """
import torch, triton, triton.language as tl
@triton.jit
def count(out, STRIDE: tl.constexpr):
    at = tl.program_id(0) * STRIDE + tl.arange(0, 128)
    tl.store(out + at, at + tl.program_id(0))  # CHECK error: .*{kind}
out = torch.empty(250, device="cuda", dtype=torch.int32)  # CHECK note: the memory is allocated
count[(2,)](out, STRIDE={stride})  # CHECK note: the kernel is launched
"""

BUGS = {
    "triton-overrun": TRITON.format(stride=128, kind="0 bytes past the end of a 1000-byte"),
    "triton-race": TRITON.format(stride=64, kind="data race"),
    "torch-overrun": """
import torch
class Longer:
    def __init__(self, tensor):
        self.__cuda_array_interface__ = {**tensor.__cuda_array_interface__, "shape": (11,)}
short = torch.empty(10, device="cuda")  # CHECK note: the memory is allocated
torch.as_tensor(Longer(short), device="cuda").fill_(1)  # CHECK note: the kernel is launched
""",
    "torch-backward": """
import torch
class Longer:
    def __init__(self, tensor):
        self.__cuda_array_interface__ = {**tensor.__cuda_array_interface__, "shape": (11,)}
gradient = torch.as_tensor(Longer(short := torch.ones(10, device="cuda")), device="cuda")
doubled = torch.ones(11, device="cuda", requires_grad=True) * 2
doubled.backward(gradient)  # CHECK note: the kernel is launched
""",
    "cupy-overrun": """
import cupy
shift = cupy.RawKernel('extern "C" __global__ void shift(int *a) { a[32] = 1; }', "shift")
a = cupy.zeros(32, "int32")  # CHECK note: the memory is allocated
shift((1,), (1,), (a,))  # CHECK note: the kernel is launched
""",
}


@pytest.mark.parametrize("name", [name for name in BUGS
                                  if find_spec("cupy" if "cupy" in name else "torch")])
def test_report(name: str, tmp_path: Path) -> None:
    script = tmp_path / "bug.py"
    script.write_text(BUGS[name])
    options = ["--check=race"] if "race" in name else []
    run = subprocess.run(["waste", *options, sys.executable, script], stderr=subprocess.PIPE,
                         text=True)
    assert run.returncode == 1, run.stderr
    for number, line in enumerate(BUGS[name].splitlines(), 1):
        if expected := line.partition("# CHECK ")[2]:
            assert re.search(rf"bug\.py:{number}:\d+: {expected}", run.stderr), run.stderr


IN_PLACE = """
import torch, triton, triton.language as tl
@triton.jit
def normalize(data, size, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(data + at, mask=at < size, other=0)
    tl.store(data + at, x / tl.sum(x, 0), mask=at < size)
for block in 1, 8, 32, 64:
    normalize[(2,)](torch.ones(100, device="cuda"), 100, block)
"""


@pytest.mark.skipif(not find_spec("torch"), reason="it needs Triton")
def test_spare_threads_draw_no_race(tmp_path: Path) -> None:
    (tmp_path / "correct.py").write_text(IN_PLACE)
    subprocess.run(["waste", "--check=race", sys.executable, tmp_path / "correct.py"], check=True)
