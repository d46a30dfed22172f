// Transpose through a padded tile in shared memory; n is a multiple of TILE.
#include "cuda_host.h"
#include "problems.h"

#define TILE 32
#define ROWS 8

__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int r = 0; r < TILE; r += ROWS)
    tile[ty + r][tx] = in[(top + ty + r) * n + left + tx];
  __syncthreads();
  for (int r = 0; r < TILE; r += ROWS)
    out[(left + ty + r) * n + top + tx] = tile[tx][ty + r];
}

int main() {
  using namespace bench;
  Transpose p;
  DeviceArray<float> in(p.matrix), out(p.n * p.n);
  dim3 grid(p.n / TILE, p.n / TILE), block(TILE, ROWS);
  double ms = best_ms([&] {
    transpose<<<grid, block>>>(in.get(), out.get(), p.n);
    synchronize();
  });
  report("transpose", ms, out.download());
}
