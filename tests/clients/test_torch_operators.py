"""Each operator of PyTorch's own table gives the CPU's result on its first sample, in float32."""

from typing import Any

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_map

# A GPU's results differ from the CPU's too, so only the shape of these is compared.
RANDOM = {"bernoulli", "cauchy", "exponential", "geometric", "log_normal", "multinomial", "normal",
          "nn.functional.rrelu", "rand_like", "randint", "randint_like", "randn", "randn_like",
          "uniform"}
UNWRITTEN = {"empty", "empty_like", "empty_permuted", "empty_strided", "new_empty",
             "new_empty_strided"}
ONLY_FOR_CUDA = ("jiterator_", "torch.ops.aten._efficient_attention_forward")
ONLY_FOR_CPU = {"nonzero_static", "sparse.mm.reduce"}

OPERATORS = {each.full_name: each for each in op_db
             if each.supports_dtype(torch.float32, "cuda") and each.full_name not in ONLY_FOR_CPU}


def to_cpu(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.cpu()
    names_device = isinstance(value, (str, torch.device)) and str(value).startswith("cuda")
    return "cpu" if names_device else value


@pytest.mark.parametrize("name", OPERATORS)
def test_operator(name: str) -> None:
    operator = OPERATORS[name]
    sample = next(iter(operator.sample_inputs("cuda", torch.float32)))
    first, rest, named = tree_map(to_cpu, (sample.input, sample.args, sample.kwargs))
    found = tree_map(to_cpu, operator(sample.input, *sample.args, **sample.kwargs))
    if name.startswith(ONLY_FOR_CUDA):
        pytest.skip("it runs, but the CPU has nothing to compare")
    expected = operator(first, *rest, **named)
    if operator.name in RANDOM | UNWRITTEN:
        assert found.shape == expected.shape
    else:
        torch.testing.assert_close(found, expected, rtol=1e-3, atol=1e-4, equal_nan=True)
