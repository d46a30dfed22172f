// atomicAdd on a float flushes denormal operands and sums in global memory, by whatever way it
// gets there, and keeps them in shared memory.
#include <cstdio>

__device__ __noinline__ float addThrough(float *where, float value) { return atomicAdd(where, value); }

// The four ways: each space, known to the compiler and not.
__global__ void add(float *cells, float *old, float first, float value) {
  __shared__ float tile[2];
  cells[0] = cells[1] = tile[0] = tile[1] = first;
  old[0] = atomicAdd(&cells[0], value);
  old[1] = atomicAdd(&tile[0], value);
  for (int i = 0; i < 2; ++i)
    addThrough(i == threadIdx.x ? &cells[1] : &tile[1], value);
  cells[2] = tile[0], cells[3] = tile[1];
}

__global__ void addTogether(float *cells, double *wide, float value) {
  atomicAdd(&cells[0], value);
  atomicAdd(&cells[1 + threadIdx.x % 2], value);
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(cells + 3), "f"(value) : "memory");
  atomicAdd(reinterpret_cast<float2 *>(cells + 4), make_float2(value, value));
  atomicAdd(wide, 5e-324);
}

int main() {
  unsigned *bits;
  cudaMallocManaged(&bits, 64);
  float *cells = reinterpret_cast<float *>(bits);
  const float cases[][2] = {{1e-44f, 1e-44f},      {1e-44f, 0},         {-1e-44f, -0.0f},
                            {2e-38f, 1e-39f},      {1e-39f, 2e-38f},    {2e-38f, -1.5e-38f},
                            {-2e-38f, 1.5e-38f},   {1e-38f, 1e-38f},    {1e-38f, 1e-31f},
                            {2e-38f, 2e-38f}};
  for (auto [first, value] : cases) {
    add<<<1, 1>>>(cells, cells + 4, first, value);
    cudaDeviceSynchronize();
    printf("%g + %g: global %08x %08x, shared %08x %08x, old %08x %08x\n", first, value, bits[0],
           bits[1], bits[2], bits[3], bits[4], bits[5]);
  }
  cudaMemset(bits, 0, 64);
  addTogether<<<2, 64>>>(cells, reinterpret_cast<double *>(bits + 6), 1e-39f);
  cudaDeviceSynchronize();
  for (int i = 0; i < 7; ++i)
    printf("%08x\n", bits[i]);
}
