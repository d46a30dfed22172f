"""One generated call: how its arguments are drawn, and how its answer is written down.

About half of the cases draw only ordinary arguments. In the others each may be odd: an unknown
option, a size of 0 or less, a short leading dimension, a scalar of 0 or NaN, an operand of NaNs.
Sizes stay below 6, and operands have room for any of them, so no call leaves its memory.

An answer is the first status that is not success, or else 0 and a digest of each changed operand.
"""

from __future__ import annotations

import ctypes
import functools
import math
import random
import re
import zlib
from dataclasses import dataclass, field
from typing import Any, Callable, Iterable, Optional, Sequence, TypeVar

from elements import BY_LETTER, C32, C64, F32, F64, I32, I64, NATIVE, Kind

T = TypeVar("T")
SONAMES = {
    "cublasLt": "libcublasLt.so.13",
    "cublas": "libcublas.so.13",
    "cuda": "libcudart.so.13",
    "cudnn": "libcudnn.so.9",
    "cufft": "libcufft.so.12",
    "curand": "libcurand.so.10",
    "cusolver": "libcusolver.so.12",
    "cusparse": "libcusparse.so.12",
}
ROOM = 40  # The elements of an operand, and the stride of a batch.
WORK_BYTES = 1 << 26
SLOT_BYTES = 1 << 18
UNSET = -77


@functools.lru_cache(maxsize=None)
def function(name: str) -> Any:
    prefix = next(prefix for prefix in SONAMES if name.startswith(prefix))
    return getattr(ctypes.CDLL(SONAMES[prefix]), name)


def invoke(name: str, *arguments: Any) -> int:
    """Every integer travels in 64 bits, which serves narrower parameters too."""
    words = [each.address if isinstance(each, Operand) else each for each in arguments]
    words = [each.code if isinstance(each, Kind) else each for each in words]
    return int(function(name)(*(ctypes.c_int64(w) if isinstance(w, int) else w for w in words)))


def create(name: str, *arguments: Any) -> int:
    handle = ctypes.c_int64()
    status = invoke(name, ctypes.byref(handle), *arguments)
    if status != 0:
        raise Refused(status)
    return handle.value


@functools.lru_cache(maxsize=None)
def shared(creator: str) -> int:
    return create(creator)


@functools.lru_cache(maxsize=None)
def device_memory(purpose: str) -> int:
    return create("cudaMalloc", WORK_BYTES)


def copy(target: Any, source: Any, size: int) -> None:
    if invoke("cudaMemcpy", target, source, size, 4) != 0:
        raise DeviceFailed


class Refused(Exception):
    """Its argument is a status that is not success."""


class DeviceFailed(Exception):
    pass


@dataclass
class Operand:
    kind: Kind
    initial: bytes
    address: int
    keep: Any = None
    # What CUDA specifies of the contents: which elements, and whether their signs and order too.
    places: Optional[Iterable[int]] = None
    has_signs: bool = True
    has_order: bool = True

    def __repr__(self) -> str:
        values = self.kind.unpack(self.initial)
        shown = ",".join(f"{value:.3g}" for value in values[: 2 if self.kind.tolerance else 12])
        return f"{self.kind}[{shown}]"

    def read(self) -> bytes:
        if self.keep is not None:
            return bytes(self.keep.raw[: len(self.initial)])
        data = ctypes.create_string_buffer(len(self.initial))
        copy(data, self.address, len(self.initial))
        return data.raw

    def specified(self, data: bytes) -> list[float]:
        parts, width = self.kind.unpack(data), self.kind.parts
        elements = [parts[at:at + width] for at in range(0, len(parts), width)]
        if self.places is not None:
            elements = [elements[place] for place in self.places]
        if not self.has_signs:
            elements = [[math.hypot(*element)] for element in elements]
        elements = [e if all(map(math.isfinite, e)) else [math.nan] * len(e) for e in elements]
        return [p for each in (elements if self.has_order else sorted(elements)) for p in each]

    def digest(self, values: Sequence[float]) -> str:
        """A hash of integers; or a weighted sum of numbers, and a hash of where the NaNs are."""
        if not self.kind.tolerance:
            return str(values[0]) if len(values) == 1 else "#" + hashed(values)
        gaps = [at for at, value in enumerate(values) if math.isnan(value)]
        total = sum(v * math.sin(at + 1) for at, v in enumerate(values) if not math.isnan(v))
        return f"{total:.7g}" + ("#" + hashed(gaps) if gaps else "")

    def matches(self, values: Sequence[float], digest: str) -> bool:
        own = self.digest(values)
        if not self.kind.tolerance or own.partition("#")[2] != digest.partition("#")[2]:
            return own == digest
        norm = math.hypot(1, *(value for value in values if not math.isnan(value)))
        gap = float(own.partition("#")[0]) - float(digest.partition("#")[0])
        return abs(gap) <= self.kind.tolerance * norm


def hashed(numbers: Sequence[float]) -> str:
    return f"{zlib.crc32(repr(list(numbers)).encode()) % 65536:x}"


def block(rows: int, columns: int, ld: int, count: int = 1, stride: int = 0) -> list[int]:
    return [
        abs(item * stride + column * ld + row)
        for item in range(count)
        for column in range(columns)
        for row in range(rows)
    ]


class Case:
    def __init__(self, routine: str, index: int) -> None:
        self.draw_unit = random.Random(zlib.crc32(f"{routine} {index}".encode())).random
        self.risk = 0.14 if index % 2 else 0.0
        # `?` stands for the letter of any type, and [CZ] for one of those.
        letters = re.search(r"\?|\[(\w+)\]", routine)
        letter = self.pick(letters[1] or "SDCZ") if letters else "S"
        self.name = routine.replace(letters[0], letter) if letters else routine
        self.kind = BY_LETTER[letter.upper()]
        self.scalars_on_device = False
        self.operands: list[Operand] = []
        self.sizes: list[int] = []
        self.info: Optional[Operand] = None  # If it ends up other than 0, it is the whole answer.
        self.log: list[str] = []

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.draw_unit() * len(choices))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.draw_unit())

    def is_odd(self) -> bool:
        return self.draw_unit() < self.risk

    def choose(self, ordinary: Sequence[T], odd: Sequence[T]) -> T:
        return self.pick(odd if self.is_odd() else ordinary)

    def numbers(self, count: int, kind: Kind) -> list[float]:
        if kind in NATIVE:
            draws = [2 * self.draw_unit() - 1 for _ in range(count * kind.parts)]
            return [draw + math.copysign(0.5, draw) for draw in draws]
        exact = [-1.5, -1, -0.5, 0.5, 0.75, 1, 1.25] if kind.tolerance else [-3, -2, -1, 1, 2, 3]
        return [self.pick(exact) for _ in range(count * kind.parts)]

    def place(self, parts: Sequence[float], kind: Kind, on_host: bool = False) -> Operand:
        data = kind.pack(parts)
        if on_host:
            room = ctypes.create_string_buffer(data, len(data) + 64)
            operand = Operand(kind, data, ctypes.addressof(room), room)
        else:
            address = device_memory("operands") + SLOT_BYTES * (len(self.operands) + 1)
            operand = Operand(kind, data, address)
            copy(address, data, len(data))
        self.operands.append(operand)
        return operand

    def call(self, name: str, *arguments: Any) -> None:
        self.log.append(f"{name}{arguments}")
        status = invoke(name, *arguments)
        if status != 0:
            raise Refused(status)

    def draw(self, signature: str) -> list[Any]:
        """The arguments that the methods of these names give."""
        drawn = [getattr(self, word)() for word in signature.split()]
        return [each for one in drawn for each in (one if isinstance(one, tuple) else [one])]

    # Options and sizes.

    def op(self) -> int:
        return self.choose([0, 1, 2], [3, 7])

    def flag(self) -> int:
        return self.choose([0, 1], [2, 7])

    def size(self) -> int:
        self.sizes.append(self.choose([1, 2, 3, 4, 5], [0, 0, -1]))
        return self.sizes[-1]

    def count(self) -> int:
        return self.choose([1, 2, 3], [0, -1])

    def band(self) -> int:
        return self.choose([0, 1, 2], [-1])

    def ld(self) -> int:
        return self.choose([5, 6, 7], [-1, 0, 1, 2, 3])

    def stride(self) -> int:
        return ROOM

    # Scalars and results, which are where the pointer mode says.

    def scalar(self, kind: Optional[Kind] = None, may_be_nan: bool = True) -> Operand:
        kind = kind or self.kind
        odd = [0, 0, 0, 1, math.nan if kind.tolerance and may_be_nan else 0]
        special = self.pick(odd) if self.is_odd() or self.is_odd() else None
        parts = self.numbers(1, kind) if special is None else [special, 0][: kind.parts]
        return self.place(parts, kind, not self.scalars_on_device)

    def real(self) -> Operand:
        return self.scalar(self.kind.real)

    def result(self, kind: Optional[Kind] = None) -> Operand:
        kind = kind or self.kind
        return self.place([UNSET] * kind.parts, kind, not self.scalars_on_device)

    def real_result(self) -> Operand:
        return self.result(self.kind.real)

    def position(self) -> Operand:
        return self.result(I32)

    # Operands.

    def finite(self, kind: Optional[Kind] = None, count: int = ROOM) -> Operand:
        return self.place(self.numbers(count, kind or self.kind), kind or self.kind)

    def array(self, kind: Optional[Kind] = None, count: int = ROOM) -> Operand:
        kind = kind or self.kind
        if self.is_odd() and kind.tolerance:
            return self.place([math.nan] * count * kind.parts, kind)
        return self.finite(kind, count)

    def integers(self, count: int = 16, kind: Kind = I32) -> Operand:
        return self.place([UNSET] * count, kind)

    def step(self) -> int:
        return self.choose([1, 1, 2, -1, -2], [0])

    def vector(self) -> tuple[Operand, int]:
        return self.array(count=12), self.step()

    def matrix(self) -> tuple[Operand, int]:
        return self.array(), self.ld()

    def general(self) -> tuple[Operand, int]:
        return self.finite(), self.ld()

    def definite_parts(self, ld: int) -> list[float]:
        """Each triangle is that of another Hermitian matrix with a dominant diagonal."""
        parts = self.numbers(ROOM, self.kind)
        for row in range(5):
            at = row * (max(ld, 0) + 1) * self.kind.parts
            parts[at:at + self.kind.parts] = [9 + 3 * row + parts[at], 0][: self.kind.parts]
        return parts

    def definite(self) -> tuple[Operand, int]:
        ld = self.ld()
        return self.place(self.definite_parts(ld), self.kind), ld

    def doubtful_parts(self, ld: int) -> list[float]:
        parts = self.definite_parts(ld)
        if self.pick([0, 0, 1]):
            parts[self.pick(range(3)) * (max(ld, 0) + 1) * self.kind.parts] = self.pick(
                [-1, 0, math.nan]
            )
        return parts

    def addresses(self, items: Iterable[Operand]) -> Operand:
        return self.place([item.address for item in items], I64)

    def arrays(self, kind: Optional[Kind] = None) -> Operand:
        return self.addresses([self.finite(kind) for _ in range(3)])

    def matrices(self) -> tuple[Operand, int]:
        return self.arrays(), self.ld()

    def strided(self) -> tuple[Operand, int, int]:
        return self.array(count=3 * ROOM), self.ld(), ROOM

    def pivots(self, kind: Kind = I32, count: int = 1) -> Operand:
        """For a matrix whose order is the first size."""
        order = max(self.sizes[0], 1)
        rows = [self.pick(range(row, order)) + 1 for _ in range(count) for row in range(order)]
        return self.place(rows, kind)

    def by_value(self, number: float, kind: Optional[Kind] = None) -> Any:
        kind = kind or self.kind
        part = ctypes.c_float if kind in (F32, C32) else ctypes.c_double
        assert kind in (F32, F64, C32, C64)
        fields = [(name, part) for name in "xy"[: kind.parts]]
        return type("Number", (ctypes.Structure,), {"_fields_": fields})(number)


@dataclass
class Suite:
    """The routines of a library, each with how many calls of it are made."""

    routines: dict[str, tuple[Callable[[Any], None], int]] = field(default_factory=dict)

    def add(self, names: str, count: int) -> Callable[[Callable[[Any], None]], Any]:
        def register(body: Callable[[Any], None]) -> Any:
            self.routines.update({name: (body, count) for name in names.split()})
            return body

        return register
