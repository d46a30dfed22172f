"""Calls of cuBLASLt. Its matrices have up to 16 rows and columns."""

from __future__ import annotations

import ctypes
from typing import Any, Sequence

from case import WORK_BYTES, Case, Operand, Suite, create, device_memory, shared
from elements import BF16, C32, C64, E4M3, E5M2, F16, F32, F64, I8, I32, I64, Kind

SUITE = Suite()
ROOM = 256
TYPES = [F16, BF16, F32, F64, I8, I32, E4M3, E5M2]
# A, B, C, D, the compute type and the scalars.
PRODUCTS = [
    (F16, F16, F16, F16, 64, F16), (F16, F16, F16, F16, 68, F32), (F16, F16, F32, F32, 68, F32),
    (BF16, BF16, BF16, BF16, 68, F32), (BF16, BF16, F32, F32, 68, F32),
    (F32, F32, F32, F32, 68, F32), (F32, F32, F32, F32, 68, F32), (F64, F64, F64, F64, 70, F64),
    (C32, C32, C32, C32, 68, C32), (C64, C64, C64, C64, 70, C64), (I8, I8, I32, I32, 72, I32),
    (I8, I8, I8, I8, 72, F32), (I8, I8, F32, F32, 68, F32),
    (E4M3, E4M3, BF16, BF16, 68, F32), (E4M3, E5M2, F16, F16, 68, F32),
    (E5M2, E4M3, F32, F32, 68, F32), (E4M3, E4M3, BF16, E4M3, 68, F32),
    (E5M2, E4M3, F16, E5M2, 68, F32),
]
EPILOGUES = [2, 4, 6, 32, 36, 130, 134, 136, 152, 160, 164, 192, 208, 256, 512]
ATTRIBUTES = {
    "pointer_mode": 2, "trans_a": 3, "trans_b": 4, "trans_c": 5, "fill": 6, "epilogue": 7,
    "bias": 8, "aux": 11, "aux_ld": 12, "scale_a": 17, "scale_b": 18, "scale_c": 19, "scale_d": 20,
    "amax": 21, "bias_type": 26, "scale_mode_a": 31, "scale_mode_b": 32,
}


class Calls(Case):
    def set(self, family: str, descriptor: int, which: int, value: Any, kind: Kind = I32) -> None:
        if isinstance(value, Operand):
            value, kind = value.address, I64
        data = kind.pack([value.code if isinstance(value, Kind) else value])
        self.call(f"cublasLt{family}SetAttribute", descriptor, which, data, len(data))
        self.log.pop()

    def layout(self, kind: Kind, shape: Sequence[int], ld: int, order: int, count: int) -> int:
        made = create("cublasLtMatrixLayoutCreate", kind, *shape, ld)
        self.set("MatrixLayout", made, 1, order)
        self.set("MatrixLayout", made, 5, count)
        self.set("MatrixLayout", made, 6, ROOM, I64)
        self.log.append(f"{kind} {shape} ld {ld} order {order} count {count}")
        return made

    def exact(self, kind: Kind, count: int) -> Operand:
        """Whatever the precision of a product, it is exact for these."""
        return self.place(self.numbers(count * kind.parts, F16 if kind.tolerance else I8), kind)

    def product(self, types: Sequence[Any], settings: dict[str, Any], sizes: Sequence[int],
                lds: Sequence[int] = (16,) * 4, orders: Sequence[int] = (0,) * 4,
                counts: Sequence[int] = (1,) * 4) -> None:
        m, n, k = sizes
        settings = {"trans_a": 1, "trans_b": 0, "pointer_mode": 0, **settings}
        self.log.append(f"compute {types[4:]} {settings}")
        how = create("cublasLtMatmulDescCreate", *types[4:])
        for name, value in settings.items():
            self.set("MatmulDesc", how, ATTRIBUTES[name], value, I64 if name == "aux_ld" else I32)
        shapes = [(k, m) if settings["trans_a"] else (m, k),
                  (n, k) if settings["trans_b"] else (k, n), (m, n), (m, n)]
        a, b, c, d = [
            (self.exact(kind, ROOM * max(counts)), self.layout(kind, shape, ld, order, count))
            for kind, shape, ld, order, count in zip(types, shapes, lds, orders, counts)
        ]
        mode = settings["pointer_mode"]
        alpha, beta = [
            self.place([self.pick([0, 1, -2, 1, 2]) for _ in range(16 * types[5].parts)], types[5],
                       on_host)
            for on_host in (mode == 0, mode in (0, 3, 4))
        ]
        self.call("cublasLtMatmul", shared("cublasLtCreate"), how, alpha, *a, *b, beta, *c, *d, 0,
                  device_memory("work"), WORK_BYTES, 0)


@SUITE.add("types", 500)
def any_types(c: Calls) -> None:
    types: list[Any] = list(c.pick(PRODUCTS))
    changed = c.pick([[0], [1], [0, 1], [2], [3], [2, 3], [2, 3], [4], [5]])
    computes: list[Any] = [64, 65, 68, 69, 70, 72, 74, 75, 77]
    new = c.pick(computes if changed == [4] else TYPES)
    for place in changed:
        types[place] = new if place < 5 or new.size > 1 else F32
    c.product(types, {}, (16, 16, 16))


@SUITE.add("layouts", 500)
def any_layouts(c: Calls) -> None:
    c.risk /= 2
    types, count = c.pick(PRODUCTS), c.pick([1, 1, 2])
    is_narrow = types[0].size == 1
    sizes = [c.choose([16] if is_narrow else [3, 6, 8, 16], [0, 3, 4, 8]) for _ in range(3)]
    settings = {"trans_a": c.choose([1] if is_narrow else [0, 1, 2], [0, 2]),
                "trans_b": c.choose([0] if is_narrow else [0, 1, 2], [1, 2]),
                "trans_c": c.choose([0], [0, 1]), "pointer_mode": c.pick([0, 0, 1])}
    order = c.choose([0] if is_narrow else [0, 1], [1])
    c.product(types, settings, sizes, [c.choose([16], [4, 9]) for _ in range(4)],
              [c.choose([order], [1 - order]) for _ in range(4)],
              [c.choose([count], [3 - count]) for _ in range(4)])


@SUITE.add("epilogues", 500)
def any_epilogues(c: Calls) -> None:
    c.risk /= 2
    types, epilogue = c.pick(PRODUCTS), c.choose(EPILOGUES, [1, 8, 34, 260])
    is_fp8, output = types[0] in (E4M3, E5M2), types[3]
    settings: dict[str, Any] = {"epilogue": epilogue}
    if not is_fp8 and types[0] is not I8:
        settings.update(trans_a=c.pick([0, 1]), trans_b=c.pick([0, 1]))
    of_bias = F32 if output is I8 else output
    if is_fp8:
        of_bias = F16 if types[2] is F16 else BF16
    if c.is_odd():
        of_bias = settings["bias_type"] = c.pick([F16, BF16, F32])
    if bool(epilogue & 0x314) != c.is_odd():
        settings["bias"] = c.exact(of_bias, 16)
    if epilogue & 128 and not c.is_odd():
        is_mask = epilogue & 10
        settings["aux"] = c.exact(I8 if is_mask else types[2] if is_fp8 else output, ROOM)
        settings["aux_ld"] = c.choose([128], [16]) if is_mask else c.choose([16], [8])
    c.product(types, settings, (16, c.pick([8, 16]), 16))


@SUITE.add("scales", 300)
def any_scales(c: Calls) -> None:
    types = c.pick(PRODUCTS + PRODUCTS[-5:] * 3)
    settings: dict[str, Any] = {"pointer_mode": c.pick([0, 0, 0, 1, 2, 3, 4])}
    for name in ["scale_a", "scale_b", "scale_c", "scale_d"]:
        if c.pick([0, 1] if name < "scale_c" else [0, 0, 0, 1]) and c.pick([types[0].size, 1]) == 1:
            settings[name] = c.place([c.pick([0.5, 1, 2]) for _ in range(16)], F32)
    if "scale_a" in settings and "scale_b" in settings and c.pick([False, True]):
        settings.update(scale_mode_a=3, scale_mode_b=c.choose([3], [0]))
    if c.pick([0, 0, 1]):
        settings["amax"] = c.place([0], F32)
    c.product(types, settings, (16, 16, 16))


@SUITE.add("MatrixTransform", 150)
def transform(c: Calls) -> None:
    c.risk /= 2
    kind = c.pick([F16, BF16, F32, F64, C32, I8, I32])
    scalars = c.choose([kind if kind in (F64, C32) else F32], [F16, F32, F64, I32])
    how = create("cublasLtMatrixTransformDescCreate", scalars)
    c.scalars_on_device = c.pick([False, True])
    ops, m, n, count = [c.pick([0, 1]), c.pick([0, 1]), 0], c.pick([3, 8]), 5, c.pick([1, 2])
    for which, value in enumerate([int(c.scalars_on_device), *ops[:2]], 1):
        c.set("MatrixTransformDesc", how, which, value)
    c.log.append(f"operations {ops}")
    kinds = [c.choose([kind], [F16, F32, I8]), kind, c.choose([kind], [F16, F32, I8])]
    a, b, result = [
        (c.exact(of, 2 * ROOM),
         c.layout(of, (n, m) if op != c.is_odd() else (m, n), c.choose([8], [4]), c.pick([0, 1]),
                  count))
        for of, op in zip(kinds, ops)
    ]
    alpha, beta = [c.place([c.pick([0, 1, 2])] * scalars.parts, scalars, not c.scalars_on_device)
                   for _ in range(2)]
    second = c.choose([b], [(0, ctypes.c_void_p())])
    c.call("cublasLtMatrixTransform", shared("cublasLtCreate"), how, alpha, *a, beta, *second,
           *result, 0)
