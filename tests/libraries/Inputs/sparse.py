"""Calls of cuSPARSE. Every index is in range, and no triangle lacks a pivot or holds a NaN, since
a GPU's solvers may wait for ever on such."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Any, Optional, Sequence

from case import ROOM, WORK_BYTES, Case, Operand, Suite, create, device_memory, invoke, shared
from elements import BF16, F16, F32, I8, I32, I64, NATIVE, Kind

SUITE = Suite()
Places = Sequence[tuple[int, int]]
# The inputs, the output and the compute type.
PRODUCTS = [(kind,) * 3 for kind in NATIVE * 2] + [
    (F16, F16, F32), (BF16, BF16, F32), (F16, F32, F32), (I8, I32, I32), (I8, F32, F32)]


@dataclass
class Stored:
    count: int
    outer: Operand
    inner: Operand
    values: Operand
    handle: int = 0

    def arrays(self) -> tuple[Operand, Operand, Operand]:
        return self.values, self.outer, self.inner


def size_room() -> Any:
    return ctypes.byref(ctypes.c_size_t())


class Calls(Case):
    def __init__(self, routine: str, index: int) -> None:
        super().__init__(routine, index)
        self.scalars_on_device, self.base = self.pick([False, True]), self.pick([0, 1])
        self.width, self.buffers = I32, 0
        if "?" not in routine and "[" not in routine:
            self.kind = self.pick(NATIVE)

    def step_of(self, name: str, *arguments: Any) -> None:
        handle = shared("cusparseCreate")
        invoke("cusparseSetPointerMode", handle, int(self.scalars_on_device))
        self.call("cusparse" + name, handle, *arguments)

    def run(self, *arguments: Any) -> None:
        self.step_of(self.name, *arguments)

    def run_with_buffer(self, *arguments: Any) -> None:
        self.step_of(self.name + "_bufferSize", *arguments, size_room())
        self.run(*arguments, self.buffer())

    def buffer(self) -> int:
        self.buffers += 1
        return device_memory("work") + self.buffers * (WORK_BYTES // 8)

    def op(self) -> int:
        return self.choose([0, 0, 1, 2], [0, 1, 2, 3])

    def extent(self) -> int:
        return self.choose([2, 3, 4, 5], [0, 1])

    def near(self, size: int) -> int:
        return size + self.choose([0], [0, 1])

    def other_kind(self, kind: Kind) -> Kind:
        return self.choose([kind], [kind, F16, *NATIVE])

    def pattern(self, rows: int, columns: int, has_diagonal: bool = False) -> Places:
        share = self.choose([0.5], [0, 1])
        return [(row, column) for row in range(rows) for column in range(columns)
                if self.draw_unit() < share or (has_diagonal and row == column)]

    def stored(self, lines: int, places: Places, kind: Optional[Kind] = None, edge: int = 1,
               is_listed: bool = False, is_dominant: bool = False) -> Stored:
        kind = kind or self.kind
        outer = [line for line, _ in places] if is_listed else [
            sum(line < end for line, _ in places) for end in range(max(lines, 0) + 1)]
        parts = self.numbers(len(places) * edge * edge + 1, kind)
        for at, (line, index) in enumerate(places):
            for within in range(edge if is_dominant and line == index else 0):
                first = (at * edge * edge + within * (edge + 1)) * kind.parts
                parts[first:first + kind.parts] = [12 + parts[first], 0][: kind.parts]
        return Stored(len(places), self.place([at + self.base for at in outer] + [0], self.width),
                      self.place([at + self.base for _, at in places] + [0], self.width),
                      self.place(parts, kind))

    def room(self, count: int = 0) -> Stored:
        return Stored(count, self.integers(ROOM, self.width), self.integers(ROOM, self.width),
                      self.finite(count=80))

    def describe(self, matrix: Stored, form: str, rows: int, columns: int) -> Stored:
        widths = [2 if self.width is I32 else 3] * (1 if form == "Coo" else 2)
        self.log.append(f"{form} {rows}x{columns} base {self.base} {matrix}")
        matrix.handle = create("cusparseCreate" + form, rows, columns, matrix.count, matrix.outer,
                               matrix.inner, matrix.values, *widths, self.base, matrix.values.kind)
        return matrix

    def sparse(self, rows: int, columns: int, kind: Optional[Kind] = None,
               forms: Sequence[str] = ("Csr", "Csr", "Csc", "Coo"), is_square: bool = False,
               may_be_unsorted: bool = True) -> Stored:
        form = self.pick(forms)
        lines, length = (columns, rows) if form == "Csc" else (rows, columns)
        places = self.pattern(lines, length, is_square)
        if may_be_unsorted and self.is_odd():
            places = sorted(self.shuffled(places), key=lambda place: place[0])
        made = self.stored(lines, places, kind, is_listed=form == "Coo", is_dominant=is_square)
        return self.describe(made, form, rows, columns)

    def dense(self, rows: int, columns: int, kind: Optional[Kind] = None, op: int = 0,
              values: Optional[Operand] = None) -> int:
        kind = kind or self.kind
        shape, order = (columns, rows) if op else (rows, columns), self.pick([1, 2])
        ld = self.choose([6], [6, 2])
        self.log.append(f"dense {kind} {shape} ld {ld} order {order}")
        return create("cusparseCreateDnMat", *shape, ld, values or self.finite(kind), kind, order)

    def dense_vector(self, size: int, values: Operand) -> int:
        self.log.append(f"vector {size} {values}")
        return create("cusparseCreateDnVec", size, values, values.kind)

    def traits(self, fill: int = 0, diagonal: int = 0) -> int:
        made, symmetry = create("cusparseCreateMatDescr"), self.choose([0], [0, 0, 1, 3])
        for name, value in zip(["Type", "IndexBase", "FillMode", "DiagType"],
                               [symmetry, self.base, fill, diagonal]):
            invoke("cusparseSetMat" + name, made, value)
        self.log.append(f"type {symmetry} base {self.base} fill {fill} diagonal {diagonal}")
        return made

    def with_zeros(self) -> Operand:
        parts: list[float] = []
        for _ in range(ROOM):
            choices = [[0.0] * self.kind.parts, self.numbers(1, self.kind)]
            parts += self.pick(choices)
        return self.place(parts, self.kind)


@SUITE.add("SpMV SpMM", 240)
def product(c: Calls) -> None:
    c.width, (inputs, output, compute) = c.pick([I32, I64]), c.pick(PRODUCTS)
    op, m, n, k = c.op(), c.extent(), c.extent(), c.extent()
    a = c.sparse(*((k, m) if op else (m, k)), inputs).handle
    alpha, beta = c.scalar(compute, may_be_nan=False), c.scalar(compute)
    inputs, output = c.other_kind(inputs), c.other_kind(output)
    if c.name == "SpMV":
        c.run_with_buffer(op, alpha, a, c.dense_vector(c.near(k), c.finite(inputs)), beta,
                          c.dense_vector(c.near(m), c.array(output)), compute,
                          c.choose([0], [1, 2, 3, 4]))
    else:
        op_b = c.op()
        c.run_with_buffer(op, op_b, alpha, a, c.dense(c.near(k), n, inputs, op_b), beta,
                          c.dense(m, c.near(n), output, values=c.array(output)), compute,
                          c.choose([0], [1, 4, 6]))


@SUITE.add("SDDMM", 100)
def sampled_product(c: Calls) -> None:
    ops, m, n, k = [c.op(), c.op()], c.extent(), c.extent(), c.extent()
    kind, _, compute = c.pick(PRODUCTS[:9])
    result = c.sparse(m, n, c.other_kind(kind), ["Csr"] * 6 + ["Csc", "Coo"])
    c.run_with_buffer(*ops, c.scalar(compute), c.dense(m, c.near(k), kind, ops[0]),
                      c.dense(k, n, kind, ops[1]), c.scalar(compute), result.handle, compute, 0)


@SUITE.add("SpGEMM SpGEMMreuse", 80)
def sparse_product(c: Calls) -> None:
    c.risk /= 2
    m, n, k, c.width = c.extent(), c.extent(), c.extent(), c.choose([I32], [I64])
    a, b = [c.sparse(*shape, forms=c.choose([["Csr"]], [["Csc", "Coo"]]), may_be_unsorted=False)
            for shape in [(m, k), (c.near(k), n)]]
    result, state = c.describe(c.room(), "Csr", m, n), create("cusparseSpGEMM_createDescr")
    ops, zero = [c.choose([0], [1]), c.choose([0], [1])], [0] * c.kind.parts
    scalars = c.scalar(), c.place(zero, c.kind, not c.scalars_on_device)
    full = *ops, scalars[0], a.handle, b.handle, scalars[1], result.handle, c.kind, 0, state
    shapes = *ops, a.handle, b.handle, result.handle, 0, state

    def twice(step: str, arguments: Sequence[Any], buffers: int = 1) -> None:
        sizes = [size_room() for _ in range(buffers)]
        c.step_of(c.name + step, *arguments, *(word for size in sizes for word in (size, 0)))
        c.step_of(c.name + step, *arguments, *(w for size in sizes for w in (size, c.buffer())))

    is_reused = c.name == "SpGEMMreuse"
    twice("_workEstimation", shapes if is_reused else full)
    twice(*(("_nnz", shapes, 3) if is_reused else ("_compute", full, 1)))
    c.call("cusparseSpMatGetSize", result.handle, *(c.place([0], I64, True) for _ in range(3)))
    c.call("cusparseCsrSetPointers", result.handle, result.outer, result.inner, result.values)
    if is_reused:
        twice("_copy", shapes)
    c.step_of(c.name + ("_compute" if is_reused else "_copy"), *full)


@SUITE.add("SpSV SpSM", 160)
def triangle(c: Calls) -> None:
    c.width, op, n = c.pick([I32, I64]), c.op(), c.pick([2, 3, 4, 5])
    a = c.sparse(n, n, forms=["Csr", "Csr", "Coo", "Csc"], is_square=True)
    attributes = [c.pick([0, 1]), c.pick([0, 1])]
    for which, value in enumerate(attributes):
        c.call("cusparseSpMatSetAttribute", a.handle, which, I32.pack([value]), 4)
    state, alpha = create(f"cusparse{c.name}_createDescr"), c.scalar(may_be_nan=False)
    if c.name == "SpSV":
        ops, sides = [op], [c.dense_vector(c.near(n), c.finite()) for _ in range(2)]
    else:
        ops, width = [op, c.pick([0, 1])], c.pick([1, 3])
        sides = [c.dense(c.near(n), width, op=ops[1]), c.dense(n, width)]
    arguments = *ops, alpha, a.handle, *sides, c.kind, 0, state
    c.step_of(c.name + "_bufferSize", *arguments, size_room())
    c.step_of(c.name + "_analysis", *arguments, c.buffer())
    change = c.pick(["nothing", "nothing", "values", "general", "diagonal"])
    new = c.place([2 * part for part in c.kind.unpack(a.values.initial)], c.kind)
    c.log.append("then changes " + change)
    if change == "values":
        c.call("cudaMemcpy", a.values, new, len(new.initial), 4)
    elif change != "nothing":
        c.step_of(c.name + "_updateMatrix", state, new, int(change == "diagonal"))
    c.step_of(c.name + "_solve", *arguments)


@SUITE.add("SpVV Axpby Gather Scatter Rot", 40)
def vectors(c: Calls) -> None:
    size, c.width = c.extent(), c.pick([I32, I64])
    few = c.stored(1, c.shuffled(c.pattern(1, size)))
    x = create("cusparseCreateSpVec", size, few.count, few.inner, few.values,
               2 if c.width is I32 else 3, c.base, c.kind)
    c.log.append(f"{size} {few}")
    y = c.dense_vector(c.near(size), c.array(c.other_kind(c.kind), 8))
    if c.name == "SpVV":
        c.run_with_buffer(c.op(), x, y, c.result(), c.kind)
    elif c.name == "Axpby":
        c.run(c.scalar(), x, c.scalar(), y)
    elif c.name == "Rot":
        c.run(c.scalar(), c.scalar(), x, y)
    else:
        c.run(*((y, x) if c.name == "Gather" else (x, y)))


@SUITE.add("SparseToDense", 60)
def to_dense(c: Calls) -> None:
    m, n, c.width, c.kind = c.extent(), c.extent(), c.pick([I32, I64]), c.pick([F16, I8, *NATIVE])
    c.run_with_buffer(c.sparse(m, n).handle, c.dense(c.near(m), n, c.other_kind(c.kind)), 0)


@SUITE.add("DenseToSparse", 60)
def from_dense(c: Calls) -> None:
    m, n, c.width, c.kind = c.extent(), c.extent(), c.pick([I32, I64]), c.pick([F16, I8, *NATIVE])
    form, a = c.pick(["Csr", "Csc", "Coo"]), c.dense(c.near(m), n, values=c.with_zeros())
    result, buffer = c.describe(c.room(), form, m, n), c.buffer()
    c.step_of("DenseToSparse_bufferSize", a, result.handle, 0, size_room())
    c.step_of("DenseToSparse_analysis", a, result.handle, 0, buffer)
    c.call("cusparseSpMatGetSize", result.handle, *(c.place([0], I64, True) for _ in range(3)))
    c.call(f"cusparse{form}SetPointers", result.handle, result.outer, result.inner, result.values)
    c.step_of("DenseToSparse_convert", a, result.handle, 0, buffer)


@SUITE.add("Csr2cscEx2", 60)
def transpose(c: Calls) -> None:
    m, n, c.kind = c.size(), c.size(), c.pick([F16, I8, *NATIVE])
    a = c.stored(m, c.pattern(m, n))
    c.run_with_buffer(m, n, a.count, *a.arrays(), *c.room().arrays(), c.kind, c.flag(), c.base, 1)


@SUITE.add("Xcoo2csr Xcsr2coo", 30)
def rows(c: Calls) -> None:
    m = c.size()
    a = c.stored(m, c.pattern(m, 4), is_listed=c.name == "Xcoo2csr")
    c.run(a.outer, a.count, m, c.integers(ROOM), c.base)


@SUITE.add("XcoosortByRow XcoosortByColumn Xcsrsort Xcscsort", 30)
def sort(c: Calls) -> None:
    m, n, is_listed = c.size(), c.size(), "coo" in c.name
    c.base *= not is_listed
    lines, length = (n, m) if "csc" in c.name else (m, n)
    places = c.shuffled([*c.pattern(lines, length), *c.pattern(lines, length)])
    a = c.stored(lines, places if is_listed else sorted(places, key=lambda place: place[0]),
                 is_listed=is_listed)
    order = c.place([*c.shuffled(range(a.count)), 0], I32)
    c.run(m, n, a.count, *([] if is_listed else [c.traits()]), a.outer, a.inner, order, c.buffer())


@SUITE.add("?csrgeam2", 60)
def add(c: Calls) -> None:
    m, n, result, buffer = c.size(), c.size(), c.room(), c.buffer()
    a, b = [c.stored(m, c.pattern(m, n)) for _ in range(2)]
    of_a, of_b, of_result = c.traits(), c.traits(), c.traits()
    c.step_of("Xcsrgeam2Nnz", m, n, of_a, a.count, a.outer, a.inner, of_b, b.count, b.outer,
              b.inner, of_result, result.outer, c.position(), buffer)
    c.run(m, n, c.scalar(may_be_nan=False), of_a, a.count, *a.arrays(), c.scalar(may_be_nan=False),
          of_b, b.count, *b.arrays(), of_result, *result.arrays(), buffer)


@SUITE.add("?nnz", 40)
def count_nonzeros(c: Calls) -> None:
    c.run(c.flag(), c.size(), c.size(), c.traits(), c.with_zeros(), c.ld(), c.integers(),
          c.position())


@SUITE.add("?csr2csr_compress", 40)
def compress(c: Calls) -> None:
    m, n, traits, counts, result = c.extent(), c.extent(), c.traits(), c.integers(), c.room()
    a, limit = c.stored(m, c.pattern(m, n)), c.by_value(c.choose([0, 1, 1.4], [-1]))
    c.step_of(c.name[0] + "nnz_compress", m, traits, a.values, a.outer, counts, c.position(), limit)
    c.run(m, n, traits, a.values, a.inner, a.outer, a.count, counts, result.values, result.inner,
          result.outer, limit)


@SUITE.add("?csr2bsr", 40)
def to_blocks(c: Calls) -> None:
    by, m, n, edge = c.pick([0, 1]), c.extent(), c.extent(), c.choose([1, 2, 3], [0])
    a, result, traits = c.stored(m, c.pattern(m, n)), c.room(), c.traits()
    c.step_of("Xcsr2bsrNnz", by, m, n, traits, a.outer, a.inner, edge, traits, result.outer,
              c.position())
    c.run(by, m, n, traits, *a.arrays(), edge, traits, *result.arrays())


@SUITE.add("?bsr2csr ?bsrmv ?bsrmm", 60)
def blocks(c: Calls) -> None:
    by, m, k, edge = c.flag(), c.choose([1, 2, 3], [0]), c.choose([1, 3], [0]), c.choose([2], [1])
    a, op = c.stored(m, c.pattern(m, k), edge=edge), c.choose([0], [1, 2])
    matrix = c.traits(), *a.arrays(), edge
    alpha, beta = c.scalar(may_be_nan=False), c.scalar()
    if "bsr2csr" in c.name:
        c.run(by, m, k, *matrix, c.traits(), *c.room().arrays())
    elif "bsrmv" in c.name:
        c.run(by, op, m, k, a.count, alpha, *matrix, c.finite(), beta, c.array())
    else:
        c.run(by, op, c.choose([0, 1], [2]), m, c.extent(), k, a.count, alpha, *matrix, c.finite(),
              c.choose([6], [2]), beta, c.array(), c.choose([6], [2]))


@SUITE.add("?bsrsv2 ?bsrsm2", 50)
def block_triangle(c: Calls) -> None:
    by, op, m, edge, buffer = c.pick([0, 1]), c.op(), c.pick([1, 2, 3]), 2, c.buffer()
    a = c.stored(m, c.pattern(m, m, has_diagonal=True), edge=edge, is_dominant=True)
    state, is_vector = create(f"cusparseCreateB{c.name[2:]}Info"), "sv" in c.name
    head = [by, op, m] if is_vector else [by, op, c.pick([0, 1]), m, c.pick([1, 3])]
    matrix = c.traits(c.pick([0, 1]), c.pick([0, 1])), *a.arrays(), edge, state
    c.step_of(c.name + "_bufferSize", *head, a.count, *matrix, size_room())
    c.step_of(c.name + "_analysis", *head, a.count, *matrix, 1, buffer)
    sides = [word for _ in range(2) for word in (c.finite(), 6)[: 1 if is_vector else 2]]
    c.step_of(c.name + "_solve", *head, a.count, c.scalar(may_be_nan=False), *matrix, *sides, 1,
              buffer)
    c.step_of(f"X{c.name[1:]}_zeroPivot", state, c.position())


@SUITE.add("?csrilu02 ?csric02", 50)
def incomplete(c: Calls) -> None:
    m, buffer = c.pick([2, 3, 4, 5]), c.buffer()
    a = c.stored(m, c.pattern(m, m, has_diagonal=True), is_dominant=True)
    state = create(f"cusparseCreateC{c.name[2:]}Info")
    if "ilu" in c.name and c.pick([False, True]):
        limit = c.place([12], NATIVE[1], not c.scalars_on_device)
        boost = c.place([20, 0][: c.kind.parts], c.kind, not c.scalars_on_device)
        c.step_of(c.name + "_numericBoost", state, 1, limit, boost)
    arguments = m, a.count, c.traits(), *a.arrays(), state
    c.step_of(c.name + "_bufferSize", *arguments, size_room())
    c.step_of(c.name + "_analysis", *arguments, 1, buffer)
    c.run(*arguments, 1, buffer)
    c.step_of(f"X{c.name[1:]}_zeroPivot", state, c.position())


@SUITE.add("?gtsv2 ?gtsv2_nopivot ?gtsv2StridedBatch ?gtsvInterleavedBatch ?gpsvInterleavedBatch",
           40)
def bands(c: Calls) -> None:
    m, count, reach = c.choose([3, 4, 5], [0, 1, 2]), c.count(), 2 if "gpsv" in c.name else 1
    is_interleaved = "Interleaved" in c.name

    def diagonal(offset: int) -> Operand:
        rows = [at // max(count, 1) if is_interleaved else at % 5 for at in range(15)]
        weights = [(9 if offset == 0 else 1) * (0 <= row + offset < m) for row in rows]
        made = c.place([w * part for w in weights for part in c.numbers(1, c.kind)], c.kind)
        made.places = [] if is_interleaved else None
        return made

    diagonals = [diagonal(offset) for offset in range(-reach, reach + 1)]
    if is_interleaved:
        algorithm = c.choose([0] if reach == 2 else [0, 1, 2], [1, 3])
        c.run(algorithm, m, *diagonals, c.finite(), count, c.buffer())
    elif "Strided" in c.name:
        c.run(m, *diagonals, c.finite(), count, c.choose([5], [2]), c.buffer())
    else:
        c.run(m, count, *diagonals, *c.general(), c.buffer())
