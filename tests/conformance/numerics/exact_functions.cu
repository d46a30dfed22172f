// The library functions and intrinsics whose results are exact, on special and random values.
#include "parts/sweep.h"

__device__ const unsigned special[] = {0, 0x80000000, 1, 0x807fffff, 0x800000, 0x3f000000, 0x3effffff, 0x3f800000, 0xbfc00000,
                                       0x40200000, 0x4f000000, 0xdf000000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000, 0xffffffff};
// Which NaN an operation gives is not specified.
template <class T> __device__ T tidy(T x) { return x != x ? T(12345) : x; }

struct Inputs : Words {
  float x, y, z, whole;
  double d, e;
  long long l, m;
  int n;
  __device__ Inputs(unsigned t) : Words(t, special) {
    if (t >= Count / 2) a = (a & 0x8fffffff) + 0x38000000, b = (b & 0x87ffffff) + 0x3c000000;
    x = __uint_as_float(a), y = __uint_as_float(b), z = __uint_as_float(c);
    d = x * (t < 512 ? 1 : 1.0000001), e = y;
    l = 1ull * (a + 2 < 3 ? 5 : a) << 32 | c, m = int(b);
  }
};

// A GPU derives a remainder from a quotient of the same operands, and divides small 64-bit numbers
// in 32 bits. Both change what a divisor of zero gives, so both are avoided here.
#define SWEEP(X) X(a) X(b) X(c) \
  X(tidy(fminf(x, y))) X(tidy(fmaxf(x, y))) X(tidy(fmin(d, e))) X(tidy(fmax(d, e))) X(tidy(min(x, y))) X(tidy(fdimf(x, y))) \
  X(tidy(fmodf(x, y))) X(tidy(remainderf(x, y))) X(tidy(fmod(d, e))) X(tidy(nextafterf(x, y))) X(tidy(copysignf(x, y))) \
  X(tidy(roundf(x))) X(tidy(rintf(x))) X(tidy(round(d))) X(tidy(nearbyint(d))) X(lroundf(x)) X(llround(d)) X(llrintf(x)) X(lrint(d)) \
  X(tidy(frexpf(x, &n))) X(n) X(tidy(modff(x, &whole))) X(tidy(whole)) X(ilogbf(x)) X(ilogb(d)) X(tidy(logbf(x))) \
  X(tidy(ldexpf(x, int(c) >> 24))) X(tidy(scalbn(d, int(c) >> 20))) X(tidy(sqrtf(x))) X(tidy(x / y)) X(tidy(fmaf(x, y, z))) \
  X(__saturatef(x)) X(__fadd_rd(x, y)) X(__fmul_ru(x, y)) X(__fdiv_rz(x, y)) X(__fmaf_rz(x, y, z)) X(__fsqrt_ru(x)) X(__frsqrt_rn(x)) \
  X(tidy(__dadd_ru(d, e))) X(tidy(__dmul_rd(d, d))) X(tidy(__double2float_rz(d))) X(__ll2float_ru(l)) X(__ull2double_rz(l)) \
  X(__float2int_rn(x)) X(__float2uint_rd(x)) X(__float2ll_ru(x)) X(__double2int_rz(d)) X(__double2uint_rn(d)) X(__double2ull_ru(d)) \
  X(a / b) X(c % b) X(int(a) / int(b)) X(int(c) % int(b)) X(l / m) X(~l % m) X(1ull * l / m) X(1ull * ~l % m) \
  X(__mulhi(a, b)) X(__mul64hi(l, m)) X(__umul64hi(l, m)) X(__mul24(a, b)) X(__umul24(a, b)) X(__hadd(int(a), int(b))) X(__urhadd(a, b)) \
  X(__sad(a, b, c)) X(__byte_perm(a, b, c)) X(__funnelshift_l(a, b, c)) X(__funnelshift_rc(a, b, c % 40)) X(__brevll(l)) \
  X(__clzll(m)) X(__ffsll(l)) X(__fns(a, b % 32, int(c) >> 28)) X(__dp4a(int(a), int(b), int(c))) X(__dp2a_hi(a, b, c)) \
  X(__match_any_sync(~0u, a % 5)) X(__reduce_add_sync(~0u, a)) X(__reduce_min_sync(~0u, int(a))) X(__shfl_sync(~0u, l, b, 8))
SWEEP_MAIN(Inputs, SWEEP)
