// A dependent launch must wait before it touches what the kernels that let it start have touched.
// RUN: %wastecc -g -arch=sm_90 %s -o %t
// RUN: not %waste --check=sync %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: not %waste --check=all --engine=scalar %t 2>&1 | FileCheck %s --implicit-check-not=error
#include <cstdio>

cudaStream_t stream;

// Each use has a line of its own for the report.
#define CONSUMER(name, first)                                                                      \
  __global__ void name(int *data) {                                                                \
    first;                                                                                         \
    data[64 + threadIdx.x] = data[threadIdx.x];                                                    \
  }

__global__ void signalling(int *data) {
  cudaTriggerProgrammaticLaunchCompletion();
  data[threadIdx.x] = 1;
}
__global__ void silent(int *data) { data[threadIdx.x] = 2; }
__global__ void signalsFirst(int *) {
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
}
__global__ void waitsFirst(int *) { asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;"); }

CONSUMER(waits, cudaGridDependencySynchronize())
CONSUMER(oneWaits, if (threadIdx.x == 63) cudaGridDependencySynchronize(); __syncthreads())
CONSUMER(needNotWait, )
// CHECK: dependent-launches.cu:[[@LINE+3]]:{{.*}} error: read {{.*}} does not wait for kernel 'signalling', in kernel 'inStream' [missing-sync]
// CHECK: dependent-launches.cu:18:{{.*}} note: kernel 'signalling' on stream {{.*}} writes it
// CHECK: note: {{.*}} call cudaGridDependencySynchronize()
CONSUMER(inStream, )
// CHECK: error: {{.*}} does not wait for kernel 'signalling', in kernel 'inChain'
CONSUMER(inChain, )
// CHECK: error: {{.*}} does not wait for kernel 'signalling', in kernel 'inGraph'
CONSUMER(inGraph, )

void launch(std::initializer_list<void (*)(int *)> kernels, int *data, bool depends = true) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = depends;
  const cudaLaunchConfig_t config{1, 64, 0, stream, &early, 1};
  for (auto kernel : kernels)
    cudaLaunchKernelEx(&config, kernel, data);
}

int main() {
  int *data;
  cudaMalloc(&data, 128 * sizeof(int));
  cudaStreamCreate(&stream);
  launch({signalling, waits, signalling, oneWaits, silent, needNotWait, signalling, waitsFirst, needNotWait}, data);
  launch({signalling, needNotWait}, data, false);
  launch({signalling, inStream, signalling, signalsFirst, inChain}, data);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch({signalling, waits, signalling, inGraph}, data);
  launch({signalling, needNotWait}, data, false);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaFree(data);
}
