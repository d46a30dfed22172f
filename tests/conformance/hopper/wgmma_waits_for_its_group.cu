// Three warps write B late, and no barrier follows. Does the first warp's wgmma see what they wrote?
// flags: -arch=compute_90a -code=sm_90a
#include "parts/common.h"

__global__ void multiply(float* out) {
  __shared__ __align__(128) float b[64];
  int t = threadIdx.x;
  if (t < 64) b[t] = 0;
  __syncthreads();
  if (t >= 32) {
    for (int turn = 0; turn < 200; ++turn) __nanosleep(1000);
    if (t >= 64) b[t - 64] = 1;
  }
  fence_async();
  __syncwarp();
  float d[4] = {};
  unsigned one = __float_as_uint(1);
  uint64_t descriptor = shared_address(b) >> 4 | 8 << 16 | 16ull << 32;
  asm volatile("wgmma.fence.sync.aligned;"
               "wgmma.mma_async.sync.aligned.m64n8k8.f32.tf32.tf32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, %5, 1, 1, 1;"
               "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(one), "l"(descriptor) : "memory");
  out[t] = d[0];
}

int main() {
  float* out = upload(std::vector<float>(128));
  multiply<<<1, 128>>>(out);
  std::vector<float> got = download(out, 128);
  printf("by warp: %g %g %g %g\n", got[0], got[32], got[64], got[96]);
  CHECK(cudaFree(out));
}
