// The head of a generated program. It is whole, unless one of these is defined:
//
//   ONLY_KERNELS   for Clang to make PTX of it, with no CUDA headers
//   PTX_FILE       the file from which the host takes the kernels
typedef unsigned u32;
constexpr int Size = 4096, Margin = 512, Slots = 4, Counters = 64;
// Zeros that follow the counters, for threads that wait for each other. They are not hashed.
constexpr int Words = 32768;

#ifdef ONLY_KERNELS
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#include <__clang_cuda_builtin_vars.h>
struct alignas(16) uint4 { u32 x, y, z, w; };
template <class T> __device__ T min(T x, T y) { return x < y ? x : y; }
template <class T> __device__ T max(T x, T y) { return x > y ? x : y; }
#define ATOMIC(Name, Builtin) \
  __device__ inline u32 Name(u32 *at, u32 x) { return __nvvm_atom_##Builtin((int *)at, x); }
ATOMIC(atomicAdd, add_gen_i) ATOMIC(atomicSub, sub_gen_i) ATOMIC(atomicExch, xchg_gen_i)
ATOMIC(atomicOr, or_gen_i) ATOMIC(atomicAnd, and_gen_i)
#define atomicMax __nvvm_atom_max_gen_ui
#define atomicCAS(at, x, y) (u32)__nvvm_atom_cas_gen_i((int *)(at), x, y)
#define __popc __builtin_popcount
#define __threadfence __nvvm_membar_gl
#define __syncthreads_count __nvvm_bar0_popc
#define __syncthreads_or __nvvm_bar0_or
#define __syncwarp __nvvm_bar_warp_sync
#define __ballot_sync __nvvm_vote_ballot_sync
#define __shfl_sync(mask, x, lane) (u32)__nvvm_shfl_sync_idx_i32(mask, x, lane, 31)
#define __shfl_down_sync(mask, x, by) (u32)__nvvm_shfl_sync_down_i32(mask, x, by, 31)
#define __shfl_xor_sync(mask, x, by, width) \
  (u32)__nvvm_shfl_sync_bfly_i32(mask, x, by, (32 - width) << 8 | 31)
#define __nanosleep(time) asm volatile("nanosleep.u32 %0;" ::"r"(time))
#endif

#ifndef PTX_FILE
struct Record { unsigned char tag; short low; u32 word; };
__device__ __noinline__ u32 descend(u32 x, int depth) {
  return depth == 0 ? x : descend(x * 3 + 1, depth - 1) ^ descend(x >> 1, depth / 2);
}
#define V(at) (*(volatile u32 *)(at))
__device__ inline u32 acquire(u32 *at) {
  u32 seen;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(at) : "memory");
  return seen;
}
__device__ inline u32 fenced(u32 *at) { __threadfence(); return *at; }
__device__ __noinline__ u32 peek(u32 *at, int depth) {
  return depth == 0 ? V(at) : peek(at, depth - 1) & peek(at, depth / 2);
}
#endif

#ifndef ONLY_KERNELS
#include <cstdio>
#include <cuda.h>
#include <vector>

#ifdef PTX_FILE
#define RUN(name, ...) run(#name, nullptr, __VA_ARGS__)
void launch(const char *name, void *, dim3 grid, dim3 block, void **arguments) {
  static CUmodule module;
  CUfunction kernel;
  if (cuInit(0) || (!module && cuModuleLoad(&module, PTX_FILE)) ||
      cuModuleGetFunction(&kernel, module, name) ||
      cuLaunchKernel(kernel, grid.x, 1, 1, block.x, block.y, block.z, 0, 0, arguments, nullptr))
    exit(1);
}
#else
#define RUN(name, ...) run(#name, (void *)name, __VA_ARGS__)
void launch(const char *, void *kernel, dim3 grid, dim3 block, void **arguments) {
  cudaLaunchKernel(kernel, grid, block, arguments, 0, 0);
}
#endif

void run(const char *name, void *kernel, dim3 grid, dim3 block, int n) {
  std::vector<u32> host(Size * Slots + Counters);
  for (size_t i = 0; i < host.size(); ++i) host[i] = (i + 1) * 2654435761u >> (i % 5 * 4);
  u32 *in, *out;
  size_t bytes = host.size() * sizeof(u32);
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes + Words * sizeof(u32));
  cudaMemcpy(in, host.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, bytes + Words * sizeof(u32));
  u32 *first = in + Margin, *counters = out + Size * Slots;
  void *arguments[] = {&first, &out, &counters, &n};
  launch(name, kernel, grid, block, arguments);
  cudaError_t status = cudaMemcpy(host.data(), out, bytes, cudaMemcpyDeviceToHost);
  u32 hash = 0;
  for (u32 word : host) hash = (hash ^ word) * 16777619u + (hash >> 15);
  printf("%s %d %08x\n", name, status, hash);
  fflush(stdout);
  cudaFree(in);
  cudaFree(out);
}
#endif
