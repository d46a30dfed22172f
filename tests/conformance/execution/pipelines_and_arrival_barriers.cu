// The primitives and classes of cuda_pipeline.h and cuda_awbarrier.h.
#include <cstdio>
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

constexpr int Threads = 96;

__global__ void primitives(const int4 *in, int (*out)[Threads]) {
  __shared__ int4 stage[2][Threads];
  __shared__ __mbarrier_t barrier;
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, Threads);
  __syncthreads();
  __pipeline_memcpy_async(&stage[0][t], &in[t], 16);
  __pipeline_commit();
  __pipeline_memcpy_async(&stage[1][t], &in[Threads + t], 16, 8);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  out[0][t] = stage[0][t].w;
  __pipeline_arrive_on(&barrier);
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  for (int tries = 0; tries < 1000000 && !__mbarrier_test_wait(&barrier, token); ++tries) {}
  out[1][t] = stage[1][Threads - 1 - t].y * 1000 + stage[1][Threads - 1 - t].z;
  out[2][t] = __mbarrier_test_wait_parity(&barrier, false) * 10 + __mbarrier_try_wait(&barrier, token, 100);
}

__global__ void classes(const int *in, int (*out)[Threads]) {
  using namespace nvcuda::experimental;
  __shared__ int stage[Threads];
  __shared__ awbarrier barrier;
  int t = threadIdx.x;
  if (t == 0) init(&barrier, Threads);
  __syncthreads();
  pipeline pipe;
  memcpy_async(stage[t], in[t], pipe);
  pipe.commit_and_wait();
  barrier.arrive_and_wait();
  int mirrored = stage[Threads - 1 - t];
  barrier.wait(barrier.arrive());
  out[3][t] = mirrored;
  if (t >= 64) {
    barrier.arrive_and_drop();
    return;
  }
  for (int round = 0; round < 3; ++round) {
    stage[t] = mirrored + round;
    barrier.arrive_and_wait();
    mirrored = stage[(t + 33) % 64];
    barrier.arrive_and_wait();
  }
  out[4][t] = mirrored;
}

int main() {
  int *in, (*out)[Threads];
  cudaMallocManaged(&in, 8 * Threads * sizeof(int));
  cudaMallocManaged(&out, 5 * sizeof *out);
  cudaMemset(out, 0, 5 * sizeof *out);
  for (int i = 0; i < 8 * Threads; ++i) in[i] = i + 1;
  primitives<<<1, Threads>>>((int4 *)in, out);
  classes<<<1, Threads>>>(in, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int r = 0; r < 5; ++r) printf("%d %d %d %d\n", out[r][0], out[r][31], out[r][40], out[r][95]);
}
