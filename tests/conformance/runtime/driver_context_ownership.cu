// What belongs to a context, and ends with it; and what belongs to its device.
// flags: -lcuda
#include "parts/show_result.h"

#define PRINT(value) printf("%s: %d\n", #value, int(value))

__device__ int counter = 5;
__global__ void bump() { ++counter; }
__global__ void take(size_t size, bool* got) { *got = malloc(size) != nullptr; }
__global__ void fail() { __trap(); }

const char* Ptx = ".version 7.0\n.target sm_52\n.address_size 64\n"
                  ".visible .global .u32 g = 3;\n.visible .entry k() { ret; }\n";

CUcontext current() { CUcontext c; cuCtxGetCurrent(&c); return c; }
int primaryIsActive() { unsigned flags; int active; cuDevicePrimaryCtxGetState(0, &flags, &active); return active; }
int count() { int value = -1; cudaMemcpyFromSymbol(&value, counter, sizeof value); return value; }
size_t limit(CUlimit which) { size_t value = 0; cuCtxGetLimit(&value, which); return value; }
bool isLive(const void* pointer) {
  int type;
  return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CUdeviceptr(pointer)) == CUDA_SUCCESS;
}
CUcontext ownerOf(const void* pointer) {
  CUcontext c;
  cuPointerGetAttribute(&c, CU_POINTER_ATTRIBUTE_CONTEXT, CUdeviceptr(pointer));
  return c;
}
bool heapGives(size_t size) {
  bool* got;
  cudaMallocHost(&got, 1);
  take<<<1, 1>>>(size, got);
  cudaDeviceSynchronize();
  return *got;
}

int main() {
  CUcontext a, b, primary, found;
  CUdeviceptr address;
  cuInit(0);

  cuCtxCreate(&a, nullptr, 0, 0);
  cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096);
  cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 64 << 20);
  bump<<<1, 1>>>();
  PRINT(count());
  PRINT(heapGives(32 << 20));
  PRINT(primaryIsActive());
  cudaStream_t stream;
  cudaEvent_t event;
  void *inA, *pinnedInA, *pooled, *inB, *inPrimary;
  CUmodule module;
  CUfunction kernel;
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  cudaMalloc(&inA, 4);
  cudaMallocHost(&pinnedInA, 4);
  cudaMallocAsync(&pooled, 4, stream);
  cudaStreamSynchronize(stream);
  cuModuleLoadData(&module, Ptx);
  cuModuleGetFunction(&kernel, module, "k");

  puts("another context");
  cuCtxCreate(&b, nullptr, 0, 0);
  cudaMalloc(&inB, 4);
  PRINT(limit(CU_LIMIT_STACK_SIZE));
  PRINT(limit(CU_LIMIT_MALLOC_HEAP_SIZE));
  PRINT(heapGives(32 << 20));
  PRINT(heapGives(1 << 20));
  bump<<<1, 1, 0, stream>>>();
  PRINT(cudaStreamSynchronize(stream));
  PRINT(count());
  PRINT(cudaEventRecord(event, 0));
  PRINT(cudaEventRecord(event, stream));
  cuStreamGetCtx(stream, &found);
  PRINT(found == a && ownerOf(inA) == a && ownerOf(inB) == b && !ownerOf(pooled));
  SHOW(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
  SHOW(cuModuleGetGlobal(&address, nullptr, module, "g"));
  PRINT(ownerOf((void*)address) == a);
  PRINT(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  PRINT(cudaDeviceReset());
  PRINT(isLive(inB));
  cuCtxPopCurrent(nullptr);
  PRINT(count());

  puts("the first is destroyed");
  cuCtxPushCurrent(a);
  cuCtxDestroy(a);
  SHOW(cuMemAlloc(&address, 4));
  PRINT(cudaMalloc(&inPrimary, 4));
  cuCtxPopCurrent(nullptr);
  PRINT(isLive(inA) || isLive(pinnedInA));
  PRINT(isLive(pooled) && isLive(inB));
  SHOW(cuStreamSynchronize(nullptr));

  puts("the primary one is reset");
  cuDevicePrimaryCtxRetain(&primary, 0);
  cuCtxSetCurrent(primary);
  cuMemAlloc((CUdeviceptr*)&inPrimary, 4);
  cuModuleLoadData(&module, Ptx);
  cuModuleGetGlobal(&address, nullptr, module, "g");
  SHOW(cuDevicePrimaryCtxReset(0));
  PRINT(isLive(inPrimary) || isLive((void*)address));
  PRINT(isLive(inB));
  PRINT(primaryIsActive());
  SHOW(cuMemAlloc(&address, 4));
  PRINT(cudaFree(nullptr));
  PRINT(current() == primary && primaryIsActive());
  SHOW(cuDevicePrimaryCtxRelease(0));
  PRINT(primaryIsActive());
  cuCtxSetCurrent(b);
  cudaSetDevice(0);
  PRINT(current() == primary);

  puts("a fault is the device's");
  cuCtxPushCurrent(b);
  fail<<<1, 1>>>();
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxDestroy(b));
  SHOW(cuCtxSynchronize());
}
