// Makes the mistake that its argument names, and prints the error that it is then given.
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void fill(int *out, int count) {
  if (threadIdx.x < count)
    out[threadIdx.x] = 7;
}

__global__ void spin(volatile int *flag) {
  while (*flag == 0) {
  }
}

int main(int, char **argv) {
  const std::string fault = argv[1];
  int host[32] = {}, *table, *pinned;
  cudaMalloc(&table, 16 * sizeof(int));
  cudaMallocHost(&pinned, 4 * sizeof(int));
  cudaMemset(table, 0, 16 * sizeof(int));
  if (fault == "overrun")
    fill<<<1, 32>>>(table, 19);
  if (fault == "host-pointer")
    fill<<<1, 32>>>(host, 1);
  if (fault == "device-pointer")
    printf("%d\n", table[2]);
  if (fault == "pinned-overrun")
    pinned[5] = 1;
  if (fault == "interior-free")
    cudaFree(table + 1);
  if (fault == "wrong-free")
    cudaFree(pinned);
  if (fault == "direction")
    cudaMemcpy(host, table, 4, cudaMemcpyHostToDevice);
  if (fault == "long-copy")
    cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);
  if (fault == "interior-copy")
    cudaMemcpy(host, table + 1, 4, cudaMemcpyDeviceToHost);
  if (static int ten[10]; fault == "short-buffer" || fault == "short-array") {
    int *few = fault == "short-array" ? ten : (int *)malloc(40);
    cudaMemcpy(few + 2, table, 64, cudaMemcpyDeviceToHost);
    free(few == ten ? nullptr : few);
  }
  if (fault == "large-block")
    fill<<<1, 2048>>>(table, 1);
  if (fault == "spin")
    spin<<<1, 1>>>(table);
  cudaDeviceSynchronize();
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
  if (fault != "leak")
    cudaFree(table);
  if (fault == "double-free")
    cudaFree(table);
  cudaFreeHost(pinned);
}
