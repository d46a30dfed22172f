// c = a * b, each thread looping over one dot product in global memory.
#include "cuda_host.h"
#include "problems.h"

#define TILE 16

__global__ void matmul_naive(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && col < n) {
    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
      sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
  }
}

int main() {
  using namespace bench;
  Matmul p;
  DeviceArray<float> a(p.a), b(p.b), c(p.n * p.n);
  dim3 grid(ceil_div(p.n, TILE), ceil_div(p.n, TILE)), block(TILE, TILE);
  double ms = best_ms([&] {
    matmul_naive<<<grid, block>>>(a.get(), b.get(), c.get(), p.n);
    synchronize();
  });
  report("matmul_naive", ms, c.download());
}
