"""CuPy gives NumPy's results."""

from typing import Any, Callable

import cupy
import numpy
import pytest

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "elementwise": lambda module, x: module.tanh(x * 2 + 1),
    "reduction": lambda module, x: x.sum(0),
    "scan": lambda module, x: x.cumsum(),
    "sort": lambda module, x: module.sort(x),
    "cublas": lambda module, x: x @ x.T,
    "cusolver": lambda module, x: module.linalg.solve(x[:, :12], x),
    "cufft": lambda module, x: module.fft.rfft(x),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_operation(name: str) -> None:
    x = numpy.random.default_rng(1).normal(size=(12, 20))
    numpy.testing.assert_allclose(OPERATIONS[name](cupy, cupy.array(x)).get(),
                                  OPERATIONS[name](numpy, x), atol=1e-10)


def test_template() -> None:
    module = cupy.RawModule(code="template <int N> __global__ void fill(int *a) { *a = N; }",
                            name_expressions=["fill<7>"])
    out = cupy.zeros(1, "int32")
    module.get_function("fill<7>")((1,), (1,), (out,))
    assert out.item() == 7


def test_capture() -> None:
    x, stream = cupy.arange(4), cupy.cuda.Stream()
    with stream:
        stream.begin_capture()
        y = (x + 1) * 2
        stream.end_capture().launch()
    stream.synchronize()
    assert y.tolist() == [2, 4, 6, 8]
