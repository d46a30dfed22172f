// The exact bits of an H100's sparse sums, by mma.sp and wgmma, and the metadata of wgmma and of 4-bit elements.
// options: -d h100
// flags: -arch=compute_90a -code=sm_90a
#include "parts/accumulation.h"
#include "parts/mma.h"
#include "parts/wgmma.h"

#define D "{%0, %1, %2, %3}"
#define SPARSE "mma.sp::ordered_metadata.sync.aligned."
#define SMALL(name, selector) SPARSE name " " D ", {%4, %5}, {%8, %9}, " D ", %12, " #selector ";"
#define LARGE(name, selector) SPARSE name " " D ", {%4, %5, %6, %7}, {%8, %9, %10, %11}, " D ", %12, " #selector ";"
MMA_KERNEL(f16_k16, SMALL("m16n8k16.row.col.f32.f16.f16.f32", 0))
MMA_KERNEL(f16_k32, LARGE("m16n8k32.row.col.f32.f16.f16.f32", 0))
MMA_KERNEL(bf16_k32, LARGE("m16n8k32.row.col.f32.bf16.bf16.f32", 0))
MMA_KERNEL(tf32_k16, LARGE("m16n8k16.row.col.f32.tf32.tf32.f32", 0))
MMA_KERNEL(e4m3_k64, LARGE("m16n8k64.row.col.f32.e4m3.e4m3.f32", 0))
MMA_KERNEL(s4_k64, SMALL("m16n8k64.row.col.s32.s4.u4.s32", 1))
MMA_KERNEL(s4_k128, LARGE("m16n8k128.row.col.s32.u4.s4.s32", 0))
FLOAT_WGMMA(group_f16, 4, "sp.sync.aligned.m64n8k32.f32.f16.f16", "a, b, meta, 1, p, 1, -1, 0, 0")
FLOAT_WGMMA(group_bf16, 4, "sp.sync.aligned.m64n8k32.f32.bf16.bf16", "{a0, a1, a2, a3}, b, meta, 0, p, 1, 1, 0")
FLOAT_WGMMA(group_tf32, 4, "sp.sync.aligned.m64n8k16.f32.tf32.tf32", "a, b, meta, 1, p, -1, -1")
FLOAT_WGMMA(group_e5m2, 4, "sp.sync.aligned.m64n8k64.f32.e5m2.e5m2", "a, b, meta, 0, p, 1, 1")
WORD_WGMMA(group_s8, 4, "sp.sync.aligned.m64n8k64.s32.s8.u8", "a, b, meta, 0, p")

Matrix run(void (*kernel)(Registers*), const Sparse& a, const Matrix& b, const Matrix& c) {
  return multiply(kernel, a.stored, b, c, a.metadata.data());
}
Matrix run(void (*kernel)(Job*), const Sparse& a, const Matrix& b, const Matrix& c) {
  return multiply(kernel, a.stored, b, c, plain_a, plain_b, 1, a.metadata.data());
}

template <class Kernel> void test(const char* label, Kernel kernel, Format in, int k, int selector = 0) {
  Sparse a(in, k, selector);
  Format out = in.exponent_bits ? F32 : S32;
  Matrix b = random_matrix(in, 8, k), c = random_matrix(out, 64, 8);
  printf("%s: whole numbers %08x", label, checksum(run(kernel, a, b, c).bits));
  if (in.exponent_bits) {
    a.stored = spread(in, 64, k / 2, -7, 5), b = spread(in, 8, k, -7, 5), c = spread(out, 64, 8, -14, 10);
    printf(", fractions %08x", checksum(run(kernel, a, b, c).bits));
    for (int column = 0; column < 8; ++column) b.at(column, draw(0, k - 1)) = column % 2 ? in.infinity() : in.mask();
    printf(", not finite %08x", checksum(run(kernel, a, b, c).bits));
  }
  printf("\n");
}

int main() {
  test("f16 k16", f16_k16, F16, 16);
  test("f16 k32", f16_k32, F16, 32);
  test("bf16 k32", bf16_k32, BF16, 32);
  test("tf32 k16", tf32_k16, TF32, 16);
  test("e4m3 k64", e4m3_k64, E4M3, 64);
  test("s4 k64", s4_k64, S8, 32, 1);
  test("s4 k128", s4_k128, S8, 64);
  test("wgmma f16", group_f16, F16, 32, 1);
  test("wgmma bf16", group_bf16, BF16, 32);
  test("wgmma tf32", group_tf32, TF32, 16, 1);
  test("wgmma e5m2", group_e5m2, E5M2, 64);
  test("wgmma s8", group_s8, S8, 64);
}
