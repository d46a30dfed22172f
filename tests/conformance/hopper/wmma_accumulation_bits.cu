// The exact bits of an H100's sums through wmma, and through the forms of mma that have 8-bit floats and few steps or sums in halves.
// options: -d h100
#include <mma.h>

#include "parts/accumulation.h"
#include "parts/mma.h"

using namespace nvcuda;

#define D "{%0, %1, %2, %3}"
MMA_KERNEL(e4m3_k16, "mma.sync.aligned.m16n8k16.row.col.f32.e4m3.e4m3.f32 " D ", {%4, %5}, {%8}, " D ";")
MMA_KERNEL(e4m3_into_f16, "mma.sync.aligned.m16n8k32.row.col.f16.e4m3.e4m3.f16 {%0, %1}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1};")

void test(const char* label, void (*kernel)(Registers*), Format out, int k) {
  Matrix a = spread(E4M3, 64, k, -6, 3), b = spread(E4M3, 8, k, -6, 3), c = spread(out, 64, 8, -8, 6);
  printf("%s: %08x\n", label, checksum(multiply(kernel, a, b, c).bits));
}

template <int m, int n, int k, class In, class Stored, class C, class Out>
__global__ void product(const Stored* a, const Stored* b, const C* c, Out* d) {
  wmma::fragment<wmma::matrix_a, m, n, k, In, wmma::row_major> of_a;
  wmma::fragment<wmma::matrix_b, m, n, k, In, wmma::col_major> of_b;
  wmma::fragment<wmma::accumulator, m, n, k, C> of_c;
  wmma::fragment<wmma::accumulator, m, n, k, Out> of_d;
  wmma::load_matrix_sync(of_a, a, k);
  wmma::load_matrix_sync(of_b, b, k);
  wmma::load_matrix_sync(of_c, c, m, wmma::mem_col_major);
  wmma::mma_sync(of_d, of_a, of_b, of_c);
  wmma::store_matrix_sync(d, of_d, n, wmma::mem_row_major);
}

template <class T> T* upload_as(const Matrix& m) {
  std::vector<T> elements(m.bits.size());
  for (size_t i = 0; i < elements.size(); ++i) memcpy((void*)&elements[i], &m.bits[i], sizeof(T));
  return upload(elements);
}

template <int m, int n, int k, class In, class Stored, class C, class Out> void test(const char* label, Format in) {
  Stored *a = upload_as<Stored>(spread(in, m, k, -6, 3)), *b = upload_as<Stored>(spread(in, n, k, -6, 3));
  C* c = upload_as<C>(spread(sizeof(C) == 2 ? F16 : F32, m, n, -8, 6));
  Out* d = upload(std::vector<Out>(m * n));
  product<m, n, k, In><<<1, 32>>>(a, b, c, d);
  std::vector<Out> got = download(d, m * n);
  std::vector<unsigned> bits(m * n * sizeof(Out) / 4);
  memcpy(bits.data(), got.data(), 4 * bits.size());
  printf("%s: %08x\n", label, checksum(bits));
  for (void* each : {(void*)a, (void*)b, (void*)c, (void*)d}) CHECK(cudaFree(each));
}

int main() {
  test("e4m3 k16", e4m3_k16, F32, 16);
  test("e4m3 into f16", e4m3_into_f16, F16, 32);
  test<16, 16, 16, half, half, float, float>("wmma f16", F16);
  test<32, 8, 16, half, half, half, half>("wmma f16 into f16, 32 x 8", F16);
  test<8, 32, 16, half, half, half, float>("wmma f16, f16 into f32, 8 x 32", F16);
  test<16, 16, 16, half, half, float, half>("wmma f16, f32 into f16", F16);
  test<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, float>("wmma bf16, 8 x 32", BF16);
  test<16, 16, 8, wmma::precision::tf32, float, float, float>("wmma tf32", TF32);
}
