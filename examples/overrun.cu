// A bug that a GPU hides: the guard lets one thread write just past the end of the array.

#include <cstdio>

__global__ void fill(int *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= count)
    values[i] = i;
}

int main() {
  const int count = 1000;
  int *values;
  cudaMalloc(&values, count * sizeof(int));
  fill<<<4, 256>>>(values, count);
  std::printf("the kernel says: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(values);
}
