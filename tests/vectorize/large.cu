// A large kernel shares the code of its accesses and is cut into pieces. It gives what the host
// computes, and a fault in shared code is reported at its own line.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc -arch=sm_90 --compile-ahead %s -o large
// RUN: nm %t/large | FileCheck %s --check-prefix=SYMBOLS
// RUN: %t/large | FileCheck %s
// RUN: not %t/large overrun 2>&1 | FileCheck %s --check-prefix=FAULT
// SYMBOLS-DAG: {{.*}}branches{{.*}}.piece
// SYMBOLS-DAG: {{.*}}branches{{.*}}.shared
// SYMBOLS-DAG: {{.*}}rotates{{.*}}.switch
#include <cstdio>
#include <vector>

#define FOUR(step, i) step(4 * (i)) step(4 * (i) + 1) step(4 * (i) + 2) step(4 * (i) + 3)
#define SIXTEEN(step, i)                                                                           \
  FOUR(step, 4 * (i)) FOUR(step, 4 * (i) + 1) FOUR(step, 4 * (i) + 2) FOUR(step, 4 * (i) + 3)
#define MANY(step)                                                                                 \
  SIXTEEN(step, 0) SIXTEEN(step, 1) SIXTEEN(step, 2) SIXTEEN(step, 3) SIXTEEN(step, 4)             \
  SIXTEEN(step, 5) SIXTEEN(step, 6) SIXTEEN(step, 7) SIXTEEN(step, 8) SIXTEEN(step, 9)

constexpr unsigned Threads = 72, Steps = 160;

// The loop is longer than a piece, and its lanes leave it at different turns.
__host__ __device__ void walk(unsigned t, const unsigned *table, unsigned *out, unsigned last) {
  unsigned x = t, y = 1;
  for (unsigned turn = 0; turn <= t % 3; ++turn) {
#define BRANCH(i)                                                                                  \
  if ((x >> (i) % 5) & 1)                                                                          \
    out[(i) * Threads + t] = y += table[(x + (i)) % 64];                                           \
  else                                                                                             \
    x = x * 5 + y + table[(i) % 7];
    MANY(BRANCH)
    // FAULT: large.cu:[[@LINE+1]]:{{.*}} error: 4-byte write 0 bytes past the end
    out[last + t] = x;
  }
}
__global__ void branches(const unsigned *table, unsigned *out, unsigned last) {
  walk(threadIdx.x, table, out, last);
}

__global__ void rotates(unsigned *out) {
  __shared__ unsigned ring[Threads];
  unsigned x = threadIdx.x;
#define ROTATE(i)                                                                                  \
  ring[threadIdx.x] = x;                                                                           \
  __syncthreads();                                                                                 \
  x = ring[(threadIdx.x + 1) % Threads] + (i);                                                     \
  __syncthreads();
  MANY(ROTATE)
  out[threadIdx.x] = x;
}

int main(int argc, char **) {
  std::vector<unsigned> wanted((Steps + 1) * Threads);
  unsigned *table, *out;
  cudaMallocManaged(&table, 64 * sizeof *table);
  cudaMallocManaged(&out, wanted.size() * sizeof *out);
  cudaMemset(out, 0, wanted.size() * sizeof *out);
  for (unsigned i = 0; i < 64; ++i)
    table[i] = i * i + 3;

  branches<<<1, Threads>>>(table, out, Steps * Threads + argc - 1);
  cudaDeviceSynchronize();
  for (unsigned t = 0; t < Threads; ++t)
    walk(t, table, wanted.data(), Steps * Threads);
  // CHECK: branches 1
  printf("branches %d\n", wanted == std::vector<unsigned>(out, out + wanted.size()));

  rotates<<<1, Threads>>>(out);
  cudaDeviceSynchronize();
  // CHECK: rotates 12736 12735
  printf("rotates %u %u\n", out[0], out[Threads - 1]);
  cudaFree(table);
  cudaFree(out);
}
