// The operands and the sums of a `wgmma` are its own until a wait covers its group.
// RUN: %wastecc -arch=sm_90a %s -o %t
// RUN: for engine in auto scalar; do \
// RUN:   timeout 120 %waste --engine=$engine --check=all %t mended 2>&1 | count 0 || exit; \
// RUN:   not timeout 120 %waste --engine=$engine --check=race %t 2>&1 | FileCheck %s --implicit-check-not=error: || exit; \
// RUN: done
#include "Inputs/async.h"

__shared__ __align__(128) float operands[512];

INLINE void fill() {
  for (int index = threadIdx.x; index < 512; index += 128)
    operands[index] = index;
}

INLINE void multiply(float (&d)[4]) {
  const uint64_t both = shared(operands) >> 4 | 8 << 16 | 16ull << 32;
  asm volatile("wgmma.fence.sync.aligned;"
               "wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3}, %4, %4, 1, 1, 1;"
               "wgmma.commit_group.sync.aligned;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "l"(both)
               : "memory");
}

template <int Allowed> INLINE void await() { PTX("wgmma.wait_group.sync.aligned %0;", "n"(Allowed)); }

// A copy of finished sums may be used while the same instruction makes the next.
__global__ void overlapped(float *out, int steps, bool mended) {
  fill();
  PTX("fence.proxy.async;");
  __syncthreads();
  float sums[4] = {}, finished = 0, total = 0;
  for (int step = 0; step < steps; ++step) {
    // CHECK: matrix-hazards.cu:[[@LINE+5]]:{{.*}} error: use of an accumulator, which 'wgmma' may still be writing
    // CHECK: matrix-hazards.cu:[[@LINE+2]]:{{.*}} note: thread {{.*}} issues that here
    // CHECK: matrix-hazards.cu:[[@LINE+2]]:{{.*}} note: this wait leaves the last 1 group in flight
    multiply(sums);
    await<1>();
    total += mended ? finished : sums[3];
    await<0>();
    finished = sums[3];
  }
  out[threadIdx.x] = total;
}

__global__ void refilled(float *out, int steps, bool mended) {
  float sums[4] = {};
  for (int step = 0; step < steps; ++step) {
    // CHECK: matrix-hazards.cu:[[@LINE+2]]:{{.*}} error: write in shared 'operands' at offset {{.*}}, which 'wgmma' may still be reading
    // CHECK: note: its thread has not yet waited for it with 'wgmma.wait_group'
    fill();
    PTX("fence.proxy.async;");
    __syncthreads();
    multiply(sums);
    if (mended)
      await<0>();
    __syncthreads();
  }
  await<0>();
  out[threadIdx.x] = 2 * sums[0];
}

__global__ void unfenced(float *out, bool mended) {
  float sums[4] = {};
  fill();
  if (mended)
    PTX("fence.proxy.async.shared::cta;");
  PTX("fence.proxy.async.global;");
  __syncthreads();
  // CHECK: matrix-hazards.cu:[[@LINE+1]]:{{.*}} error: read by 'wgmma' in shared 'operands' at offset {{.*}}, with no proxy fence
  multiply(sums);
  await<0>();
  out[threadIdx.x] = sums[0];
}

int main(int count, char **) {
  float *out;
  cudaMalloc(&out, 128 * sizeof(float));
  overlapped<<<1, 128>>>(out, 3, count > 1);
  refilled<<<1, 128>>>(out, 3, count > 1);
  unfenced<<<1, 128>>>(out, count > 1);
  return cudaFree(out);
}
