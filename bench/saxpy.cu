// y = a * x + y, one element per thread.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

int main() {
  using namespace bench;
  Saxpy p;
  DeviceArray<float> x(p.x), y(p.n);
  auto reset = [&] { y.upload(p.y); };
  double ms = best_ms(reset, [&] {
    for (int pass = 0; pass < p.passes; ++pass)
      saxpy<<<ceil_div(p.n, BLOCK), BLOCK>>>(p.n, p.a, x.get(), y.get());
    synchronize();
  });
  report("saxpy", ms, y.download());
}
