// The two halves of a warp take turns through a volatile flag, and each half meets after its wait.
// options: --error-exitcode=0
// Its lanes race to write `turn`, which the checks rightly report.
#include <cstdio>

__global__ void take_turns(int* order) {
  __shared__ volatile int turn;
  if (threadIdx.x == 0) turn = 0;
  __syncthreads();
  int half = 1 - threadIdx.x / 16;
  unsigned mask = half ? 0x0000ffffu : 0xffff0000u;
  int budget = 1 << 20;
  while (turn != half && --budget) {
  }
  int in_time = __all_sync(mask, budget != 0);
  order[threadIdx.x] = in_time ? half : -1;
  turn = half + 1;
}

int main() {
  int *order, host[32];
  cudaMalloc(&order, sizeof host);
  take_turns<<<1, 32>>>(order);
  cudaMemcpy(host, order, sizeof host, cudaMemcpyDeviceToHost);
  printf("low lanes went in turn %d, high lanes in turn %d\n", host[0], host[31]);
}
