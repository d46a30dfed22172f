// Declarations that nvcc takes and Clang would not.
// RUN: %wastecc -Werror all-warnings %s -o %t && not %t 2>&1 | FileCheck %s
// CHECK-DAG: 7 0.693
// CHECK-DAG: by hand

#include <cstdio>

struct Pair {
  static __host__ __device__ __forceinline__ [[nodiscard]] int three() { return 3; }
  __device__ [[nodiscard]] __host__ [[maybe_unused]] static int four() { return 4; }
};

// It can never be a constant expression.
__device__ constexpr double logOfTwo() { return ::log(2.0); }

extern "C" __device__ void __assertfail(const void *, const void *, unsigned, const void *, size_t);

__global__ void kernel() {
  printf("%d %.3f\n", Pair::three() + Pair::four(), logOfTwo());
  __assertfail("by hand", "here.cu", 1, "kernel", 1);
}

int main() {
  kernel<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaErrorAssert;
}
