// Kernels and libraries give the same bits whatever floating-point state the host has set. They leave
// that state alone, and host functions in a stream see it.
// RUN: %wastecc %s -o %t -lcublas -lcufft -lcurand
// RUN: %waste --workers=2 %t | FileCheck %s
// RUN: %waste --workers=2 --engine=scalar %t | FileCheck %s
// CHECK: host function rounds upward: 1
// CHECK: state kept: 1
// CHECK: same bits: 1
#include <cfenv>
#include <cstdio>
#include <cstring>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <vector>

constexpr int Order = 256, Count = Order * Order;

__global__ void compute(float *x, float zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i % 2 ? x[i] / 3 * 1e-39f : rintf(x[i]) + expf(x[i]) + (isnan(zero / zero) + isinf(1 / zero));
}

std::vector<char> results() {
  float *x;
  cudaMalloc(&x, 3 * Count * sizeof *x);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateNormal(generator, x, Count, 0, 1);
  compute<<<Order, Order>>>(x, 0);

  cublasHandle_t blas;
  cublasCreate(&blas);
  const float one = 1, zero = 0;
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, Order, Order, Order, &one, x, Order, x, Order, &zero,
              x + Count, Order);
  cufftHandle plan;
  cufftPlan1d(&plan, Order, CUFFT_C2C, Order / 2);
  cufftExecC2C(plan, (cufftComplex *)x, (cufftComplex *)(x + 2 * Count), CUFFT_FORWARD);

  std::vector<char> bytes(3 * Count * sizeof *x);
  cudaMemcpy(bytes.data(), x, bytes.size(), cudaMemcpyDeviceToHost);
  return bytes;
}

void flushDenormals() {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
  __builtin_arm_wsr64("fpcr", __builtin_arm_rsr64("fpcr") | 1 << 24);
#endif
}

int main() {
  fesetround(FE_UPWARD);
  flushDenormals();
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  const int traps = fegetexcept();
  const std::vector<char> unusual = results();
  const bool isKept = fegetround() == FE_UPWARD && fegetexcept() == traps &&
                      !fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_UNDERFLOW);
  cudaLaunchHostFunc(
      0, [](void *) { printf("host function rounds upward: %d\n", fegetround() == FE_UPWARD); }, nullptr);
  cudaDeviceSynchronize();
  printf("state kept: %d\n", isKept);

  fesetenv(FE_DFL_ENV);
  printf("same bits: %d\n", unusual == results());
}
