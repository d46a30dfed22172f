"""Calls of cuSOLVER's dense part. Routines that iterate are given only finite numbers."""

from __future__ import annotations

import ctypes
from typing import Any

from case import ROOM, UNSET, WORK_BYTES, Case, Operand, Suite, block, device_memory, shared
from elements import I32, I64, NATIVE, Kind

SUITE = Suite()
HOST_WORK = ctypes.create_string_buffer(1 << 24)


class Calls(Case):
    def __init__(self, routine: str, index: int) -> None:
        super().__init__(routine, index)
        self.is_untyped = self.name.startswith("X")
        if self.is_untyped:
            self.kind = self.pick(NATIVE)
        elif self.kind.parts == 2 and not self.name.startswith("sytrf", 1):
            self.name = self.name[0] + self.name[1:].replace("sy", "he").replace("or", "un")

    def run(self, *arguments: Any) -> None:
        self.call("cusolverDn" + self.name, shared("cusolverDnCreate"), *arguments)

    def params(self) -> int:
        return shared("cusolverDnCreateParams")

    def type(self) -> Kind:
        return self.kind

    def scratch(self) -> int:
        return device_memory("work")

    def status(self) -> Operand:
        self.info = self.place([UNSET], I32)
        return self.info

    def work(self) -> tuple[int, int]:
        return self.scratch(), WORK_BYTES // 16

    def buffers(self) -> tuple[Any, ...]:
        return self.scratch(), WORK_BYTES, HOST_WORK, len(HOST_WORK)

    def reals(self) -> Operand:
        return self.finite(self.kind.real, 16)

    def doubtful(self) -> tuple[Operand, int]:
        ld = self.ld()
        return self.place(self.doubtful_parts(ld), self.kind), ld

    def singular(self) -> tuple[Operand, int]:
        """Now and then its first column is 0."""
        parts = self.numbers(ROOM, self.kind)
        if self.pick([0, 0, 0, 1]):
            parts[: 5 * self.kind.parts] = [0] * 5 * self.kind.parts
        return self.place(parts, self.kind), self.ld()

    def definites(self) -> tuple[Operand, int]:
        ld = self.ld()
        items = [self.place(self.definite_parts(ld), self.kind) for _ in range(3)]
        return self.addresses(items), ld

    def fewer(self) -> int:
        """A size that is usually not above the last."""
        self.sizes.append(self.choose(range(1, max(self.sizes[-1], 1) + 1), [-1, 0, 5]))
        return self.sizes[-1]

    def new_pivots(self) -> Any:
        return self.choose([self.integers(kind=I64 if self.is_untyped else I32)], [0])

    def wide_pivots(self) -> Operand:
        return self.pivots(I64)

    def one(self) -> int:
        return self.choose([1], [0, 2])


SIGNATURES = {
    "?potrf": "flag size doubtful work status",
    "?potri ?lauum": "flag size definite work status",
    "?potrs": "flag size size definite general status",
    "?potrfBatched": "flag size definites integers count",
    "?potrsBatched": "flag size one definites matrices status count",
    "?getrf": "size size singular scratch new_pivots status",
    "?getrs": "op size size definite pivots general status",
    "?sytrf": "flag size general integers work status",
    "?geqrf": "size size general finite work status",
    "?orgqr": "size fewer fewer general finite work status",
    "?ormqr": "flag op size size fewer general finite general work status",
    "?gebrd": "size fewer general reals reals finite finite work status",
    "?orgbr": "flag size fewer size general finite work status",
    "?sytrd": "flag size definite reals reals finite work status",
    "?ormtr": "flag flag op size size general finite general work status",
    "Xpotrf": "params flag size type doubtful type buffers status",
    "Xpotrs": "params flag size size type definite type general status",
    "Xgetrf": "params size size type singular new_pivots type buffers status",
    "Xgetrs": "params op size size type definite wide_pivots type general status",
    "Xgeqrf": "params size size type general type finite type buffers status",
    "Xsytrs": "flag size size type definite wide_pivots type general buffers status",
    "Xtrtri": "flag flag size type singular buffers status",
}
for names, signature in SIGNATURES.items():
    def plain(c: Calls, words: str = signature) -> None:
        c.run(*c.draw(words))

    SUITE.add(names, 50)(plain)


@SUITE.add("?orgtr", 50)
def tridiagonal_basis(c: Calls) -> None:
    """A GPU also writes between the columns."""
    fill, n, (a, ld) = c.flag(), c.size(), c.general()
    a.places = block(n, n, max(ld, 0))
    c.run(fill, n, a, ld, c.finite(), *c.work(), c.status())


def watch_vectors(of: Operand, is_wanted: bool, *shape: int) -> None:
    of.places, of.has_signs = block(*shape) if is_wanted else [], False


@SUITE.add("?syevd ?syevj ?syevjBatched ?sygvd ?sygvj Xsyevd XsyevBatched", 50)
def eigenvalues(c: Calls) -> None:
    job, fill, n, ld, w = c.flag(), c.flag(), c.size(), c.ld(), c.reals()
    count = [c.count()] if "Batched" in c.name else []
    stride = max(ld * n, 0)
    items = [c.definite_parts(ld)[: stride * c.kind.parts] for _ in range(3)]
    a = c.place(sum(items, []) + c.numbers(ROOM, c.kind), c.kind)
    watch_vectors(a, job == 1, n, n, ld, *(count or [1]), stride)
    jacobi = [shared("cusolverDnCreateSyevjInfo")] if "vj" in c.name else []
    info = c.integers(3) if count else c.status()
    if c.is_untyped:
        c.run(c.params(), job, fill, n, c.kind, a, ld, c.kind.real, w, c.kind, *c.buffers(), info,
              *count)
    elif "gv" in c.name:
        b, ldb = c.definite()
        b.places = []
        c.run(c.choose([1, 2, 3], [0, 4]), job, fill, n, a, ld, b, ldb, w, *c.work(), info, *jacobi)
    else:
        c.run(job, fill, n, a, ld, w, *c.work(), info, *jacobi, *count)


@SUITE.add("?syevdx ?sygvdx Xsyevdx", 70)
def some_eigenvalues(c: Calls) -> None:
    job, fill, n, (a, ld), w = c.flag(), c.flag(), c.size(), c.definite(), c.reals()
    which = c.choose([1001, 1002, 1003], [7])
    last = c.fewer()
    first, bounds = c.fewer(), c.choose([(0.9, 13.5), (13.5, 400.0)], [(3.0, 2.0)])
    found = c.place([0], I64 if c.is_untyped else I32, on_host=True)
    if c.is_untyped:
        low, high = [c.place([bound], c.kind.real, on_host=True) for bound in bounds]
        c.run(c.params(), job, which, fill, n, c.kind, a, ld, low, high, first, last, found,
              c.kind.real, w, c.kind, *c.buffers(), c.status())
    else:
        problem = [c.pick([1, 2, 3])] if "gv" in c.name else []
        b: list[Any] = [*c.definite()] if problem else []
        for operand in b[:1]:
            operand.places = []
        c.run(*problem, job, which, fill, n, a, ld, *b,
              *(c.by_value(bound, c.kind.real) for bound in bounds), first, last, found, w,
              *c.work(), c.status())
    count = int(found.kind.unpack(found.read())[0])
    w.places = range(count)
    watch_vectors(a, job == 1, n, count, ld)


@SUITE.add("?gesvd Xgesvd", 80)
def singular_values(c: Calls) -> None:
    jobs = [ord(c.choose("ASON", "Xa")) for _ in range(2)]
    m, n, (a, lda), s, (u, ldu), (vt, ldvt) = (
        c.size(), c.fewer(), c.general(), c.reals(), c.general(), c.general())
    watch_vectors(a, ord("O") in jobs, m if jobs[0] == ord("O") else n, n, lda)
    watch_vectors(u, chr(jobs[0]) in "AS", m, n, ldu)
    watch_vectors(vt, chr(jobs[1]) in "AS", n, n, ldvt)
    if c.is_untyped:
        c.run(c.params(), *jobs, m, n, c.kind, a, lda, c.kind.real, s, c.kind, u, ldu, c.kind, vt,
              ldvt, c.kind, *c.buffers(), c.status())
    else:
        c.run(*jobs, m, n, a, lda, s, u, ldu, vt, ldvt, *c.work(), 0, c.status())


@SUITE.add("?gesvdj ?gesvdjBatched ?gesvdaStridedBatched Xgesvdp", 60)
def singular_values_and_v(c: Calls) -> None:
    job, m = c.flag(), c.size()
    n = c.fewer() if "gesvda" in c.name else c.size()
    rank = c.fewer() if "gesvda" in c.name else min(m, n)
    count = c.count() if "Batched" in c.name else 1
    (a, u, v), (lda, ldu, ldv) = [c.finite(count=3 * ROOM) for _ in "auv"], c.draw("ld ld ld")
    s, info = c.reals(), c.integers(3) if "Batched" in c.name else c.status()
    a.places = []
    strides = (ROOM, ROOM) if "gesvda" in c.name else (ldu * m, ldv * n)
    watch_vectors(u, job == 1, m, rank, ldu, count, strides[0])
    watch_vectors(v, job == 1, n, rank, ldv, count, strides[1])
    jacobi = shared("cusolverDnCreateGesvdjInfo")
    if "gesvda" in c.name:
        s.places = block(rank, count, 5)
        c.run(job, rank, m, n, a, lda, ROOM, s, 5, u, ldu, ROOM, v, ldv, ROOM, *c.work(), info, 0,
              count)
    elif c.is_untyped:
        c.run(c.params(), job, c.pick([0, 1]), m, n, c.kind, a, lda, c.kind.real, s, c.kind, u, ldu,
              c.kind, v, ldv, c.kind, *c.buffers(), info, ctypes.byref(ctypes.c_double()))
    elif "Batched" in c.name:
        c.run(job, m, n, a, lda, s, u, ldu, v, ldv, *c.work(), info, jacobi, count)
    else:
        c.run(job, c.pick([0, 1]), m, n, a, lda, s, u, ldu, v, ldv, *c.work(), info, jacobi)


@SUITE.add("Xgeev", 60)
def general_eigenvalues(c: Calls) -> None:
    jobs, n = [c.choose([0], [1]), c.flag()], c.size()
    (a, lda), (right, ldr) = c.general(), c.general()
    of_w = c.pick([c.kind, c.kind.complex])
    w, (left, ldl) = c.finite(of_w, 12), c.general()
    w.has_signs = w.has_order = right.has_order = False
    a.places = left.places = []
    # A pair of real columns holds a complex vector, whose phase is free.
    watch_vectors(right, jobs[1] == 1 and c.kind.parts == 2, n, n, ldr)
    c.run(c.params(), *jobs, n, c.kind, a, lda, of_w, w, c.kind, left, ldl, c.kind, right, ldr,
          c.kind, *c.buffers(), c.status())


@SUITE.add("[S]Sgesv [D]Sgesv [Z]Cgesv [S]Sgels [D]Sgels [C]Cgels", 30)
def refined(c: Calls) -> None:
    is_square = "gesv" in c.name
    sizes = c.draw("size size" if is_square else "size fewer size")
    (a, lda), (b, ldb), (x, ldx) = c.definite(), c.general(), c.general()
    pivots = [c.integers()] if is_square else []
    a.places = []
    x.places = block(sizes[-2], sizes[-1], ldx)
    c.run(*sizes, a, lda, *pivots, b, ldb, x, ldx, c.scratch(), WORK_BYTES,
          ctypes.byref(ctypes.c_int()), c.status())
