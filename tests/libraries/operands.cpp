// A library call's operands are checked, at the caller's line. The program is plain C++, linked as
// a build system would link it, with no search path for run time.
// RUN: c++ -g -I%toolkit/include %s -L%toolkit/lib64 -lcufft -lcurand_static -lculibos -lcudart -o %t
// RUN: not %t 2>&1 | FileCheck %s

#include <cstdio>
#include <cufftXt.h>
#include <curand.h>

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  cufftComplex *Data;
  cudaMalloc(&Data, 64 * sizeof(cufftComplex));
  cufftHandle Plan;
  cufftPlan1d(&Plan, 64, CUFFT_C2C, 1);
  // CHECK-NOT: error
  // CHECK: fits 0
  std::printf("fits %d\n", cufftExecC2C(Plan, Data, Data, CUFFT_FORWARD));

  cufftPlan1d(&Plan, 64, CUFFT_C2C, 1000);
  // CHECK: operands.cpp:[[@LINE+2]]:{{.*}} error: cufftExecC2C reads 512000 bytes of 'input' {{.*}} past its end [out-of-bounds]
  // CHECK: too many 6
  std::printf("too many %d\n", cufftExecC2C(Plan, Data, Data, CUFFT_FORWARD));

  curandGenerator_t Generator;
  curandCreateGenerator(&Generator, CURAND_RNG_PSEUDO_DEFAULT);
  float OnHost[4];
  // CHECK: operands.cpp:[[@LINE+2]]:{{.*}} error: curandGenerateUniform writes 16 bytes of 'output' {{.*}} [host-pointer-on-device]
  // CHECK: on the host 201
  std::printf("on the host %d\n", curandGenerateUniform(Generator, OnHost, 4));

  // CHECK: operands.cpp:[[@LINE+1]]:{{.*}} warning: curandCreateGenerator {{.*}} whose numbers are not a GPU's
  curandCreateGenerator(&Generator, CURAND_RNG_PSEUDO_MT19937);

  // CHECK: cufftXtSetCallback {{.*}}not supported
  // CHECK: a callback from plain C++ 16
  std::printf("a callback from plain C++ %d\n", cufftXtSetCallback(Plan, nullptr, CUFFT_CB_LD_COMPLEX, nullptr));
}
