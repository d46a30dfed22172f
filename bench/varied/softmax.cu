// A block a row, with two reductions through shuffles and shared memory.
#include "cuda_host.h"
#include "problems.h"

constexpr int BLOCK = 128;

template <class Join> __device__ float across_block(float value, Join join) {
  __shared__ float of_warps[BLOCK / 32];
  for (int step = 16; step > 0; step /= 2)
    value = join(value, __shfl_xor_sync(~0u, value, step));
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warps[0];
  for (int warp = 1; warp < BLOCK / 32; ++warp)
    value = join(value, of_warps[warp]);
  return value;
}

__global__ void softmax(const float *x, float *out, int cols) {
  x += blockIdx.x * cols;
  out += blockIdx.x * cols;
  float peak = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < cols; i += BLOCK)
    peak = fmaxf(peak, x[i]);
  peak = across_block(peak, [](float a, float b) { return fmaxf(a, b); });
  for (int i = threadIdx.x; i < cols; i += BLOCK)
    sum += out[i] = expf(x[i] - peak);
  sum = across_block(sum, [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < cols; i += BLOCK)
    out[i] /= sum;
}

int main() {
  using namespace bench;
  Softmax p;
  DeviceArray<float> x(p.x), out(p.x.size());
  double ms = best_ms([&] {
    softmax<<<p.rows, BLOCK>>>(x.get(), out.get(), p.cols);
    synchronize();
  });
  report("softmax", ms, out.download());
}
