// Every wmma shape and type against a plain product, and which elements each lane holds.
#include <cstdio>
#include <mma.h>
#include <type_traits>
using namespace nvcuda::wmma;

constexpr int Pitch = 128, Size = 128 * Pitch;
char *memory;

template <int m, int n, int k, class T, class Stored, class Sum, class OrderA, class OrderB>
__global__ void product(const Stored *a, const Stored *b, Sum *c, int *counts) {
  fragment<matrix_a, m, n, k, T, OrderA> fa;
  fragment<matrix_b, m, n, k, T, OrderB> fb;
  fragment<accumulator, m, n, k, Sum> fc;
  load_matrix_sync(fa, a, Pitch);
  load_matrix_sync(fb, b, Pitch);
  load_matrix_sync(fc, c, Pitch, mem_row_major);
  if constexpr (k == 128) bmma_sync(fc, fa, fb, fc);
  else mma_sync(fc, fa, fb, fc);
  store_matrix_sync(c + Size, fc, Pitch, mem_col_major);
  if (threadIdx.x == 0) counts[0] = fa.num_elements, counts[1] = fb.num_elements, counts[2] = fc.num_elements;
}

// Elements narrower than a byte are packed, `bits` each, and read back from their words.
template <int m, int n, int k, class T, class Sum, class OrderA, class OrderB, class Stored = T, int bits = 0>
void check(const char *name) {
  Stored *a = (Stored *)memory, *b = a + Size;
  Sum *c = (Sum *)(b + Size);
  int *counts = (int *)(c + 2 * Size), wrong = 0;
  for (int i = 0; i < 2 * Size; ++i) a[i] = bits ? Stored(i * 2654435761u) : Stored(i * 7 % 13 - 6);
  for (int i = 0; i < Size; ++i) c[i] = i % 9;
  product<m, n, k, T, Stored, Sum, OrderA, OrderB><<<1, 32>>>(a, b, c, counts);
  cudaDeviceSynchronize();
  auto at = [](Stored *p, int i) -> double {
    if constexpr (bits != 0) return Stored(unsigned(p[i * bits / 32]) << (32 - bits - i * bits % 32)) >> (32 - bits);
    else return p[i];
  };
  for (int row = 0; row < m; ++row)
    for (int column = 0; column < n; ++column) {
      double sum = c[row * Pitch + column];
      for (int i = 0; i < k; ++i) {
        double x = at(a, std::is_same<OrderA, row_major>() ? row * Pitch + i : i * Pitch + row);
        double y = at(b, std::is_same<OrderB, col_major>() ? column * Pitch + i : i * Pitch + column);
        sum += bits == 1 ? x != y : x * y;
      }
      wrong += sum != double(c[Size + column * Pitch + row]);
    }
  printf("%s %dx%dx%d: elements %d %d %d, first %g, wrong %d\n", name, m, n, k, counts[0], counts[1], counts[2], double(c[Size]), wrong);
}

template <class Fragment, class T, class... Order> __global__ void held(T *numbers, Order... order) {
  for (int i = threadIdx.x; i < 256; i += 32) numbers[i] = i;
  __syncwarp();
  Fragment f;
  load_matrix_sync(f, numbers, 16, order...);
  __syncwarp();
  if (threadIdx.x == 9)
    for (int i = 0; i < f.num_elements; ++i) numbers[i] = f.x[i];
}

template <class Fragment, class T, class... Order> void show(const char *name, Order... order) {
  held<Fragment><<<1, 32>>>((T *)memory, order...);
  cudaDeviceSynchronize();
  printf("lane 9 of %s:", name);
  for (int i = 0; i < Fragment::num_elements; ++i) printf(" %g", double(((T *)memory)[i]));
  printf("\n");
}

__global__ void edges(int *out) {
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  fragment<accumulator, 16, 16, 16, int> c, wrapped, saturated;
  fill_fragment(a, 100), fill_fragment(b, 3), fill_fragment(c, 0x7fffff00);
  mma_sync(wrapped, a, b, c);
  mma_sync(saturated, a, b, c, true);
  if (threadIdx.x != 0) return;
  out[0] = wrapped.x[0], out[1] = saturated.x[7];
  out[2] = __float_as_int(__float_to_tf32(__int_as_float(out[2])));
}

int main() {
  using namespace experimental::precision;
  cudaMallocManaged(&memory, 40 * Size);
  check<16, 16, 16, half, half, col_major, row_major>("half");
  check<32, 8, 16, half, float, row_major, row_major>("half");
  check<8, 32, 16, nv_bfloat16, float, col_major, col_major>("bfloat16");
  check<16, 16, 8, precision::tf32, float, row_major, row_major, float>("tf32");
  check<8, 8, 4, double, double, col_major, col_major>("double");
  check<32, 8, 16, signed char, int, col_major, row_major>("s8");
  check<8, 32, 16, unsigned char, int, row_major, col_major>("u8");
  check<8, 8, 32, s4, int, row_major, col_major, int, 4>("s4");
  check<8, 8, 32, u4, int, row_major, col_major, unsigned, 4>("u4");
  check<8, 8, 128, b1, int, row_major, col_major, unsigned, 1>("b1");
  show<fragment<matrix_a, 16, 16, 16, half, row_major>, half>("half a");
  show<fragment<matrix_b, 16, 16, 16, half, row_major>, half>("half b");
  show<fragment<matrix_a, 16, 16, 16, unsigned char, row_major>, unsigned char>("u8 a");
  show<fragment<matrix_a, 16, 16, 8, precision::tf32, row_major>, float>("tf32 a");
  show<fragment<matrix_b, 16, 16, 8, precision::tf32, col_major>, float>("tf32 b");
  show<fragment<accumulator, 16, 16, 16, float>, float>("float sums", mem_row_major);
  show<fragment<accumulator, 16, 16, 16, half>, half>("half sums", mem_row_major);
  int *out = (int *)memory;
  out[2] = 0x3f801000;
  edges<<<1, 32>>>(out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("wrapped %x saturated %x tf32 %x\n", out[0], out[1], out[2]);
}
