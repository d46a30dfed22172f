// A function that is not inlined runs as a warp, with its barriers, shuffles, waits and faults.
// RUN: %wastecc -arch=sm_90 --remarks --compile-ahead %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// RUN: %waste --check=race,init,sync %t | FileCheck %s
// RUN: not %t fail 2>&1 | FileCheck %s --check-prefix=FAIL
// RUN: not %t overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: nm %t | FileCheck %s --check-prefix=FORMS
// REMARK-NOT: scalar
// REMARK-COUNT-6: runs on vectorized warps
// REMARK-NOT: scalar
// FORMS: {{.*}}block_sum{{.*}}.warp
#include <cassert>
#include <cstdio>

#define TEN(x) x x x x x x x x x x
constexpr int Threads = 80;

__host__ __device__ __forceinline__ unsigned stir(unsigned x) {
  TEN(TEN(x = (x ^ x >> 7) * 0x9e3779b1 + 1;))
  return x;
}

struct Total {
  unsigned sum;
  bool is_odd;
};

__device__ Total block_sum(unsigned x, unsigned limit) {
  __shared__ unsigned parts[Threads / 16];
  assert(threadIdx.x < limit);
  x = stir(x);
  for (int distance = 8; distance; distance /= 2)
    x += __shfl_xor_sync(__activemask(), x, distance);
  __syncthreads();
  if (threadIdx.x % 16 == 0)
    parts[threadIdx.x / 16] = x;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned part : parts)
    sum += part;
  return {sum, sum % 2 == 1};
}

__global__ void sums(unsigned *out, unsigned limit) {
  Total total = block_sum(threadIdx.x, limit);
  TEN(total = block_sum(total.sum + total.is_odd + threadIdx.x, limit);)
  out[threadIdx.x] = total.sum;
}

// Some lanes return early, and its callers give it arguments of every shape.
__device__ unsigned pick(unsigned x, unsigned y) {
  if (x % 3 == 0)
    return y;
  return stir(x) ^ y;
}
#define PICKS(pick, t, n)                                                                          \
  (pick(t, n) + pick(n, t) + pick(2 * t, n) + pick(n, n) + pick(t * t, t) + pick(n - t, t) +       \
   (t % 5 ? pick(t + n, 3 * t) : pick(t ^ n, n)) + pick(pick(t, t), n))
__global__ void picks(unsigned *out, unsigned n) { out[threadIdx.x] = PICKS(pick, threadIdx.x, n); }

// The halves of a warp meet from different depths.
__device__ unsigned swap_at(int depth, unsigned x) {
  return depth ? swap_at(depth - 1, x) / 3 + depth : __shfl_xor_sync(__ballot_sync(~0u, 1), x, 16);
}
__global__ void meets(unsigned *out, int depth) {
  out[threadIdx.x] = swap_at(threadIdx.x < 16 ? depth : depth + 1, 900 * threadIdx.x);
}

// The lane that has the lock has returned, while the others still wait in the callee.
__device__ int acquire(int *lock, int depth) {
  if (depth)
    return acquire(lock, depth - 1) / 2 + 1;
  while (atomicCAS(lock, 0, 1)) {
  }
  return 0;
}
__device__ int lock;
__global__ void locks(unsigned *out, int depth) {
  int step = acquire(&lock, depth);
  __threadfence();
  *(volatile unsigned *)out += step;
  __threadfence();
  atomicExch(&lock, 0);
}

__device__ unsigned descend(unsigned depth) {
  unsigned below = depth ? descend(depth - 1) : 0;
  return __syncthreads_count(threadIdx.x < depth % 4) + below % 1000003;
}
__global__ void descends(unsigned *out, unsigned depth) { out[threadIdx.x] = descend(depth); }

// With no meeting in it, this one is called a lane at a time.
__device__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurses(unsigned *out) { out[threadIdx.x] = fibonacci(threadIdx.x % 11); }

int main(int argc, char **argv) {
  unsigned *out;
  cudaMallocManaged(&out, Threads * sizeof *out);
  auto finish = [] { return cudaGetErrorName(cudaDeviceSynchronize()); };
  if (argc > 1) {
    // FAIL: thread: [79,0,0] Assertion `threadIdx.x < limit` failed
    // FAIL: cudaErrorAssert
    // OVERFLOW: stack overflow
    if (argv[1][0] == 'f')
      sums<<<1, Threads>>>(out, Threads - 1);
    else
      descends<<<1, Threads>>>(out, ~0u);
    fprintf(stderr, "%s\n", finish());
    return 1;
  }

  sums<<<1, Threads>>>(out, Threads);
  unsigned sum = 0;
  for (int round = 0; round <= 10; ++round) {
    unsigned start = sum + sum % 2;
    sum = 0;
    for (int t = 0; t < Threads; ++t)
      sum += stir(start + t);
  }
  // CHECK: sums cudaSuccess 1
  printf("sums %s", finish());
  printf(" %d\n", out[0] == sum && out[Threads - 1] == sum);

  picks<<<1, Threads>>>(out, 41);
  finish();
  auto on_host = [](unsigned x, unsigned y) { return x % 3 ? stir(x) ^ y : y; };
  int right = 0;
  for (unsigned t = 0; t < Threads; ++t)
    right += out[t] == PICKS(on_host, t, 41u);
  // CHECK: picks 80
  printf("picks %d\n", right);

  meets<<<1, 32>>>(out, 1);
  finish();
  // CHECK: meets 5101 102
  printf("meets %u %u\n", out[1], out[17]);

  out[0] = 0;
  locks<<<2, Threads>>>(out, 2);
  finish();
  // CHECK: locks 160
  printf("locks %u\n", out[0]);

  cudaDeviceSetLimit(cudaLimitStackSize, 256 << 10);
  descends<<<1, Threads>>>(out, 15999);
  finish();
  // CHECK: descends 24000
  printf("descends %u\n", out[Threads - 1]);

  recurses<<<1, Threads>>>(out);
  finish();
  // CHECK: recurses 55
  printf("recurses %u\n", out[10]);
  cudaFree(out);
}
