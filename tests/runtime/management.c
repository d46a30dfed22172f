// NVML describes the same devices as the runtime API.

// RUN: %wastecc %s -lnvidia-ml -o %t && %waste -d t4 --devices=2 %t 2>&1 | FileCheck %s
// CHECK: nvmlDeviceGetFanSpeed is not supported
// CHECK: Tesla T4 GPU-{{[-0-9a-f]+}} uses 1000 bytes

#include <assert.h>
#include <cuda_runtime.h>
#include <nvml.h>
#include <stdio.h>

int main(void) {
  unsigned number;
  char text[NVML_DEVICE_NAME_BUFFER_SIZE], id[NVML_DEVICE_UUID_BUFFER_SIZE];
  void *pointer;
  nvmlDevice_t device;
  nvmlMemory_t memory;
  assert(nvmlDeviceGetCount(&number) == NVML_ERROR_UNINITIALIZED);
  nvmlInit();
  assert(nvmlDeviceGetCount(&number) == NVML_SUCCESS && number == 2);
  assert(nvmlDeviceGetHandleByIndex(2, &device) == NVML_ERROR_INVALID_ARGUMENT);
  cudaSetDevice(1);
  cudaMalloc(&pointer, 1000);
  cudaDeviceGetPCIBusId(text, sizeof text, 1);
  assert(nvmlDeviceGetHandleByPciBusId(text, &device) == NVML_SUCCESS);
  assert(nvmlDeviceGetName(device, text, 8) == NVML_ERROR_INSUFFICIENT_SIZE);
  assert(nvmlDeviceGetFanSpeed(device, &number) == NVML_ERROR_NOT_SUPPORTED);
  nvmlDeviceGetName(device, text, sizeof text);
  nvmlDeviceGetUUID(device, id, sizeof id);
  nvmlDeviceGetMemoryInfo(device, &memory);
  printf("%s %s uses %llu bytes\n", text, id, memory.used);
  return nvmlShutdown();
}
