// Escape counts, one pixel per thread; neighbouring threads leave the loop at different times.
#include "cuda_host.h"
#include "problems.h"

#define TILE 16

__global__ void mandelbrot(int *counts, int width, int height, float left, float top, float step,
                           int limit) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height)
    return;
  float cx = left + col * step, cy = top + row * step;
  float x = 0.0f, y = 0.0f;
  int count = 0;
  while (count < limit && x * x + y * y <= 4.0f) {
    float next_x = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next_x;
    ++count;
  }
  counts[row * width + col] = count;
}

int main() {
  using namespace bench;
  Mandelbrot p;
  DeviceArray<int> counts(p.width * p.height);
  dim3 grid(ceil_div(p.width, TILE), ceil_div(p.height, TILE)), block(TILE, TILE);
  double ms = best_ms([&] {
    mandelbrot<<<grid, block>>>(counts.get(), p.width, p.height, p.left, p.top, p.step, p.limit);
    synchronize();
  });
  report("mandelbrot", ms, p.total(counts.download()));
}
