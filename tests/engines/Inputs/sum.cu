#include <cstdio>

__managed__ int Total;
__global__ void add() { atomicAdd(&Total, threadIdx.x); }
__global__ void twice() { Total *= 2; }

int main() {
  add<<<2, 100>>>();
  twice<<<1, 1>>>();
  cudaError_t Status = cudaDeviceSynchronize();
  printf("total %d\n", Total);
  return Status;
}
