"""PyTorch gives the results on our device that it gives on the CPU."""

import copy
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

import pytest
import torch
from torch.nn import functional

OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "elementwise": lambda x: (x * 2 + 1).tanh(),
    "reduction": lambda x: x.sum(0),
    "sort": lambda x: x.sort().values,
    "cublas": lambda x: x @ x.T,
    "cusolver": lambda x: torch.linalg.cholesky(x @ x.T + torch.eye(len(x), device=x.device)),
    "cufft": lambda x: torch.fft.rfft(x),
    "nvrtc": torch.special.i0,
    "convolution": lambda x: functional.conv2d(x[None, None], x[None, None, :3, :3]),
}


def random(*shape: int) -> Any:
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


@pytest.mark.parametrize("name", OPERATIONS)
def test_operation(name: str) -> None:
    x = random(12, 20)
    torch.testing.assert_close(OPERATIONS[name](x.cuda()).cpu(), OPERATIONS[name](x))


def test_training() -> None:
    on_cpu = torch.nn.TransformerEncoderLayer(16, 2, 32, dropout=0)
    on_device = copy.deepcopy(on_cpu).cuda()
    for model, x in (on_cpu, random(8, 2, 16)), (on_device, random(8, 2, 16).cuda()):
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        for _ in range(3):
            optimizer.zero_grad()
            functional.mse_loss(model(x), x.flip(0)).backward()
            optimizer.step()
    torch.testing.assert_close(on_device.cpu().state_dict(), on_cpu.state_dict())


def test_graph() -> None:
    x, graph = torch.ones(100, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = (x + 1) * 3
    for value in range(3):
        x.fill_(value)
        graph.replay()
        assert y.tolist() == [(value + 1) * 3] * 100


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_compile(mode: str) -> None:
    def loss(x: Any, weights: Any) -> Any:
        return functional.gelu(x @ weights).softmax(1).square().sum()

    compiled = torch.compile(loss, mode=mode)
    for scale in range(1, 4):
        x, weights = random(8, 32) / scale, random(32, 48).requires_grad_()
        on_device = weights.detach().cuda().requires_grad_()
        loss(x, weights).backward()
        compiled(x.cuda(), on_device).backward()
        torch.testing.assert_close(on_device.grad.cpu(), weights.grad)


EXTENSION = """
#include <ATen/Dispatch.h>
#include <ATen/cuda/CUDAContext.h>
#include <torch/library.h>

template <class T> __global__ void scale(T *data, int count, int factor) {
  if (threadIdx.x < count)
    data[threadIdx.x] = data[threadIdx.x] * T(factor);
}
void run(at::Tensor x) {
  const int major = at::cuda::getCurrentDeviceProperties()->major;
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "scale", [&] {
    scale<<<1, 64, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<scalar_t>(), x.numel(), major);
  });
}
TORCH_LIBRARY(own, library) { library.def("scale(Tensor(a!) x) -> ()", run); }
"""

SETUP = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(ext_modules=[CUDAExtension("own", ["scale.cu"])], cmdclass={"build_ext": BuildExtension})
"""


def test_extension(tmp_path: Path) -> None:
    """CUDA_HOME must name the toolkit."""
    (tmp_path / "scale.cu").write_text(EXTENSION)
    (tmp_path / "setup.py").write_text(SETUP)
    subprocess.run([sys.executable, "setup.py", "build_ext", "--inplace"], cwd=tmp_path, check=True)
    torch.ops.load_library(next(tmp_path.glob("own*.so")))
    for dtype in torch.float32, torch.float16:
        x = torch.arange(50, dtype=dtype)
        on_device = x.cuda()
        torch.ops.own.scale(on_device)
        assert torch.equal(on_device.cpu(), x * torch.cuda.get_device_capability()[0])
