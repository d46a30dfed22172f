// A warp waits on a plain flag, with a fence in the loop, for a later warp of its own block.
// options: --error-exitcode=0
// A plain flag is a race, which the checks rightly report.
#include <cstdio>

__global__ void hand_over(int* flag, int* value, int* seen) {
  if (threadIdx.x == 0) {
    int budget = 1 << 20;
    while (*flag == 0 && --budget) __threadfence();
    __threadfence();
    *seen = budget ? *value : -1;
  } else if (threadIdx.x == 64) {
    *value = 42;
    __threadfence();
    atomicExch(flag, 1);
  }
}

int main() {
  int *words, host[3] = {};
  cudaMalloc(&words, sizeof host);
  cudaMemset(words, 0, sizeof host);
  hand_over<<<1, 96>>>(words, words + 1, words + 2);
  cudaMemcpy(host, words, sizeof host, cudaMemcpyDeviceToHost);
  printf("seen %d\n", host[2]);
}
