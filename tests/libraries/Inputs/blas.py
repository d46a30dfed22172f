"""Calls of cuBLAS."""

from __future__ import annotations

import math
from typing import Any

from case import ROOM, UNSET, Case, Operand, Suite, invoke, shared
from elements import BF16, C32, C64, F16, F32, F64, I8, I32, NATIVE, Kind

SUITE = Suite()
TYPES = [F16, BF16, F32, F64, C32, C64, I8, I32]
# The inputs, the result, the compute type and the scalars.
PRODUCTS = [
    (F16, F16, 64, F16), (F16, F16, 68, F32), (F16, F32, 68, F32), (BF16, BF16, 68, F32),
    (BF16, F32, 69, F32), (I8, I32, 72, I32), (I8, F32, 68, F32), (F32, F32, 68, F32),
    (F64, F64, 70, F64), (C32, C32, 68, C32), (C64, C64, 71, C64),
]


class Calls(Case):
    def __init__(self, routine: str, index: int) -> None:
        super().__init__(routine, index)
        self.scalars_on_device = self.pick([False, True])

    def run(self, *arguments: Any) -> None:
        handle = shared("cublasCreate_v2")
        invoke("cublasSetPointerMode_v2", handle, int(self.scalars_on_device))
        self.log.append(f"pointer mode {int(self.scalars_on_device)}")
        self.call("cublas" + self.name, handle, *arguments)

    def target(self) -> tuple[Operand, int]:
        """With an increment of 0, the threads of a routine on vectors would race."""
        return self.array(count=12), self.pick([1, 1, 2, -1, -2])

    def ragged(self) -> tuple[Operand, int]:
        odd = [math.nan, math.nan, math.inf, 0, 1]
        parts = [self.pick(odd) if self.risk and self.pick([0, 1]) else part
                 for part in self.numbers(12, self.kind)]
        return self.place(parts, self.kind), self.choose([1, 2], [0, -1])

    def rotation(self) -> Operand:
        parts = [self.pick([-2, -1, 0, 1]), *self.numbers(4, self.kind)]
        return self.place(parts, self.kind, not self.scalars_on_device)

    def number(self) -> Operand:
        return self.scalar(may_be_nan=False)

    def vectors(self) -> tuple[Operand, int]:
        return self.arrays(), self.step()

    def strided_vector(self) -> tuple[Operand, int, int]:
        return self.array(count=3 * ROOM), self.step(), ROOM

    def definites(self) -> tuple[Operand, int]:
        ld = self.ld()
        items = [self.place(self.definite_parts(ld), self.kind) for _ in range(3)]
        return self.addresses(items), ld

    def batch_pivots(self) -> Operand:
        return self.pivots(count=3)

    def host_info(self) -> Operand:
        self.info = self.place([UNSET], I32, on_host=True)
        return self.info

    def near(self, kind: Kind) -> Kind:
        return self.choose([kind], TYPES)


PRODUCT = "op op size size size scalar"
SIGNATURES = {
    "?axpy_v2": "size scalar vector target",
    "?scal_v2": "size scalar target",
    "[C]sscal_v2 [Z]dscal_v2": "size real target",
    "?copy_v2": "size vector target",
    "?swap_v2": "size target target",
    "?rot_v2": "size target target real scalar",
    "[C]srot_v2": "size target target real real",
    "?rotg_v2": "number number real_result result",
    "[SD]rotm_v2": "size target target rotation",
    "[SD]dot_v2 [CZ]dotu_v2 [CZ]dotc_v2": "size vector vector result",
    "[SD]nrm2_v2 [SD]asum_v2": "size vector result",
    "I[sdcz]amax_v2 I[sdcz]amin_v2": "size ragged position",
    "?gemv_v2": "op size size scalar matrix vector scalar vector",
    "?gbmv_v2": "op size size band band scalar matrix vector scalar vector",
    "?symv_v2 [CZ]hemv_v2": "flag size scalar matrix vector scalar vector",
    "[SD]sbmv_v2 [CZ]hbmv_v2": "flag size band scalar matrix vector scalar vector",
    "[SD]spmv_v2 [CZ]hpmv_v2": "flag size scalar array vector scalar vector",
    "?trmv_v2 ?trsv_v2": "flag op flag size general finite step",
    "?tbmv_v2 ?tbsv_v2": "flag op flag size band general finite step",
    "?tpmv_v2 ?tpsv_v2": "flag op flag size finite finite step",
    "[SD]ger_v2 [CZ]geru_v2 [CZ]gerc_v2": "size size scalar vector vector matrix",
    "?syr_v2": "flag size scalar vector matrix",
    "[CZ]her_v2": "flag size real vector matrix",
    "?syr2_v2 [CZ]her2_v2": "flag size scalar vector vector matrix",
    "[SD]spr_v2 [CZ]hpr_v2": "flag size real vector array",
    "[SD]spr2_v2 [CZ]hpr2_v2": "flag size scalar vector vector array",
    "?gemm_v2 ?gemm_v2_64 [CZ]gemm3m": f"{PRODUCT} matrix matrix scalar matrix",
    "?gemmBatched": f"{PRODUCT} matrices matrices scalar matrices count",
    "?gemmStridedBatched": f"{PRODUCT} strided strided scalar strided count",
    "?symm_v2 [CZ]hemm_v2": "flag flag size size scalar matrix matrix scalar matrix",
    "?syrk_v2": "flag op size size scalar matrix scalar matrix",
    "[CZ]herk_v2": "flag op size size real matrix real matrix",
    "?syr2k_v2 ?syrkx": "flag op size size scalar matrix matrix scalar matrix",
    "[CZ]her2k_v2 [CZ]herkx": "flag op size size scalar matrix matrix real matrix",
    "?trsm_v2": "flag flag op flag size size number general general",
    "?trmm_v2": "flag flag op flag size size scalar general matrix matrix",
    "?trsmBatched": "flag flag op flag size size number matrices matrices count",
    "?geam": "op op size size scalar matrix scalar matrix matrix",
    "?dgmm": "flag size size matrix vector matrix",
    "?tpttr": "flag size array matrix",
    "?trttp": "flag size matrix array",
    "?gemvBatched": "op size size scalar matrices vectors scalar vectors count",
    "?gemvStridedBatched": "op size size scalar strided strided_vector scalar strided_vector count",
    "?getrfBatched": "size matrices integers integers count",
    "?getrsBatched": "op size size definites batch_pivots matrices host_info count",
    "?getriBatched": "size definites batch_pivots matrices integers count",
    "?matinvBatched": "size definites matrices integers count",
    "?geqrfBatched": "size size matrices arrays host_info count",
    "?gelsBatched": "op size size size definites matrices host_info integers count",
}
for names, signature in SIGNATURES.items():
    def plain(c: Calls, words: str = signature) -> None:
        c.run(*c.draw(words))

    SUITE.add(names, 40)(plain)


@SUITE.add("Scnrm2_v2 Scasum_v2", 20)
def complex_measure(c: Calls) -> None:
    c.kind = C32
    c.run(*c.draw("size vector real_result"))


def typed_vector(c: Calls, kind: Kind) -> tuple[Operand, Kind, int]:
    return c.finite(kind, 12), kind, c.pick([1, 1, 2, -1])


@SUITE.add("AxpyEx ScalEx DotEx DotcEx Nrm2Ex AsumEx RotEx CopyEx SwapEx IamaxEx IaminEx", 70)
def vectors_of_any_type(c: Calls) -> None:
    kind = c.pick([F16, BF16, *NATIVE])
    work = kind if kind in NATIVE else F32
    n, x, y = c.size(), typed_vector(c, c.near(kind)), typed_vector(c, c.near(kind))
    of_alpha, of_result, of_norm = c.near(work), c.near(kind), c.near(kind.real)
    work = c.near(work)
    if c.name in ("AxpyEx", "ScalEx"):
        c.run(n, c.scalar(of_alpha), of_alpha, *x, *(y if c.name == "AxpyEx" else ()), work)
    elif c.name in ("DotEx", "DotcEx"):
        c.run(n, *x, *y, c.result(of_result), of_result, work)
    elif c.name in ("Nrm2Ex", "AsumEx"):
        c.run(n, *x, c.result(of_norm), of_norm, c.pick([work, work.real]))
    elif c.name == "RotEx":
        of_angle = c.pick([of_result, of_norm])
        c.run(n, *x, *y, c.scalar(of_angle), c.scalar(of_angle), of_angle, work)
    elif c.name in ("CopyEx", "SwapEx"):
        c.run(n, *x, *y)
    else:
        c.run(n, *x, c.position())


@SUITE.add("GemmEx GemmBatchedEx GemmStridedBatchedEx", 240)
def product_of_any_types(c: Calls) -> None:
    inputs, output, compute, scalars = c.pick(PRODUCTS)
    kinds = [c.near(inputs), c.near(inputs), c.near(output)]
    if c.is_odd():
        kinds[0] = kinds[1] = c.pick(TYPES)
    head = c.draw("op op size size size")
    operands: list[tuple[Any, ...]] = []
    for kind in kinds:
        ld = 8 if inputs is I8 and not c.is_odd() else c.ld()
        if c.name == "GemmBatchedEx":
            operands.append((c.arrays(kind), kind, ld))
        elif c.name == "GemmEx":
            operands.append((c.array(kind), kind, ld))
        else:
            operands.append((c.array(kind, 3 * ROOM), kind, ld, ROOM))
    count = () if c.name == "GemmEx" else (c.count(),)
    a, b, result = operands
    c.run(*head, c.scalar(scalars), *a, *b, c.scalar(scalars), *result, *count, compute,
          c.choose([-1, 99], [-1, 77]))


@SUITE.add("[SD]gemmGroupedBatched", 60)
def grouped_products(c: Calls) -> None:
    def each(word: str) -> Operand:
        return c.place([getattr(c, word)() for _ in range(2)], I32, on_host=True)

    def factors() -> Operand:
        return c.place(c.numbers(2, c.kind), c.kind, on_host=not c.scalars_on_device)

    c.risk /= 3
    c.scalars_on_device = c.is_odd()
    counts = c.place(c.choose([[1, 2], [2, 1]], [[0, 2], [2, -1]]), I32, on_host=True)
    c.run(*map(each, ["op", "op", "size", "size", "size"]), factors(), c.arrays(), each("ld"),
          c.arrays(), each("ld"), factors(), c.arrays(), each("ld"), c.choose([1, 2], [0, -1]),
          counts)
