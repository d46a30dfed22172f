// Exclusive prefix sum: an up-sweep and a down-sweep over each block's span in shared memory,
// two more levels over the spans' totals, then the offsets are added back.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256
#define SPAN (2 * BLOCK)

__global__ void scan_spans(const int *in, int *out, int *totals, int n) {
  __shared__ int tree[SPAN];
  int tid = threadIdx.x;
  int i = blockIdx.x * SPAN + tid;
  tree[tid] = i < n ? in[i] : 0;
  tree[tid + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0;
  for (int stride = 1; stride < SPAN; stride *= 2) {
    __syncthreads();
    int right = (tid + 1) * 2 * stride - 1;
    if (right < SPAN)
      tree[right] += tree[right - stride];
  }
  if (tid == 0) {
    totals[blockIdx.x] = tree[SPAN - 1];
    tree[SPAN - 1] = 0;
  }
  for (int stride = SPAN / 2; stride > 0; stride /= 2) {
    __syncthreads();
    int right = (tid + 1) * 2 * stride - 1;
    if (right < SPAN) {
      int left_sum = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += left_sum;
    }
  }
  __syncthreads();
  if (i < n)
    out[i] = tree[tid];
  if (i + BLOCK < n)
    out[i + BLOCK] = tree[tid + BLOCK];
}

__global__ void add_offsets(int *out, const int *offsets, int n) {
  int i = blockIdx.x * SPAN + threadIdx.x;
  int offset = offsets[blockIdx.x];
  if (i < n)
    out[i] += offset;
  if (i + BLOCK < n)
    out[i + BLOCK] += offset;
}

int main() {
  using namespace bench;
  Scan p;
  constexpr int n1 = ceil_div(Scan::n, SPAN), n2 = ceil_div(n1, SPAN);
  static_assert(n2 <= SPAN);
  DeviceArray<int> in(p.values), out(p.n), level1(n1), level2(n2), total(1);
  double ms = best_ms([&] {
    scan_spans<<<n1, BLOCK>>>(in.get(), out.get(), level1.get(), p.n);
    scan_spans<<<n2, BLOCK>>>(level1.get(), level1.get(), level2.get(), n1);
    scan_spans<<<1, BLOCK>>>(level2.get(), level2.get(), total.get(), n2);
    add_offsets<<<n2, BLOCK>>>(level1.get(), level2.get(), n1);
    add_offsets<<<n1, BLOCK>>>(out.get(), level1.get(), p.n);
    synchronize();
  });
  report("scan", ms, out.download());
}
