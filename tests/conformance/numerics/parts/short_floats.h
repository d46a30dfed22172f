// What half and bfloat16 share. A case defines One, Two, N(before, after) and `special`.
#include "sweep.h"

struct Inputs : Words {
  One x, y, z;
  Two p, q, r;
  float f;
  long long l;
  __device__ Inputs(unsigned t) : Words(t, special) {
    // Half of the random values are made alike in size, so that their sums cancel and round.
    if (t >= Count / 2) b = b & 0x8fff8fff | a & 0x70007000;
    x = N(__ushort_as_, )(a), y = N(__ushort_as_, )(b), z = N(__ushort_as_, )(c);
    p = Two(x, y), q = Two(y, z), r = Two(z, x);
    f = __uint_as_float(t % 2 ? a << 16 | c >> 16 : __float_as_uint(x) + (c >> 28 << 12) - (b & 1));
    l = (long long)(1ull * c << 32 | (t % 2 ? b : t & 2)) >> t % 64;
  }
};

#define MODES(X, before, after, value) \
  X(N(before, after##_rn)(value)) X(N(before, after##_rz)(value)) X(N(before, after##_ru)(value)) X(N(before, after##_rd)(value))
#define SWEEP(X) X(p) X(z) X(f) X(l) \
  MODES(X, __float2, , f) MODES(X, __int2, , l) MODES(X, __ull2, , l) MODES(X, __, 2int, x) \
  X(One(l)) X(One(f * (1 + 0x1p-40))) X(N(__ushort2, _rn)(a)) X(N(__, 22float2)(p)) \
  X(N(__, 2uint_ru)(x)) X(N(__, 2short_rn)(x)) X(N(__, 2ushort_rd)(x)) X(N(__, 2ll_rz)(x)) X(N(__, 2ull_rn)(x)) \
  X(N(__, 2char_rz)(x)) X(N(__, 2uchar_rz)(x)) X(bool(x)) \
  X(x + y) X(x - y) X(x * z) X(x / y) X(-x) X(__habs(x)) X(-p) X(__habs2(p)) X(p / q) \
  X(__hadd_sat(x, y)) X(__hsub2_sat(p, q)) X(__hmul_sat(x, z)) X(__hfma(x, y, z)) X(__hfma2(p, q, r)) \
  X(__hfma_sat(x, y, z)) X(__hfma_relu(x, y, z)) X(__hcmadd(p, q, r)) \
  X(__hmax(x, y)) X(__hmin2(p, q)) X(__hmax2_nan(p, q)) X(__hmin_nan(x, y)) \
  X(__heq2(p, q)) X(__hne2(p, q)) X(__hltu2(p, q)) X(__hge2_mask(p, q)) X(__hneu2_mask(p, q)) X(__hbleu2(p, q)) \
  X((x == y) + 2 * (x != y) + 4 * (x > y) + 8 * (p != q) + 16 * (p < q)) X(__hisinf(x)) X(__hisnan2(p)) \
  X(hceil(x)) X(h2floor(p)) X(hrint(x)) X(htrunc(x)) X(hsqrt(x)) X(hrcp(x)) X(hrsqrt(x)) \
  X(hexp(x)) X(hexp2(x)) X(hexp10(x)) X(hlog(x)) X(hlog2(x)) X(hlog10(x)) X(hsin(x)) X(hcos(x)) X(htanh(x)) \
  X(__shfl_xor_sync(~0u, p, 3)) X(__shfl_down_sync(~0u, x, 2, 8)) X(N(__lows2, 2)(p, r)) X(N(__high2, 2)(q)) X(++x) X(--p)
SWEEP_MAIN(Inputs, SWEEP)
