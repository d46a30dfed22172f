// A sparse matrix times a vector, with eight lanes a row.
#include "cuda_host.h"
#include "problems.h"

constexpr int LANES = 8;

__global__ void spmv(const int *starts, const int *columns, const float *values, const float *x,
                     float *y) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / LANES, lane = thread % LANES;
  float sum = 0;
  for (int at = starts[row] + lane; at < starts[row + 1]; at += LANES)
    sum += values[at] * x[columns[at]];
  for (int step = LANES / 2; step > 0; step /= 2)
    sum += __shfl_down_sync(~0u, sum, step, LANES);
  if (lane == 0)
    y[row] = sum;
}

int main() {
  using namespace bench;
  Sparse p;
  DeviceArray<int> starts(p.starts), columns(p.columns);
  DeviceArray<float> values(p.values), x(p.x), y(p.n);
  double ms = best_ms([&] {
    spmv<<<p.n * LANES / 128, 128>>>(starts.get(), columns.get(), values.get(), x.get(), y.get());
    synchronize();
  });
  report("spmv", ms, y.download());
}
