// Large variables whose elements have constructors are constant, as small ones are.
// RUN: %wastecc %s --run -o %t | FileCheck %s
// RUN: not %wastecc -c %s -o %t.o -DDYNAMIC 2>&1 | FileCheck %s --check-prefix=DYNAMIC
#include <cstdio>

constexpr int Count = 1 << 19;

struct Zeros {
  float x = 0;
  int n = 0;
};
struct Particle {
  float x = 1;
  short n;
  constexpr __host__ __device__ Particle(short n = 7) : n(n) {}
};
struct Header {
  int count = Count;
};
struct World : Header {
  Zeros grid[1024][Count / 1024];
  Particle few[2000];
  const char *name = "world";
};

__device__ Zeros zeros[2 * Count];
__device__ Particle particles[Count];
__device__ Zeros listed[Count] = {{2, 3}};
__device__ World world;

#ifdef DYNAMIC
struct Timed {
  long at = clock();
};
// DYNAMIC: :[[@LINE+1]]:18: error: dynamic initialization is not supported for __device__ variable 'timed'
__device__ Timed timed[Count];
#endif

__global__ void show(int last) {
  // CHECK: 0 1 7
  printf("%g %g %d\n", zeros[last].x, particles[last].x, particles[last].n);
  // CHECK: 3 0
  printf("%d %d\n", listed[0].n, listed[last].n);
  // CHECK: 524288 0 7 world
  printf("%d %d %d %s\n", world.count, world.grid[1023][511].n, world.few[1999].n, world.name);
}

int main() {
  show<<<1, 1>>>(Count - 1);
  return cudaDeviceSynchronize();
}
