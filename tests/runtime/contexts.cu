// What a context owned is refused once it has ended. A GPU's driver may crash on such handles.

// RUN: %wastecc %s -lcuda -o %t && %waste --devices=2 %t 2>%t.errors
// RUN: FileCheck %s < %t.errors

#include <cassert>
#include <cuda.h>

__device__ int calls;
__global__ void count() { ++calls; }
__global__ void take(bool *got) { *got = malloc(6 << 20) != nullptr; }
__global__ void fail() { __trap(); }

const char *Ptx = ".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry k() { ret; }\n";

struct Belongings {
  Belongings() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);
    cudaMallocArray(&array, &format, 8);
    cuModuleLoadData(&module, Ptx);
    cuModuleGetFunction(&kernel, module, "k");
  }

  int countLive() const {
    cudaChannelFormatDesc format;
    unsigned kernels;
    return !cudaStreamSynchronize(stream) + !cudaEventQuery(event) +
           !cudaGetChannelDesc(&format, array) + !cuModuleGetFunctionCount(&kernels, module);
  }

  cudaStream_t stream;
  cudaEvent_t event;
  cudaArray_t array;
  CUmodule module;
  CUfunction kernel;
};

static bool heapHasRoomOn(int device) {
  bool *got;
  cudaSetDevice(device);
  cudaMallocHost(&got, 1);
  take<<<1, 1>>>(got);
  cudaDeviceSynchronize();
  return *got;
}

int main() {
  const Belongings ofPrimary;
  CUcontext first, second;
  cuCtxCreate(&first, nullptr, 0, 0);
  const Belongings ofFirst;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(ofFirst.stream, cudaStreamCaptureModeGlobal);
  count<<<1, 1, 0, ofFirst.stream>>>();
  cudaStreamEndCapture(ofFirst.stream, &graph);
  cudaGraphInstantiate(&exec, graph);

  cuCtxCreate(&second, nullptr, 0, 0);
  const Belongings ofSecond;
  // CHECK: its module was loaded in another context [bad-launch]
  assert(cuLaunchKernel(ofFirst.kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) == CUDA_ERROR_INVALID_HANDLE);

  cuCtxDestroy(first);
  assert(ofPrimary.countLive() == 4 && ofFirst.countLive() == 0 && ofSecond.countLive() == 4);
  cudaGraphLaunch(exec, 0);
  assert(cudaDeviceSynchronize() == cudaErrorContextIsDestroyed);
  cuDevicePrimaryCtxReset(0);
  assert(ofPrimary.countLive() == 0 && ofSecond.countLive() == 4);

  // A fault lasts until the last context of its device has ended.
  fail<<<1, 1>>>();
  assert(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  cuDevicePrimaryCtxReset(0);
  assert(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  assert(cuCtxCreate(&first, nullptr, 0, 0) == CUDA_ERROR_LAUNCH_FAILED);
  cuCtxDestroy(second);
  assert(cuCtxPopCurrent(nullptr) == CUDA_SUCCESS); // The first, which was destroyed beneath it.
  assert(cudaDeviceSynchronize() == cudaSuccess);

  assert(heapHasRoomOn(0) && heapHasRoomOn(1) && !heapHasRoomOn(1));
  cudaDeviceReset();
  assert(!heapHasRoomOn(0) && heapHasRoomOn(1));
}
