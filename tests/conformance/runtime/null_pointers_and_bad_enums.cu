// Null pointers, unknown enumerators and absent devices in calls about devices, memory and kernels.
#include <cstdio>
#include <initializer_list>

#define TRY(call) (printf("%-78s %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__device__ int symbol;
__global__ void kernel() {}

int main() {
  int n, host[4], devices[] = {0, 99};
  unsigned flags;
  size_t size;
  char text[32];
  void *p, *d;
  cudaDeviceProp properties{};
  cudaFuncAttributes attributes;
  TRY(cudaSetValidDevices(devices, 1));
  TRY(cudaSetValidDevices(devices + 1, 1));
  TRY(cudaSetValidDevices(nullptr, 1));
  TRY(cudaSetValidDevices(nullptr, 0));
  cudaMalloc(&d, 16);
  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaGetDevice(nullptr));
  TRY(cudaSetDevice(-1));
  TRY(cudaInitDevice(99, 0, 0));
  TRY(cudaRuntimeGetVersion(nullptr));
  TRY(cudaDriverGetVersion(nullptr));
  TRY(cudaGetDeviceProperties(nullptr, 0));
  TRY(cudaGetDeviceProperties(&properties, 99));
  TRY(cudaChooseDevice(nullptr, &properties));
  TRY(cudaChooseDevice(&n, nullptr));
  TRY(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  TRY(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)0, 0));
  TRY(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)255, 0));
  TRY(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
  TRY(cudaDeviceGetPCIBusId(nullptr, 32, 0));
  TRY(cudaDeviceGetPCIBusId(text, 32, 99));
  TRY(cudaDeviceGetPCIBusId(text, 32, 0));
  TRY(cudaDeviceGetByPCIBusId(&n, text));
  TRY(cudaDeviceGetByPCIBusId(&n, "7777:77:17.0"));
  TRY(cudaDeviceGetByPCIBusId(&n, "words"));
  TRY(cudaDeviceGetByPCIBusId(&n, nullptr));
  TRY(cudaGetDeviceFlags(nullptr));
  TRY(cudaSetDeviceFlags(0x1000));
  TRY(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  TRY(cudaDeviceGetLimit(&size, (cudaLimit)99));
  TRY(cudaDeviceSetLimit((cudaLimit)99, 1));
  TRY(cudaDeviceGetCacheConfig(nullptr));
  TRY(cudaDeviceSetCacheConfig((cudaFuncCache)9));
  TRY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  TRY(cudaDeviceCanAccessPeer(&n, 0, 0));
  TRY(cudaDeviceCanAccessPeer(&n, 0, 99));
  TRY(cudaDeviceCanAccessPeer(nullptr, 0, 0));
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaDeviceEnablePeerAccess(99, 0));
  TRY(cudaDeviceDisablePeerAccess(0));
  TRY(cudaDeviceDisablePeerAccess(99));
  TRY(cudaDeviceGetP2PAttribute(&n, cudaDevP2PAttrAccessSupported, 0, 0));
  cudaAtomicOperation operation = cudaAtomicOperationIntegerAdd;
  TRY(cudaDeviceGetHostAtomicCapabilities(&flags, &operation, 1, 0));
  TRY(cudaDeviceGetHostAtomicCapabilities(&flags, &operation, 0, 0));
  TRY(cudaDeviceGetHostAtomicCapabilities(&flags, &operation, 1, 99));
  TRY(cudaDeviceGetP2PAtomicCapabilities(&flags, &operation, 1, 0, 0));

  TRY(cudaMalloc(nullptr, 16));
  TRY(cudaMallocHost(nullptr, 16));
  TRY(cudaMallocManaged(nullptr, 16));
  TRY(cudaMallocPitch(&p, nullptr, 16, 16));
  TRY(cudaMalloc3D(nullptr, make_cudaExtent(1, 1, 1)));
  TRY(cudaHostAlloc(&p, 16, 0x100));
  TRY(cudaFreeHost(d));
  TRY(cudaFreeHost(host));
  TRY(cudaHostRegister(nullptr, 16, 0));
  TRY(cudaHostRegister(host, 0, 0));
  TRY(cudaHostUnregister(nullptr));
  TRY(cudaHostUnregister(host));
  TRY(cudaHostGetDevicePointer(&p, host, 0));
  TRY(cudaHostGetFlags(&flags, d));
  TRY(cudaPointerGetAttributes(nullptr, d));
  TRY(cudaMemGetInfo(nullptr, nullptr));
  TRY(cudaGetSymbolAddress(&p, (const void*)nullptr));
  TRY(cudaGetSymbolSize(&size, host));
  TRY(cudaGetSymbolSize(&size, symbol));

  TRY(cudaLaunchKernel((const void*)nullptr, 1, 1, nullptr, 0, 0));
  TRY(cudaLaunchKernel((const void*)main, 1, 1, nullptr, 0, 0));
  TRY(cudaFuncGetAttributes(nullptr, kernel));
  TRY(cudaFuncGetAttributes(&attributes, (const void*)nullptr));
  TRY(cudaFuncSetAttribute(kernel, (cudaFuncAttribute)99, 0));
  TRY(cudaFuncSetCacheConfig(kernel, (cudaFuncCache)9));
  TRY(cudaFuncGetName(nullptr, kernel));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, kernel, 32, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, kernel, 0, 0));
  for (int threads : {1, 32, 96, 1024, 1025})
    for (size_t shared : {0, 10000, 49152, 49153}) {
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, kernel, threads, shared);
      printf("%d threads, %zu bytes: %d blocks\n", threads, shared, n);
    }

  cudaDriverEntryPointQueryResult found;
  TRY(cudaGetDriverEntryPointByVersion("cuNoSuchThing", &p, 12000, cudaEnableDefault, &found));
  printf("found %d, null %d\n", found, p == nullptr);
  TRY(cudaGetDriverEntryPointByVersion("cuDriverGetVersion", &p, 12000, cudaEnableDefault, &found));
  printf("found %d, null %d\n", found, p == nullptr);
  TRY(cudaGetDriverEntryPointByVersion("cuDriverGetVersion", &p, 12000, 99, &found));
  TRY(cudaFree(d));
}
