// The driver API's fills, copies, pointer attributes, stream values and virtual memory.
// flags: -lcuda
#include "parts/show_result.h"

__global__ void number(int* p) { p[threadIdx.x] = 100 + threadIdx.x; }

int main() {
  cudaSetDevice(0);
  CUdeviceptr d, base;
  size_t pitch, size;
  unsigned h[8] = {};
  cuMemAlloc(&d, 256);
  cuMemsetD32(d, 0x01020304, 8);
  cuMemsetD16(d + 4, 0xabcd, 3);
  cuMemsetD2D8(d + 16, 8, 0xee, 2, 2);
  cuMemcpyDtoH(h, d, 32);
  for (unsigned each : h) printf("%08x ", each);
  printf("\n");
  SHOW(cuMemsetD32(d + 2, 0, 1));
  SHOW(cuMemsetD32(d, 0, 1 << 24));
  SHOW(cuMemAllocPitch(&base, &pitch, 10, 10, 3));
  SHOW(cuMemFree(d + 4));
  cuMemGetAddressRange(&base, &size, d + 100);
  printf("range %d %zu\n", base == d, size);
  SHOW(cuMemGetAddressRange(&base, &size, (CUdeviceptr)h));

  CUDA_MEMCPY2D rows = {};
  rows.srcMemoryType = CU_MEMORYTYPE_DEVICE, rows.srcDevice = d, rows.srcPitch = 16, rows.srcXInBytes = 4;
  rows.dstMemoryType = CU_MEMORYTYPE_HOST, rows.dstHost = h, rows.dstPitch = 4;
  rows.WidthInBytes = 4, rows.Height = 2;
  SHOW(cuMemcpy2D(&rows));
  printf("%08x %08x\n", h[0], h[1]);
  rows.dstPitch = 2;
  SHOW(cuMemcpy2D(&rows));

  void* pinned;
  CUdeviceptr managed;
  cuMemAllocHost(&pinned, 64);
  cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL);
  const CUdeviceptr pointers[] = {d, (CUdeviceptr)pinned, managed, (CUdeviceptr)h};
  for (CUdeviceptr p : pointers) {
    unsigned type = 9, isManaged = 0;
    int ordinal = 9;
    void* onHost = nullptr;
    CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void* values[] = {&type, &isManaged, &ordinal};
    cuPointerGetAttributes(3, which, values, p);
    printf("type %u managed %u device %d host %s\n", type, isManaged, ordinal, nameOf(cuPointerGetAttribute(&onHost, CU_POINTER_ATTRIBUTE_HOST_POINTER, p)));
  }

  CUstream first, second;
  cuStreamCreate(&first, CU_STREAM_NON_BLOCKING);
  cuStreamCreate(&second, CU_STREAM_NON_BLOCKING);
  cuMemsetD32(d, 0, 64);
  cuCtxSynchronize();
  cuMemsetD32Async(d + 8, 77, 1, first);
  if (cuStreamWriteValue32(first, d, 5, 0) == CUDA_SUCCESS) SHOW(cuStreamWaitValue32(second, d, 5, CU_STREAM_WAIT_VALUE_GEQ));
  cuMemcpyDtoHAsync(pinned, d + 8, 4, second);
  cuStreamSynchronize(second);
  printf("after the wait %d\n", *(int*)pinned);
  SHOW(cuStreamWriteValue32(first, d + 1, 5, 0));

  CUmemAllocationProp prop = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  size_t step;
  cuMemGetAllocationGranularity(&step, &prop, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  printf("granularity %zu\n", step);
  CUmemGenericAllocationHandle one, two, retained;
  CUdeviceptr v;
  SHOW(cuMemCreate(&one, 1000, &prop, 0));
  SHOW(cuMemAddressReserve(&v, 1000, 0, 0, 0));
  cuMemCreate(&one, step, &prop, 0);
  cuMemCreate(&two, 2 * step, &prop, 0);
  SHOW(cuMemAddressReserve(&v, 4 * step, 0, 0, 0));
  SHOW(cuMemMap(v, step, 0, one, 0));
  SHOW(cuMemMap(v, step, 0, one, 0));
  SHOW(cuMemMap(v + step, step, step, two, 0));
  SHOW(cuMemMap(v + step, 2 * step, 0, two, 0));
  SHOW(cuMemMap(v + 3 * step, step, 0, one, 0));
  cuMemRetainAllocationHandle(&retained, (void*)(v + step + 8));
  printf("the same handle %d\n", retained == two);
  cuMemRelease(retained);
  cuMemRelease(one);
  cuMemRelease(two);
  CUmemAccessDesc access = {prop.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  unsigned long long allowed = 9;
  cuMemGetAccess(&allowed, &prop.location, v);
  printf("access %llu\n", allowed);
  SHOW(cuMemSetAccess(v, 4 * step, &access, 1));
  number<<<1, 4>>>((int*)(v + step) - 2);
  cuMemcpyDtoH(h, v + step - 8, 16);
  cuMemcpyDtoH(h + 4, v + 4 * step - 8, 8);
  printf("across two mappings %u %u, through an alias %u\n", h[1], h[2], h[5]);
  SHOW(cuMemAddressFree(v, 4 * step));
  SHOW(cuMemUnmap(v + step, step));
  SHOW(cuMemUnmap(v, 4 * step));
  SHOW(cuMemAddressFree(v, 4 * step));
}
