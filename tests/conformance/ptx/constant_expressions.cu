// Constant expressions in PTX: comparisons, logic, choices, casts and arithmetic on reals.
#include <cstdio>

#define INTEGERS(X) \
  X("1 < 2") X("-1 < 0") X("-1 < 0U") X("2 <= 2") X("3 > 4") X("-1 >= 1U") X("1 == 1") X("1 != 1") \
  X("1 < 2 == 1") X("1 << 2 < 5") X("6 & 3 == 3") X("2 && 4") X("0 && 4") X("0 || 8") X("1 || 0 && 0") \
  X("1 | 2 && 0") X("0 ? 1 : 2") X("5 ? 1 : 2") X("0 ? 1 : 0 ? 2 : 3") X("1 ? 0 ? 4 : 5 : 6") \
  X("(1 ? -8 : 1U) >> 60") X("(1 ? -8 : 1) >> 60") X("(.u64) -8 >> 60") X("(.s64) 0xfffffffffffffff8 >> 1") \
  X("(.s64) -8U / 2") X("((1U < 2U) - 2) >> 60") X("((1U && 2U) - 2) >> 60") X("(!0U - 2) >> 60") \
  X("(-8 & -1) >> 60") X("(-8 | 1) >> 60") X("(-8 ^ 1) >> 60") X("(-8 << 1) >> 60") X("-8 >> 1U") \
  X("1.5 < 2.5") X("1.5 >= 2.5") X("0.0 == -0.0") X("0.1 + 0.2 != 0.3") X("0d7ff8000000000000 == 0d7ff8000000000000") \
  X("(1.0 > 0.5) ? 7 : 8") X("WARP_SZ * (2 + 1)") X("((3))")

#define REALS(X) \
  X("1.0 + 2.5") X("0.1 * 3.0 - 0.3") X("1.0 / 3.0") X("-(1.5 - 4.0) * 2.0") X("0d3ff0000000000001 - 1.0") \
  X(".5") X("5.") X(".25e1") X("1e300 * 1e300") X("1.0 + 1e-10")

#define ADDRESSES(X) X("2 * 8") X("(8)") X("8 << 1") X("8 | 16") X("0 ? 8 : 24") X("1 < 2 ? 8 : 0") X("16 - 8")

__global__ void compute(unsigned long long* out, const unsigned long long* table) {
#define X(text) asm("mov.u64 %0, " text ";" : "=l"(*out++));
  INTEGERS(X)
#undef X
#define X(text) \
  asm("{ .reg .f64 x; mov.f64 x, " text "; mov.b64 %0, x; }" : "=l"(*out++)); \
  asm("{ .reg .f32 x; mov.f32 x, " text "; mov.b64 %0, {x, x}; }" : "=l"(*out++));
  REALS(X)
#undef X
#define X(text) asm("ld.u64 %0, [%1 + " text "];" : "=l"(*out++) : "l"(table));
  ADDRESSES(X)
#undef X
}

int main() {
  unsigned long long* out;
  cudaMallocManaged(&out, 128 * sizeof *out);
  for (int i = 0; i < 8; ++i) out[120 + i] = i;
  compute<<<1, 1>>>(out, out + 120);
  cudaDeviceSynchronize();
#define X(text) printf("%-44s %016llx\n", text, *out++);
  INTEGERS(X)
#define Y(text) X(text) X("as a single")
  REALS(Y)
  ADDRESSES(X)
}
