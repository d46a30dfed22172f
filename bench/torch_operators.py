#!/usr/bin/env python3
"""Time PyTorch's CUDA operators over its own CPU operators. Run it under waste."""

import time
from typing import Any, Callable

import torch
from torch.nn import functional

OPERATORS: dict[str, Callable[[Any], Any]] = {
    "add": lambda x: x + x,
    "gelu": functional.gelu,
    "sum": lambda x: x.sum(),
    "softmax": lambda x: x.softmax(1),
    "layer_norm": lambda x: functional.layer_norm(x, x.shape[1:]),
    "transpose": lambda x: x.t().contiguous(),
    "cumsum": lambda x: x.cumsum(1),
    "sort": lambda x: x.sort(1),
    "matmul": lambda x: x @ x,
}
SIDES = [32, 2048]
# Long enough for a kernel to be compiled.
WARM_UP_SECONDS, TIMED_SECONDS = 1.5, 0.3


def best_ms(operator: Callable[[Any], Any], operand: Any, seconds: float) -> float:
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        operator(operand)
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def main() -> None:
    print(f"{'':12}" + "".join(f"{f'{side}: CPU ms':>16}{'CUDA ms':>10}" for side in SIDES))
    for name, operator in OPERATORS.items():
        print(f"{name:12}", end="")
        for side in SIDES:
            operand = torch.randn(side, side)
            best_ms(operator, operand.cuda(), WARM_UP_SECONDS)
            on_cpu = best_ms(operator, operand, TIMED_SECONDS)
            on_device = best_ms(operator, operand.cuda(), TIMED_SECONDS)
            print(f"{on_cpu:16.3f}{on_device:10.3f}", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
