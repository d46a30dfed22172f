// c = a * b through square tiles in shared memory; n is a multiple of TILE.
#include "cuda_host.h"
#include "problems.h"

#define TILE 16

__global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty;
  int col = blockIdx.x * TILE + tx;
  float sum = 0.0f;
  for (int base = 0; base < n; base += TILE) {
    a_tile[ty][tx] = a[row * n + base + tx];
    b_tile[ty][tx] = b[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k)
      sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main() {
  using namespace bench;
  Matmul p;
  DeviceArray<float> a(p.a), b(p.b), c(p.n * p.n);
  dim3 grid(p.n / TILE, p.n / TILE), block(TILE, TILE);
  double ms = best_ms([&] {
    matmul_tiled<<<grid, block>>>(a.get(), b.get(), c.get(), p.n);
    synchronize();
  });
  report("matmul_tiled", ms, c.download());
}
