// NVML names the same device as the runtime API, and refuses misuse.
// flags: -lnvidia-ml
// needs: nvml.h
#include <cstdio>
#include <cstring>
#include <nvml.h>

int main() {
  unsigned count = 0;
  nvmlDevice_t device, again;
  char text[NVML_DEVICE_NAME_BUFFER_SIZE];
  printf("before init: %d\n", nvmlDeviceGetCount(&count));
  printf("init: %d\n", nvmlInit());
  printf("count: %d\n", nvmlDeviceGetCount(&count));
  printf("null count: %d\n", nvmlDeviceGetCount(nullptr));
  printf("past the last: %d\n", nvmlDeviceGetHandleByIndex(count, &device));
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetPCIBusId(text, sizeof text, 0);
  printf("by bus: %d\n", nvmlDeviceGetHandleByPciBusId(text, &device));
  printf("by index: %d\n", nvmlDeviceGetHandleByIndex(0, &again));
  printf("short name: %d\n", nvmlDeviceGetName(device, text, 4));
  nvmlDeviceGetName(device, text, sizeof text);
  printf("same name: %d\n", strcmp(text, properties.name) == 0);
  nvmlMemory_t memory;
  printf("memory: %d\n", nvmlDeviceGetMemoryInfo(device, &memory));
  printf("within the total: %d\n", memory.free <= memory.total && memory.used <= memory.total);
  printf("shutdown: %d\n", nvmlShutdown());
  printf("after shutdown: %d\n", nvmlDeviceGetCount(&count));
}
