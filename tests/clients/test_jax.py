"""JAX gives the results on its CUDA back end that it gives on the CPU."""

import os
import subprocess
import sys
from typing import Any, Callable

import jax
import numpy
import pytest
from jax import numpy as jnp


def convolve(x: Any) -> Any:
    return jax.lax.conv(x.reshape(2, 3, 8, 8), x.reshape(32, 3, 2, 2), (1, 1), "SAME")


FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "jit": lambda x: jnp.tanh(2 * x).sum(0),
    "grad": jax.grad(lambda x: jnp.sin(x).prod(1).sum()),
    "product": lambda x: jnp.matmul(x, x.T, precision="highest"),
    "convolution": convolve,
    "fused convolution": lambda x: jax.nn.relu(convolve(x) + x.reshape(12, 32, 1, 1)[0]),
    "convolution's grad": jax.grad(lambda x: jnp.tanh(convolve(x)).sum()),
    "cusolver": lambda x: jnp.linalg.solve(x[:, :16] + 9 * jnp.eye(16), x),
    "cufft": jnp.fft.rfft,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name: str) -> None:
    x = numpy.random.default_rng(1).normal(size=(16, 24)).astype("float32")
    on_device, on_cpu = [jax.jit(FUNCTIONS[name])(jax.device_put(x, jax.devices(kind)[0]))
                         for kind in ("cuda", "cpu")]
    assert on_device.device.platform == "gpu"
    numpy.testing.assert_allclose(on_device, on_cpu, rtol=1e-4, atol=1e-4)


def test_two_devices() -> None:
    script = ("import jax; sums = jax.pmap(lambda x: jax.lax.psum(x, 'i'), axis_name='i'); "
              "assert sums(jax.numpy.array([2.0, 3.0])).tolist() == [5, 5]")
    subprocess.run(["waste", "--devices=2", sys.executable, "-c", script], check=True,
                   env={**os.environ, "NCCL_SOCKET_IFNAME": "lo"})
