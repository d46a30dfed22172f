// Integer, bit and comparison instructions on the edges of their ranges.
#define ROWS(BITS, REAL) \
  BITS("add.sat.s32 d, a, b;") \
  BITS("sub.sat.s32 d, a, b;") \
  BITS("add.u16x2 d, a, b;") \
  BITS("sub.s16 dh, ah, bh;") \
  BITS("add.cc.u64 dl, al, bl; addc.cc.u32 d, a, b; addc.u32 d, d, c;") \
  BITS("sub.cc.u64 dl, al, bl; subc.cc.u32 d, a, b; subc.u32 d, d, c;") \
  BITS("sub.cc.u32 d, a, b; addc.u32 d, 0, 0;") \
  BITS("add.cc.u32 d, a, b; subc.u32 d, 0, 0;") \
  BITS("mad.lo.cc.u64 dl, al, bl, cl; madc.hi.cc.s32 d, a, b, c; addc.u32 d, d, 0;") \
  BITS("mul.hi.s16 dh, ah, bh; mul.hi.u32 d, a, b;") \
  BITS("mul.hi.s64 dl, al, bl; mul.lo.u16 dh, ah, bh;") \
  BITS("mul.wide.s16 d, ah, bh;") \
  BITS("mad.wide.s32 dl, a, b, cl;") \
  BITS("mad.hi.u64 dl, al, bl, cl;") \
  BITS("mad.hi.sat.s32 d, a, b, c;") \
  BITS("mul24.hi.s32 d, a, b;") \
  BITS("mul24.lo.u32 d, a, b;") \
  BITS("mad24.hi.u32 d, a, b, c;") \
  BITS("mad24.hi.sat.s32 d, a, b, c;") \
  BITS("div.s32 d, a, b;") \
  BITS("rem.s32 d, a, b;") \
  BITS("or.b64 bl, bl, 1; div.s64 dl, al, bl;") \
  BITS("or.b16 bh, bh, 1; rem.u16 dh, ah, bh;") \
  BITS("sad.s32 d, a, b, c; sad.u16 dh, ah, bh, ch;") \
  BITS("abs.s32 d, a; neg.s16 dh, ah;") \
  BITS("min.s16x2 d, a, b; max.u16 dh, ah, bh;") \
  BITS("max.relu.s16x2 d, a, b;") \
  BITS("min.relu.s32 d, a, b;") \
  BITS("dp4a.s32.u32 d, a, b, c;") \
  BITS("dp2a.hi.u32.s32 d, a, b, c;") \
  BITS("popc.b64 d, al; cnot.b16 dh, ah;") \
  BITS("clz.b32 d, a;") \
  BITS("brev.b64 dl, al;") \
  BITS("bfind.s64 d, al;") \
  BITS("bfind.shiftamt.s32 d, a;") \
  BITS("and.b32 b, b, 31; rem.s32 c, c, 5; fns.b32 d, a, b, c;") \
  BITS("bfe.u32 d, a, b, c;") \
  BITS("bfe.s32 d, a, b, c;") \
  BITS("and.b32 b, b, 255; and.b32 c, c, 255; bfe.s64 dl, al, b, c;") \
  BITS("bfi.b32 d, a, 0x5a5a5a5a, b, c;") \
  BITS("and.b32 b, b, 255; and.b32 c, c, 255; bfi.b64 dl, al, cl, b, c;") \
  BITS("bmsk.clamp.b32 d, a, b;") \
  BITS("bmsk.wrap.b32 d, a, b;") \
  BITS("szext.clamp.s32 d, a, b;") \
  BITS("szext.wrap.u32 d, a, b;") \
  BITS("shl.b16 dh, ah, b; shr.s32 d, a, b;") \
  BITS("shr.u64 dl, al, b; shr.s16 dh, ah, b;") \
  BITS("shf.l.clamp.b32 d, a, b, c;") \
  BITS("shf.r.wrap.b32 d, a, b, c;") \
  BITS("lop3.b32 d, a, b, c, 0xd2;") \
  BITS("lop3.or.b32 d|q, a, b, c, 0x80, p;") \
  BITS("prmt.b32 d, a, b, c;") \
  BITS("prmt.b32.f4e d, a, b, c;") \
  BITS("prmt.b32.b4e d, a, b, c;") \
  BITS("prmt.b32.ecl d, a, b, c;") \
  BITS("prmt.b32.ecr d, a, b, c;") \
  BITS("prmt.b32.rc16 d, a, b, c;") \
  BITS("setp.le.xor.s16 q, ah, bh, !p;") \
  BITS("setp.hi.or.u64 p|q, al, bl, p;") \
  BITS("set.ge.u32.s64 d, al, bl;") \
  BITS("set.lo.and.f32.u32 d, a, b, p;") \
  BITS("slct.b64.s32 dl, al, bl, c;") \
  BITS("selp.b16 dh, ah, 0x1234, p; not.pred q, p;") \
  BITS("cvt.s8.s32 dh, a; cvt.s32.s8 d, bh;") \
  BITS("cvt.sat.u16.s64 dh, al; cvt.sat.s32.u32 d, a;") \
  BITS("cvt.sat.u64.s16 dl, ah;") \
  BITS("cvt.sat.s8.u16 d, ah;") \
  BITS("cvt.u64.s32 dl, a;") \
  BITS("cvt.pack.sat.s16.s32 d, a, b;") \
  BITS("cvt.pack.sat.u8.s32.b32 d, a, b, c;") \
  BITS("cvt.pack.sat.s4.s32.b32 d, a, b, c;") \
  BITS("mov.b64 {_, dh, ah, _}, al; mov.b32 d, {ah, bh};") \
  BITS("{ .reg .v2 .b32 v; mov.v2.b32 v, {a, b}; sub.u32 d, v.y, v.x; } mov.b64 dl, {0, d};") \
  BITS("add.u32 d, a, (1 << 4 | 3) * -2 + WARP_SZ;")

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
