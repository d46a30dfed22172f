// Exact floating-point instructions and conversions, in each type and rounding mode.
#define ROWS(BITS, REAL) \
  REAL("add.rz.f32 d, a, b;") \
  REAL("add.rm.ftz.sat.f32 d, a, b;") \
  REAL("sub.rp.f64 dl, al, bl;") \
  REAL("mul.ftz.f32 d, a, b;") \
  REAL("mul.rm.f64 dl, al, bl;") \
  REAL("fma.rn.sat.f32 d, a, b, c;") \
  REAL("mad.rp.f32 d, a, b, c;") \
  REAL("fma.rz.f64 dl, al, bl, cl;") \
  REAL("div.rn.ftz.f32 d, a, b;") \
  REAL("div.rm.f64 dl, al, bl;") \
  REAL("rcp.rp.f32 d, a;") \
  REAL("sqrt.rz.f32 d, a;") \
  REAL("sqrt.rn.f64 dl, al;") \
  REAL("abs.ftz.f32 d, a;") \
  REAL("neg.f64 dl, al;") \
  REAL("copysign.f32 d, a, b;") \
  REAL("min.f32 d, a, b;") \
  REAL("max.ftz.NaN.f32 d, a, b;") \
  REAL("min.xorsign.abs.f32 d, a, b;") \
  REAL("max.f64 dl, al, bl;") \
  BITS("add.f16 dh, ah, bh;") \
  BITS("sub.ftz.sat.f16x2 d, a, b;") \
  BITS("mul.bf16x2 d, a, b;") \
  BITS("fma.rn.f16 dh, ah, bh, ch;") \
  BITS("fma.rn.relu.f16x2 d, a, b, c;") \
  BITS("fma.rn.bf16x2 d, a, b, c;") \
  BITS("neg.f16x2 d, a;") \
  BITS("abs.bf16 dh, ah;") \
  BITS("min.f16 dh, ah, bh;") \
  BITS("max.NaN.bf16x2 d, a, b;") \
  BITS("setp.ne.f32 q, a, b;") \
  BITS("setp.equ.ftz.f32 q, a, b;") \
  BITS("setp.gtu.f64 q, al, bl;") \
  BITS("setp.num.and.f64 q, al, bl, p;") \
  BITS("setp.leu.f16x2 p|q, a, b; selp.b32 d, 1, 0, p;") \
  BITS("set.lt.f16x2.f16x2 d, a, b;") \
  BITS("set.geu.u32.bf16x2 d, a, b;") \
  BITS("slct.ftz.b32.f32 d, a, b, c;") \
  BITS("testp.normal.f32 q, a;") \
  BITS("testp.subnormal.f64 q, al;") \
  BITS("testp.finite.f32 q, a;") \
  BITS("testp.notanumber.f64 q, al;") \
  BITS("cvt.rni.u32.f32 d, a;") \
  BITS("cvt.rpi.ftz.s64.f32 dl, a;") \
  BITS("cvt.rmi.u64.f64 dl, al;") \
  BITS("cvt.rzi.s32.f64 d, al;") \
  BITS("cvt.rni.s16.f64 dh, al;") \
  BITS("cvt.rzi.u8.f64 dh, al;") \
  BITS("cvt.rni.s8.f32 d, a;") \
  BITS("cvt.rmi.u16.f16 dh, ah;") \
  BITS("cvt.rzi.s64.bf16 dl, ah;") \
  BITS("cvt.rz.f32.u32 d, a;") \
  BITS("cvt.rp.f64.s64 dl, al;") \
  BITS("cvt.rn.f32.s8 d, ah;") \
  BITS("cvt.rm.f16.s32 dh, a;") \
  BITS("cvt.rn.bf16.u64 dh, al;") \
  REAL("cvt.rm.ftz.f32.f64 d, al;") \
  REAL("cvt.ftz.f64.f32 dl, a;") \
  REAL("cvt.rni.sat.f64.f64 dl, al;") \
  REAL("cvt.f32.f16 d, ah;") \
  REAL("cvt.f32.bf16 d, ah;") \
  BITS("cvt.rmi.f16.f16 dh, ah;") \
  BITS("cvt.rn.f16.f32 dh, a;") \
  BITS("abs.f64 al, al; min.f64 al, al, 1e9; cvt.rn.f16.f64 dh, al;") \
  BITS("cvt.rp.bf16.f32 dh, a;") \
  BITS("cvt.rn.relu.satfinite.f16x2.f32 d, a, b;") \
  BITS("cvt.rz.relu.bf16x2.f32 d, a, b;") \
  REAL("cvt.rna.tf32.f32 d, a;") \
  REAL("cvt.rn.tf32.f32 d, a;") \
  BITS("cvt.rn.satfinite.e4m3x2.f32 dh, a, b;") \
  BITS("cvt.rn.satfinite.relu.e5m2x2.f16x2 dh, a;") \
  BITS("cvt.rn.f16x2.e4m3x2 d, ah;") \
  BITS("cvt.rn.f16x2.e5m2x2 d, ah;")

#include "parts/instruction_table.h"

const Input inputs[] = {
    {0x0000, 0x00000000, 0x0000000000000000}, {0x8000, 0x80000000, 0x8000000000000000},
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xc100, 0xc0200000, 0xc004000000000000},
    {0x34cd, 0x3e99999a, 0x3fd3333333333333}, {0x5bfc, 0x437f8000, 0x406ff00000000000},
    {0xb555, 0xbeaaaaab, 0xbfd5555555555555}, {0x7c00, 0x7f800000, 0x7ff0000000000000},
    {0xfc00, 0xff800000, 0xfff0000000000000}, {0x7e01, 0x7fc07e01, 0x7ff8000000000001},
    {0x0003, 0x00018003, 0x0000000000000003}, {0x8400, 0x80800400, 0x8010000000000000},
    {0x7bff, 0x7f7fffff, 0x7fefffffffffffff}, {0x3c01, 0x477fef00, 0x41effffffff00000},
    {0xd3a7, 0xcf32d05e, 0xb7a16c262777579c}, {0x1801, 0x3f803000, 0x3ff0020000001000},
};

int main(int, char** argv) { return run_table(inputs, argv[1]); }
