// CUDA_VISIBLE_DEVICES picks and orders the devices of both APIs, and NVML sees them all.

// RUN: %wastecc %s -lcuda -lnvidia-ml -o %t
// DEFINE: %{shows} = %waste --devices=3 %t
// RUN: %{shows} 2,0 | grep -x 'init 0, count 0, buses 2 0'
// RUN: %{shows} 1,7,0 | grep -x 'init 0, count 0, buses 1'
// RUN: %{shows} '0, 2,-1,1' | grep -x 'init 0, count 0, buses 0 2'
// RUN: %{shows} GPU-79,GPU-77617374-6563-632D-6465-766963652D30,1 | grep -x 'init 0, count 0, buses 2 0'
// RUN: for none in '' -1 3,0 GPU-7 GPU-f all; do %{shows} "$none" | grep -x 'init 100, count 100, buses'; done
// RUN: %{shows} 1,1 | grep -x 'init 101, count 101, buses'
// RUN: %{shows} '' 2>&1 | grep 'cudaMalloc fails, since CUDA_VISIBLE_DEVICES shows no device'

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <nvml.h>

__device__ int seen;
__global__ void look() { seen++; }

int main(int, char **argv) {
  unsigned installed, index;
  nvmlDevice_t last;
  nvmlMemory_t memory;
  nvmlInit();
  nvmlDeviceGetHandleByIndex(2, &last);
  assert(nvmlDeviceGetMemoryInfo(last, &memory) == NVML_SUCCESS);
  // A program may set it until its first call of CUDA.
  setenv("CUDA_VISIBLE_DEVICES", argv[1], 1);

  int count = 0, number;
  printf("init %d, ", cuInit(0));
  const cudaError_t status = cudaGetDeviceCount(&count);
  printf("count %d, buses", status);
  for (int device = 0; device < count; device++) {
    char id[16];
    cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device);
    printf(" %d", number);
    cudaDeviceGetPCIBusId(id, sizeof id, device);
    assert(cudaDeviceGetByPCIBusId(&number, id) == cudaSuccess && number == device);
    cudaSetDevice(device);
    look<<<1, 1>>>();
    assert(cudaMemcpyFromSymbol(&number, seen, sizeof number) == cudaSuccess && number == 1);
  }
  puts("");

  void *pointer;
  CUdevice beyond;
  assert(cudaMalloc(&pointer, 1) == status);
  assert(cudaSetDevice(count) != cudaSuccess && cuDeviceGet(&beyond, count) != CUDA_SUCCESS);
  assert(cudaRuntimeGetVersion(&number) == cudaSuccess);
  assert(nvmlDeviceGetCount(&installed) == NVML_SUCCESS && installed == 3);
  assert(nvmlDeviceGetIndex(last, &index) == NVML_SUCCESS && index == 2);
}
