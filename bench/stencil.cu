// Five-point heat diffusion, one launch per time step.
#include "cuda_host.h"
#include "problems.h"

#define TILE 16

__global__ void diffuse(const float *in, float *out, int n, float rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
    int i = y * n + x;
    out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4.0f * in[i]);
  }
}

int main() {
  using namespace bench;
  Stencil p;
  DeviceArray<float> even(p.plate), odd(p.plate);
  dim3 grid(ceil_div(p.n, TILE), ceil_div(p.n, TILE)), block(TILE, TILE);
  auto reset = [&] { even.upload(p.plate); };
  double ms = best_ms(reset, [&] {
    for (int step = 0; step < p.steps; step += 2) {
      diffuse<<<grid, block>>>(even.get(), odd.get(), p.n, p.rate);
      diffuse<<<grid, block>>>(odd.get(), even.get(), p.n, p.rate);
    }
    synchronize();
  });
  report("stencil", ms, even.download());
}
