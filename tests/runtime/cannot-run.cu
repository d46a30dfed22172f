// A kernel that cannot run fails at its launch, through each interface, and fails the run.

// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc %s -lcuda -o program
// RUN: not ./program ptx 2>log | FileCheck %s
// RUN: grep "kernel 'k' cannot run: .*im2col.*\[cannot-run\]" log

// Here the kernel is our own, and the plug-in that would make its scalar code is missing.
// RUN: cp %toolkit/lib64/libwastecc_runtime.so . && %wastecc %s -Xlinker -rpath=%t -o alone
// RUN: not env WASTE_OPTIONS=--engine=scalar ./alone 2>log | FileCheck %s
// RUN: grep "kernel 'own' cannot run: it needs the JIT plug-in" log
// RUN: %wastecc -ptx %s -o own.module
// RUN: not ./alone own.module 2>&1 | grep 'a module that wastecc compiled needs the JIT plug-in'

// CHECK:      runtime 209
// CHECK-NEXT: cooperative 209
// CHECK-NEXT: extended 209
// CHECK-NEXT: driver 209
// CHECK-NEXT: node 209
// CHECK-NEXT: captured 209
// CHECK-NEXT: later 0

#include <cstdio>
#include <cstring>
#include <cuda.h>

__global__ void own() { printf("it ran\n"); }

const char *ptx = ".version 8.0 .target sm_90a .address_size 64 "
                  ".entry k() { cp.async.bulk.tensor.3d.im2col::w.shared::cluster.global.mbarrier::complete_tx::bytes; ret; }";

int main(int argc, char **argv) {
  cudaFunction_t kernel;
  cudaGetFuncBySymbol(&kernel, (void *)own);
  if (argc > 1) {
    CUmodule module;
    if (strcmp(argv[1], "ptx") != 0) {
      cuModuleLoad(&module, argv[1]);
      return 0;
    }
    cuModuleLoadData(&module, ptx);
    cuModuleGetFunction(&kernel, module, "k");
  }
  printf("runtime %d\n", cudaLaunchKernel((void *)kernel, 1, 1, nullptr, 0, 0));
  printf("cooperative %d\n", cudaLaunchCooperativeKernel((void *)kernel, 1, 1, nullptr, 0, 0));
  cudaLaunchConfig_t config = {1, 1};
  printf("extended %d\n", cudaLaunchKernelExC(&config, kernel, nullptr));
  printf("driver %d\n", cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));

  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaKernelNodeParams params = {kernel, 1, 1};
  cudaGraphCreate(&graph, 0);
  printf("node %d\n", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
  cudaGraphDestroy(graph);
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  printf("captured %d\n", cudaLaunchKernel((void *)kernel, 1, 1, nullptr, 0, cudaStreamPerThread));
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  printf("later %d\n", cudaDeviceSynchronize());
}
