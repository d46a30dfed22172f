"""PyCUDA, which runs the nvcc on PATH, gives NumPy's results."""

import numpy
import pycuda.autoinit  # noqa: F401
from pycuda import compiler, gpuarray


def test_arrays() -> None:
    x = numpy.linspace(1, 2, 1000, dtype="float32")
    on_device = gpuarray.to_gpu(x)
    numpy.testing.assert_allclose((on_device * on_device + 1).get(), x * x + 1, rtol=1e-6)
    numpy.testing.assert_allclose(gpuarray.sum(on_device).get(), 1500, rtol=1e-6)


def test_complex() -> None:
    x = numpy.arange(10, dtype="complex64") * (1 + 2j)
    numpy.testing.assert_allclose(abs(gpuarray.to_gpu(x)).get(), abs(x), rtol=1e-6)


def test_source_module() -> None:
    module = compiler.SourceModule("__global__ void fill(int *a) { a[threadIdx.x] = 7; }")
    out = gpuarray.zeros(40, "int32")
    module.get_function("fill")(out, block=(40, 1, 1))
    assert out.get().tolist() == [7] * 40
