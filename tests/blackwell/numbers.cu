// The conversions, arithmetic and wide accesses that sm_100 adds.
// RUN: %wastecc -arch=sm_100a %s -o %t
// RUN: for engine in auto scalar; do %waste -d b200 --engine=$engine %t || exit; done
#include "../async/Inputs/async.h"

#include <cassert>
#include <cuda_fp4.h>

/// The bits of the register d, which has this width.
#define OF(width, text, ...)                                                                       \
  ({                                                                                               \
    unsigned bits;                                                                                 \
    asm volatile("{ .reg .b" #width " d; " text "; cvt.u32.u" #width " %0, d; }"                   \
                 : "=r"(bits)                                                                      \
                 : __VA_ARGS__);                                                                   \
    bits;                                                                                          \
  })

__global__ void convert() {
  const float x = (threadIdx.x - 512.0f) / 16;
  const auto mode = cudaRoundNearest;
  assert(OF(8, "cvt.rn.satfinite.e2m1x2.f32 d, %1, 0f3f800000", "f"(x)) ==
         __nv_cvt_float_to_fp4(x, __NV_E2M1, mode) * 16 + 2);
  assert(OF(16, "cvt.rn.satfinite.e2m3x2.f32 d, 0f00000000, %1", "f"(x)) ==
         __nv_cvt_float_to_fp6(x, __NV_E2M3, mode));
  assert(OF(16, "cvt.rn.satfinite.relu.e3m2x2.f32 d, %1, %1", "f"(x)) ==
         __nv_cvt_float_to_fp6(fmaxf(x, 0), __NV_E3M2, mode) * 0x101);
  // 5 is a tie, and a NaN gives the largest number.
  assert(OF(8, "cvt.rn.satfinite.e2m1x2.f32 d, %1, %2", "f"(-5.0f), "f"(NAN)) == 0xe7);
  assert(OF(32, ".reg .b8 a; cvt.u8.u32 a, %1; cvt.rn.f16x2.e2m1x2 d, a", "r"(0x7b)) == 0x4600be00);
  assert(OF(32, "cvt.rn.f16x2.e2m3x2 d, %1", "h"(short{0x1f21})) == 0x4780b000);
  assert(OF(32, "cvt.rn.f16x2.e3m2x2 d, %1", "h"(short{0x1f21})) == 0x4f00ac00);

  assert(OF(16, "cvt.rz.ue8m0x2.f32 d, %1, %2", "f"(3.0f), "f"(0.5f)) == 0x807e);
  assert(OF(16, "cvt.rp.ue8m0x2.f32 d, %1, %2", "f"(3.0f), "f"(3e38f)) == 0x81ff);
  assert(OF(16, "cvt.rp.satfinite.ue8m0x2.f32 d, %1, %2", "f"(NAN), "f"(3e38f)) == 0xfffe);
  assert(OF(16, "cvt.rp.ue8m0x2.bf16x2 d, %1", "r"(0x40403f80)) == 0x817f);
  assert(OF(32, "cvt.rn.bf16x2.ue8m0x2 d, %1", "h"(short{0x0080})) == 0x00404000);

  // A quarter of the way to the next number, it goes up for the last quarter of the random bits.
  const unsigned random = threadIdx.x << 6, goesUp = threadIdx.x >= 768;
  assert(OF(32, "cvt.rs.bf16x2.f32 d, %1, %2, %3", "f"(-1 - 0x1p-9f), "f"(2.0f),
            "r"(random << 16 | 0xffff)) == 0xbf804000 + (goesUp << 16));
  assert(OF(32, "cvt.rs.f16x2.f32 d, %1, %2, %3", "f"(0.0f), "f"(1 + 0x1p-12f), "r"(random >> 3)) ==
         0x3c00 + goesUp);
  const unsigned four = OF(16, "cvt.rs.satfinite.e2m1x4.f32 d, {%1, %2, %3, %3}, %4", "f"(9.0f),
                           "f"(-0.5f), "f"(2.25f), "r"(threadIdx.x * 0x10001 ^ threadIdx.x << 14));
  assert(four >> 8 == 0x79 && (four & 0xee) == 0x44);
  assert(OF(32, "cvt.rs.satfinite.e4m3x4.f32 d, {%1, %1, %2, %2}, %3", "f"(1.0625f), "f"(1.0625f),
            "r"(0xffff0000)) == 0x39393838);
}

__global__ void compute() {
  assert(OF(32, "fma.rn.f32.f16 d, %1, %1, %2", "h"(short{0x4200}), "f"(0.5f)) == __float_as_uint(9.5f));
  assert(OF(32, "sub.f32.bf16 d, %1, %2", "h"(short{0x4040}), "f"(0.5f)) == __float_as_uint(2.5f));
  const float own = threadIdx.x == 7 ? NAN : 3.0f - threadIdx.x;
  assert(OF(32, "redux.sync.max.f32 d, %1, -1", "f"(own)) == __float_as_uint(3));
  assert(OF(32, "redux.sync.max.abs.f32 d, %1, -1", "f"(own)) == __float_as_uint(28));
  assert(OF(32, "redux.sync.min.NaN.f32 d, %1, -1", "f"(own)) == 0x7fffffff);

  const float2 one{1, -1}, tiny{0x1p-30f, 0x1p-30f};
  const float2 up = __fadd2_ru(one, tiny), fused = __ffma2_rn(one, {2, 3}, __fmul2_rz(one, one));
  assert(up.x == 1 + 0x1p-23f && up.y == -1 + 0x1p-24f && fused.x == 3 && fused.y == -2);
  uint64_t packed;
  asm("add.rp.f32x2 %0, %1, %2;"
      : "=l"(packed)
      : "l"(__builtin_bit_cast(uint64_t, one)), "l"(__builtin_bit_cast(uint64_t, tiny)));
  assert(packed == __builtin_bit_cast(uint64_t, up));
}

__global__ void moveWide(int *numbers) {
  PTX("{ .reg .b32 r<8>; .reg .b64 w<4>;"
      "ld.global.L2::evict_last.v8.b32 {r0, r1, r2, _, r4, r5, r6, r7}, [%0];"
      "ld.global.nc.v4.b64 {w0, w1, w2, w3}, [%0];"
      "st.global.v8.b32 [%0 + 32], {r7, r6, _, r4, r2, r1, _, r0};"
      "st.global.v4.b64 [%0 + 64], {w3, w2, w1, w0}; }",
      "l"(numbers));
}

int main() {
  convert<<<1, 1024>>>();
  compute<<<1, 32>>>();
  int *numbers = counting(24);
  moveWide<<<1, 1>>>(numbers);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  const int expected[] = {8, 7, 11, 5, 3, 2, 15, 1, 7, 8, 5, 6, 3, 4, 1, 2};
  return std::memcmp(numbers + 8, expected, sizeof expected);
}
