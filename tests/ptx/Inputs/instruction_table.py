"""Runs the rows of a conformance case such as ptx/integer_instructions.cu as a PTX module.

It prints what the case prints; conformance/ptx/parts/instruction_table.h explains the rows.
"""

import re
import struct
import sys
from pathlib import Path

from nvcc_host import PTX, Dim3, Program, container, entry

START = """
.version 8.8
.target sm_90
.address_size 64
.visible .entry rows(.param .u64 data) {
  .reg .b16 ah, bh, ch, dh;
  .reg .b32 a, b, c, d, i;
  .reg .b64 al, bl, cl, dl, base, out, pa, pb, pc;
  .reg .pred p, q;
  ld.param.u64 base, [data];
  mov.u32 a, %tid.x; mov.u32 b, %ctaid.x; mov.u32 c, %ctaid.y;
  mad.wide.u32 pa, a, 16, base; mad.wide.u32 pb, b, 16, base; mad.wide.u32 pc, c, 16, base;
  mad.lo.u32 i, c, 16, b; mad.lo.u32 i, i, 16, a; mad.wide.u32 out, i, 16, base;
"""
LOADS = "".join(f"ld.b16 {x}h, [p{x}]; ld.b32 {x}, [p{x}+4]; ld.b64 {x}l, [p{x}+8];" for x in "abc")
ROW = LOADS + """
  setp.lt.s32 p, c, 0; mov.b16 dh, 0; mov.b32 d, 0; mov.b64 dl, 0; mov.pred q, 0;
  %s
  @q xor.b16 dh, dh, 1; st.b16 [out+256], dh; st.b32 [out+260], d; st.b64 [out+264], dl;
  add.u64 out, out, 65536;
"""
RECORD = struct.Struct("<H2xIQ")
TRIPLES, ALL_ONES = 16 ** 3, 2 ** 64 - 1


def hash_of(records: bytes, has_one_nan: bool) -> int:
    total = 0
    for half, word, wide in RECORD.iter_unpack(records):
        if has_one_nan and word & 0x7FFFFFFF > 0x7F800000:
            word = 0x7FFFFFFF
        if has_one_nan and wide << 1 & ALL_ONES > 0xFFE << 52:
            wide = ALL_ONES
        result = wide ^ word ^ half << 32
        total = ((total ^ result ^ total >> 29) * 0x9E3779B97F4A7C15 + 1) & ALL_ONES
    return total


def main() -> None:
    case = Path(sys.argv[1]).read_text()
    rows = re.findall(r'(BITS|REAL)\("(.*)"\)', case)
    inputs = b"".join(RECORD.pack(*(int(number, 16) for number in numbers))
                      for numbers in re.findall(r"\{(0x\w+), (0x\w+), (0x\w+)\}", case))
    text = START + "".join(ROW % row for _, row in rows) + "}"
    program = Program("libcudart.so.13", [container(entry(PTX, 90, text.encode()))], ["rows"])
    row_size = TRIPLES * RECORD.size
    _, data = program.launch("rows", Dim3(16, 16, 1), 16, inputs + bytes(len(rows) * row_size))
    for index, (kind, row) in enumerate(rows):
        start = len(inputs) + index * row_size
        print(f"{hash_of(data[start:start + row_size], kind == 'REAL'):016x} {row}")


if __name__ == "__main__":
    main()
