// The driver API's contexts, how the runtime API shares them, and looking functions up.
// flags: -lcuda
#include "parts/show_result.h"
#include <thread>

CUcontext current() { CUcontext c = (CUcontext)1; cuCtxGetCurrent(&c); return c; }
int primaryIsActive() { unsigned flags; int active; cuDevicePrimaryCtxGetState(0, &flags, &active); return active; }

int main() {
  int count, value;
  CUdevice device;
  CUdeviceptr p;
  CUcontext a, b, popped, primary;
  const char* text;
  SHOW(cuDeviceGetCount(&count));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuDeviceGetAttribute(&value, (CUdevice_attribute)9999, device));
  SHOW(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
  SHOW(cuGetErrorName((CUresult)9, &text));
  SHOW(cuMemAlloc(&p, 4));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxPopCurrent(&popped));
  SHOW(cuCtxPushCurrent(nullptr));
  SHOW(cuCtxDestroy(nullptr));
  SHOW(cuDevicePrimaryCtxRelease(device));
  printf("none %d, active %d\n", current() == nullptr, primaryIsActive());

  SHOW(cuCtxCreate(&a, nullptr, CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD, device));
  SHOW(cuCtxCreate(&a, nullptr, CU_CTX_SCHED_YIELD, device));
  cuCtxCreate(&b, nullptr, 0, device);
  cuCtxPopCurrent(&popped);
  unsigned flags, version;
  cuCtxGetFlags(&flags);
  cuCtxGetApiVersion(a, &version);
  printf("popped b %d, then a %d, flags %u, version %u\n", popped == b, current() == a, flags, version);
  cudaFree(nullptr);
  printf("the runtime keeps a %d\n", current() == a);
  std::thread([] { printf("another thread has none %d\n", current() == nullptr); }).join();
  SHOW(cuMemAlloc(&p, 0));
  printf("the runtime's last error %d\n", cudaGetLastError());
  cuMemAlloc(&p, 4);
  cuCtxDestroy(a);
  printf("none after destroying %d\n", current() == nullptr);
  cuCtxSetCurrent(b);
  SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, p));
  cuCtxDestroy(b);

  cuDevicePrimaryCtxRetain(&primary, device);
  printf("retained: none %d, active %d\n", current() == nullptr, primaryIsActive());
  cuDevicePrimaryCtxRelease(device);
  printf("released: active %d\n", primaryIsActive());
  cudaSetDevice(0);
  printf("the runtime uses the primary %d, active %d\n", current() == primary, primaryIsActive());
  SHOW(cuCtxDestroy(primary));

  void* found;
  CUdriverProcAddressQueryResult status;
  SHOW(cuGetProcAddress("cuMemAlloc", &found, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &status));
  SHOW(((decltype(&cuMemAlloc))found)(&p, 4));
  SHOW(cuGetProcAddress("cuNothing", &found, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &status));
  printf("null %d, status %d\n", found == nullptr, status);
  cuGetProcAddress("cuCtxCreate", &found, 11000, CU_GET_PROC_ADDRESS_DEFAULT, &status);
  SHOW(((CUresult(*)(CUcontext*, unsigned, CUdevice))found)(&a, 0, device));
  cudaGetDriverEntryPointByVersion("cuCtxGetDevice", &found, 12000, cudaEnableDefault);
  SHOW(((CUresult(*)(CUdevice*))found)(&device));
}
