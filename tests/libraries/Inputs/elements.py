"""The types of the libraries' elements, and their bytes."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from typing import Sequence


def byte_floats(mantissa: int, has_infinity: bool) -> list[float]:
    """The value of each 8-bit float."""
    top, bias = 127 >> mantissa, 63 >> mantissa
    values = []
    for bits in range(128):
        exponent, fraction = bits >> mantissa, bits % 2**mantissa / 2**mantissa
        is_special = exponent == top if has_infinity else bits == 127
        value = (fraction + (exponent > 0)) * 2.0 ** (max(exponent, 1) - bias)
        values.append(math.nan if is_special else value)
    return values + [-value for value in values]


BYTE_FLOATS = {"e4m3": byte_floats(3, False), "e5m2": byte_floats(2, True)}


@dataclass(frozen=True)
class Kind:
    name: str
    code: int  # Its cudaDataType.
    form: str  # The letter for `struct`, where there is one.
    tolerance: float  # Relative to an operand's norm. Integers have none.
    parts: int = 1

    def __repr__(self) -> str:
        return self.name

    @property
    def size(self) -> int:
        return struct.calcsize(self.form) * self.parts

    @property
    def real(self) -> Kind:
        return {C32: F32, C64: F64, C16: F16}.get(self, self)

    @property
    def complex(self) -> Kind:
        return {F32: C32, F64: C64, F16: C16}.get(self, self)

    def pack(self, parts: Sequence[float]) -> bytes:
        """Narrow types are only given numbers that they hold exactly."""
        if self.name in BYTE_FLOATS:
            table = BYTE_FLOATS[self.name]
            return bytes(127 if math.isnan(part) else table.index(part) for part in parts)
        if self is BF16:
            return b"".join(struct.pack("f", part)[2:] for part in parts)
        numbers = parts if self.tolerance else [int(part) for part in parts]
        return struct.pack(f"{len(parts)}{self.form}", *numbers)

    def unpack(self, data: bytes) -> list[float]:
        numbers = struct.unpack(f"{len(data) // struct.calcsize(self.form)}{self.form}", data)
        if self.name in BYTE_FLOATS:
            return [BYTE_FLOATS[self.name][number] for number in numbers]
        if self is BF16:
            return [struct.unpack("f", struct.pack("I", bits << 16))[0] for bits in numbers]
        return list(numbers)


F32, F64 = Kind("f32", 0, "f", 2e-4), Kind("f64", 1, "d", 2e-6)
C32, C64 = Kind("c32", 4, "f", 2e-4, 2), Kind("c64", 5, "d", 2e-6, 2)
F16, C16 = Kind("f16", 2, "e", 2e-3), Kind("c16", 6, "e", 4e-3, 2)
BF16 = Kind("bf16", 14, "H", 1e-2)
E4M3, E5M2 = Kind("e4m3", 28, "B", 2e-2), Kind("e5m2", 29, "B", 2e-2)
I8, I32, I64 = Kind("i8", 3, "b", 0), Kind("i32", 10, "i", 0), Kind("i64", 24, "q", 0)
BY_LETTER = {"S": F32, "D": F64, "C": C32, "Z": C64}
NATIVE = list(BY_LETTER.values())
