#include <cstdio>

__global__ void hello(int answer) { printf("the kernel says %d\n", answer); }

int main() {
  hello<<<1, 1>>>(42);
  return cudaDeviceSynchronize();
}
