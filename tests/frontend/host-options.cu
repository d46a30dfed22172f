// The host compiler's options are for host code.
// RUN: %wastecc -c %s -o %t.o -Xcompiler -Wall,-Wextra,-Wconversion,-Wextra-semi,-Werror --extended-lambda
// RUN: not %wastecc -c %s -o %t.o -Xcompiler -Wall,-Wextra,-Werror --extended-lambda -DSLOPPY 2>&1 | FileCheck %s
// RUN: %wastecc -c %s -o %t.o -Xcompiler -fno-such-option --extended-lambda 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: warning: host compiler option '-fno-such-option' is ignored for CUDA files

// The C library uses GCC's extensions in these.
#include <error.h>
#include <fcntl.h>
#include <immintrin.h>
#include <stdio.h>

static_assert(__GNUC__ >= 12);

static __device__ int unusedFunction(int unusedParameter) { return 0; };

__global__ void kernel(float *out, int count) {
  int index = threadIdx.x;
  if (threadIdx.x < count)
    out[index] = index;
}

void host() {
  [[maybe_unused]] auto lambda = [] __device__(int unusedParameter) {};
#ifdef SLOPPY
  // CHECK: :[[@LINE+1]]:7: error: unused variable 'unused'
  int unused;
#endif
}
