"""Calls of cuFFT."""

from __future__ import annotations

import ctypes
import itertools
import math
from typing import Any, Sequence

from case import Case, Suite, create, invoke
from elements import C16, C32, C64, F16, F32, F64, I32, I64, Kind

SUITE = Suite()
Calls = Case
ROOM = 600
TYPES = {"C2C": (0x29, C32, C32), "R2C": (0x2A, F32, C32), "C2R": (0x2C, C32, F32),
         "Z2Z": (0x69, C64, C64), "D2Z": (0x6A, F64, C64), "Z2D": (0x6C, C64, F64)}


def execute(c: Case, routine: str, plan: int, source: Kind, target: Kind) -> None:
    """A spectrum of real numbers that are all alike is Hermitian in any layout."""
    is_spectrum = target.parts == 1
    given = c.place([1.5, 0] * ROOM, source) if is_spectrum else c.finite(source, ROOM)
    given.places = []
    result = c.place([0] * ROOM * target.parts, target)
    try:
        c.call(routine, plan, given, result, c.choose([-1, 1], [-1, 1, 0]))
    finally:
        invoke("cudaDeviceSynchronize")
        invoke("cufftDestroy", plan)


def layout(c: Case, lengths: Sequence[int], is_embedded: bool, kind: Kind) -> tuple[Any, int, int]:
    extents = [length + c.pick([0, 1]) for length in lengths]
    stride = c.choose([1, 2], [0, -1])
    distance = c.choose([abs(math.prod(extents) * stride) + 2], [0])
    is_given = is_embedded != c.is_odd()
    return c.place(extents, kind, on_host=True) if is_given else 0, stride, distance


@SUITE.add("Plan1d Plan2d Plan3d", 60)
def plain(c: Case) -> None:
    name, rank = c.pick(list(TYPES)), int(c.name[4])
    lengths = [c.choose([1, 2, 3, 4, 7], [0, -1]) for _ in range(rank)]
    arguments = [*lengths, c.choose([TYPES[name][0]], [0x2B]), *([c.count()] * (rank == 1))]
    c.log.append(f"{name} {arguments}")
    plan = create("cufft" + c.name, *arguments)
    execute(c, "cufftExec" + name, plan, *TYPES[name][1:])


@SUITE.add("PlanMany XtMakePlanMany", 160)
def many(c: Case) -> None:
    c.risk /= 2
    name, rank, is_embedded = c.pick(list(TYPES)), c.choose([1, 2, 3], [0, 4]), c.pick([0, 1]) == 1
    code, source, target = TYPES[name]
    lengths = [c.choose([2, 4] if rank < 3 else [2], [0, 1, 3]) for _ in range(rank)]
    kind = I32 if c.name == "PlanMany" else I64
    inputs, outputs = [layout(c, lengths, is_embedded, kind) for _ in range(2)]
    shape, batch = c.place([*lengths, 0], kind, on_host=True), c.count()
    if c.name == "PlanMany":
        c.log.append(f"{name} {rank} {shape} {inputs} {outputs} batch {batch}")
        plan = create("cufftPlanMany", rank, shape, *inputs, *outputs, code, batch)
        execute(c, "cufftExec" + name, plan, source, target)
        return
    if c.pick([0, 1]):
        source, target = [C16 if each.parts == 2 else F16 for each in (source, target)]
    plan, work = create("cufftCreate"), c.choose([source.complex], [C32, C64, F32])
    c.call("cufftXtMakePlanMany", plan, rank, shape, *inputs, source, *outputs, target, batch,
           ctypes.byref(ctypes.c_size_t()), work)
    execute(c, "cufftXtExec", plan, source, target)


@SUITE.add("Exec", 36)
def as_another_type(c: Case) -> None:
    """Within one precision, so that the operands are large enough either way."""
    pairs = [pair for names in (list(TYPES)[:3], list(TYPES)[3:])
             for pair in itertools.product(names, names)]
    planned, run = c.pick(pairs)
    c.log.append("planned as " + planned)
    execute(c, "cufftExec" + run, create("cufftPlan1d", 4, TYPES[planned][0], 1), *TYPES[run][1:])
