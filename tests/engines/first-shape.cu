// A kernel in PTX is compiled for the block of its first launch. It must run every other too, also
// when the cache holds it for another first block.

// RUN: %wastecc %s -lcuda -o %t && rm -rf %t.cache
// RUN: for first in 64 256 48; do %waste --engine=jit --cache-dir=%t.cache %t $first | FileCheck %s || exit; done
// CHECK: 528 1176 2080 32896

#include <cstdio>
#include <cstdlib>
#include <cuda.h>

// Adds up 1 to the block's size, as a tree.
static const char Ptx[] = R"(
.version 8.0
.target sm_80
.address_size 64
.entry total(.param .u64 out) {
  .shared .align 4 .u32 sums[256];
  .reg .u32 thread, size, own, other, stride, a, b;
  .reg .u64 address;
  .reg .pred p;
  mov.u32 thread, %tid.x;
  mov.u32 size, %ntid.x;
  mov.u32 own, sums;
  mad.lo.u32 own, thread, 4, own;
  add.u32 a, thread, 1;
  st.shared.u32 [own], a;
  mov.u32 stride, 128;
stage:
  bar.sync 0;
  add.u32 other, thread, stride;
  setp.lt.u32 p, thread, stride;
  setp.lt.and.u32 p, other, size, p;
  @!p bra next;
  mad.lo.u32 other, stride, 4, own;
  ld.shared.u32 b, [other];
  add.u32 a, a, b;
  st.shared.u32 [own], a;
next:
  shr.u32 stride, stride, 1;
  setp.ne.u32 p, stride, 0;
  @p bra stage;
  setp.eq.u32 p, thread, 0;
  ld.param.u64 address, [out];
  @p st.global.u32 [address], a;
  ret;
})";

int main(int, char **argv) {
  unsigned *out;
  cudaMalloc(&out, sizeof *out);
  CUmodule module;
  CUfunction kernel;
  if (cuModuleLoadData(&module, Ptx) || cuModuleGetFunction(&kernel, module, "total"))
    return 1;
  auto total = [&](unsigned threads) {
    void *arguments[] = {&out};
    unsigned sum = 0;
    cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr);
    cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost);
    return sum;
  };
  total(atoi(argv[1]));
  for (unsigned threads : {32, 48, 64, 256})
    printf("%u ", total(threads));
  return cudaFree(out);
}
