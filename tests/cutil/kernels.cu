// cuPrintf, the bank checker, and warp functions without _sync.
// RUN: %wastecc -deviceemu -w -D_DEBUG %s -o %t && %t > %t.out 2> %t.err
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=BANK --implicit-check-not=conflict < %t.err
#include "cuPrintf.cu"
#include <cutil.h>

__global__ void talk() {
  const int sum = threadIdx.x + __shfl_down(int(threadIdx.x), 1);
  const unsigned odd = __ballot(threadIdx.x % 2);
  if (threadIdx.x == 2)
    cuPrintf("%s %3d %x %.1f %lld 100%%\n", "lane", sum, odd, 0.5f, 1LL << 40);
}

__global__ void stride() {
  __shared__ int tile[64];
  CUT_BANK_CHECKER(tile, threadIdx.x) = 1;
  __syncthreads();
  // BANK: kernels.cu:[[@LINE+1]]: warning: bank conflict: thread {{.*}} tile[
  CUT_BANK_CHECKER(tile, threadIdx.x * 2) = 2;
}

int main() {
  CUT_INIT_DEVICE();
  cudaPrintfInit();
  talk<<<1, 4>>>();
  CUDA_SAFE_THREAD_SYNC()
  // CHECK: before
  // CHECK-NEXT: [0, 2]: lane 5 a 0.5 1099511627776 100%
  puts("before");
  cudaPrintfDisplay(stdout, true);
  cudaPrintfEnd();
  // CHECK-NEXT: 2 bank conflicts
  stride<<<1, 32>>>();
  CUT_CHECK_ERROR("stride");
}
