// By default too, an operand of wgmma must last until the wait, and must lie in its variable.
// RUN: %wastecc -gencode arch=compute_90a,code=sm_90a %s -o %t
// RUN: %t 0 2>&1 | FileCheck %s --check-prefix=RIGHT --implicit-check-not=error
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not %waste --engine=scalar %t 1 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not %t 2 2>&1 | FileCheck %s --check-prefix=OUTSIDE
#include <cstdint>
#include <cstdio>
#include <cstdlib>

enum Fault { None, RefillsEarly, ReadsTooFar };

__global__ void multiply(float *out, int fault) {
  extern __shared__ __align__(128) float b[];
  const unsigned one = __float_as_uint(1);
  // The low bits of a generic address serve as well as a shared one.
  const uint64_t leading = fault == ReadsTooFar ? 9 : 8;
  const uint64_t descriptor = (uint64_t(b) & 0x3ffff) >> 4 | leading << 16 | 16ull << 32;
  float d[4] = {};
  for (int turn = 1; turn <= 2; ++turn) {
    if (threadIdx.x < 64)
      b[threadIdx.x] = turn;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    // EARLY: :[[@LINE+2]]:{{.*}} error: dynamic shared memory at offset 0 is overwritten while 'wgmma' may still read it{{.*}} [race]
    // OUTSIDE: :[[@LINE+1]]:{{.*}} error: read of a matrix by 'wgmma' 0 bytes past the end of dynamic shared memory (256 bytes){{.*}} [out-of-bounds]
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3},"
                 "{%4, %4, %4, %4}, %5, 1, 1, 1; wgmma.commit_group.sync.aligned;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                 : "r"(one), "l"(descriptor));
    if (fault == RefillsEarly && turn == 1)
      __syncthreads();
    else // EARLY: :[[@LINE+1]]:{{.*}} note: the product is in flight until this wait
      asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  }
  out[threadIdx.x] = d[0];
}

int main(int, char **arguments) {
  float *out;
  cudaMallocManaged(&out, 128 * sizeof *out);
  multiply<<<1, 128, 256>>>(out, atoi(arguments[1]));
  cudaDeviceSynchronize();
  // RIGHT: 24 24
  printf("%g %g\n", out[0], out[127]);
  cudaFree(out);
}
