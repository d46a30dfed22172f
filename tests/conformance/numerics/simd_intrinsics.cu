// The SIMD video intrinsics and the fused minimums and maximums, on special and random words.
#include "parts/sweep.h"

__device__ const unsigned special[] = {0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x80808080, 0x7f7f7f7f,
                                       0x80007fff, 0x7fff8000, 0x00ff01fe, 0x817f0180, 0xfffe0001};
struct Inputs : Words {
  bool high, low;
  __device__ Inputs(unsigned t) : Words(t, special) {}
};

#define SIGN(X, s, n) X(__vadd##s##n(a, b)) X(__vsub##s##n(a, b))
#define ORDERED(X, s) X(__vabsdiff##s(a, b)) X(__vavg##s(a, b)) X(__vmax##s(a, b)) X(__vmin##s(a, b)) X(__vsad##s(a, b)) \
  X(__vcmpgt##s(a, b)) X(__vcmple##s(a, b)) X(__vsetge##s(a, b)) X(__vsetlt##s(a, b))
#define VIDEO(X, n) SIGN(X, , n) SIGN(X, ss, n) SIGN(X, us, n) ORDERED(X, s##n) ORDERED(X, u##n) X(__vhaddu##n(a, b)) \
  X(__vcmpeq##n(a, b)) X(__vsetne##n(a, b)) X(__vneg##n(a)) X(__vnegss##n(a)) X(__vabs##n(a)) X(__vabsss##n(a))
#define FUSED(X, t) X(__vimax3_##t(a, b, c)) X(__vimin3_##t(a, b, c)) X(__viaddmax_##t(a, b, c)) X(__viaddmin_##t(a, b, c))
#define SWEEP(X) X(a) X(b) X(c) VIDEO(X, 2) VIDEO(X, 4) FUSED(X, s32) FUSED(X, u32) FUSED(X, s16x2) FUSED(X, u16x2) \
  FUSED(X, s32_relu) FUSED(X, s16x2_relu) X(__vimin_s32_relu(a, b)) X(__vimax_s16x2_relu(a, b)) \
  X(__vibmax_s32(a, b, &low)) X(low) X(__vibmin_u32(a, b, &low)) X(low) X(__vibmin_s16x2(a, b, &high, &low)) X(high * 2 + low)
SWEEP_MAIN(Inputs, SWEEP)
