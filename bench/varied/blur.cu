// A 7 x 7 convolution: a tile with its halo in shared memory, and weights in constant memory.
#include "cuda_host.h"
#include "problems.h"

constexpr int TILE = 16, RADIUS = bench::Blur::radius, WIDTH = bench::Blur::width;
constexpr int PADDED = TILE + 2 * RADIUS;

__constant__ float weights[WIDTH][WIDTH];

__global__ void blur(const float *in, float *out, int side) {
  __shared__ float tile[PADDED][PADDED];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int i = threadIdx.y * TILE + threadIdx.x; i < PADDED * PADDED; i += TILE * TILE) {
    int x = left + i % PADDED - RADIUS, y = top + i / PADDED - RADIUS;
    tile[i / PADDED][i % PADDED] = x >= 0 && x < side && y >= 0 && y < side ? in[y * side + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int dy = 0; dy < WIDTH; ++dy)
    for (int dx = 0; dx < WIDTH; ++dx)
      sum += weights[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
  out[(top + threadIdx.y) * side + left + threadIdx.x] = sum;
}

int main() {
  using namespace bench;
  Blur p;
  DeviceArray<float> in(p.image), out(p.image.size());
  check(cudaMemcpyToSymbol(weights, p.weights.data(), sizeof weights));
  double ms = best_ms([&] {
    blur<<<dim3(p.side / TILE, p.side / TILE), dim3(TILE, TILE)>>>(in.get(), out.get(), p.side);
    synchronize();
  });
  report("blur", ms, out.download());
}
