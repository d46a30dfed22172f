// The video instructions, with their selectors, saturation and second operations.
#define ROWS(BITS, REAL) \
  BITS("vadd.s32.u32.s32.sat d, a.b1, b;") \
  BITS("vsub.u32.u32.u32.add d, a.b0, b.h1, c;") \
  BITS("vabsdiff.u32.s32.s32.add d, a, b, c;") \
  BITS("vabsdiff.s32.u32.s32.sat d, a, b;") \
  BITS("vmin.s32.s32.s32.max d, a, b.b1, c;") \
  BITS("vmax.u32.u32.u32.min d, a.h0, b, c;") \
  BITS("vshl.u32.u32.u32.clamp d, a, b;") \
  BITS("vshl.u32.u32.u32.wrap.add d, a.b2, b.b0, c;") \
  BITS("vshl.s32.s32.u32.sat.clamp d, a.b0, b.b0;") \
  BITS("vshr.s32.s32.u32.wrap d, a, b;") \
  BITS("vshr.u32.u32.u32.clamp.add d, a, b, c;") \
  BITS("vset.s32.u32.lt d, a, b;") \
  BITS("vset.u32.u32.ge.add d, a.b1, b.h0, c;") \
  BITS("vmad.u32.u32.u32 d, a.h0, b.b3, c;") \
  BITS("vmad.s32.s32.u32.sat d, a.h1, b.h0, -c;") \
  BITS("vmad.s32.s32.s32.shr7 d, -a.h0, b.b0, c;") \
  BITS("vadd2.s32.s32.s32.sat d, a, b, c;") \
  BITS("vavrg2.s32.s32.s32 d, a, b, c;") \
  BITS("vabsdiff2.u32.u32.u32.add d, a, b, c;") \
  BITS("vmin2.s32.s32.u32 d.h1, a, b, c;") \
  BITS("vset2.s32.s32.le d, a, b, c;") \
  BITS("vadd4.u32.u32.u32.sat d, a, b, c;") \
  BITS("vsub4.s32.s32.s32 d.b31, a.b7201, b.b4436, c;") \
  BITS("vavrg4.u32.u32.u32 d, a, b, c;") \
  BITS("vabsdiff4.u32.u32.u32.add d, a, b, c;") \
  BITS("vmax4.s32.s32.s32.add d.b210, a, b, c;") \
  BITS("vset4.u32.s32.ne.add d, a, b, c;")

#include "parts/instruction_table.h"

const Input inputs[] = {
    {0x0000, 0x00000000, 0x0000000000000000}, {0x0001, 0x00000001, 0x0000000000000001},
    {0x0002, 0x00000002, 0x0000000000000002}, {0x0007, 0x00000007, 0x0000000000000007},
    {0x0010, 0x00000010, 0x000000000000003f}, {0x001f, 0x0000001f, 0x0000000000000040},
    {0x0020, 0x00000020, 0x0000000100000000}, {0x002d, 0x0000002d, 0x00000000ffffffff},
    {0x7fff, 0x7fffffff, 0x7fffffffffffffff}, {0x8000, 0x80000000, 0x8000000000000000},
    {0xffff, 0xffffffff, 0xffffffffffffffff}, {0xff80, 0xffffff83, 0xffffffffffffff38},
    {0x1234, 0x12345678, 0x123456789abcdef0}, {0x9abc, 0x9abcdef1, 0xfedcba9876543211},
    {0x0103, 0x00800103, 0x0000000080000000}, {0x80ff, 0x7f80ff05, 0xffffffff7fffffff},
};

int main(int, char** argv) { return run_table(inputs, argv[1]); }
