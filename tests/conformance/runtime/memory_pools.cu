// Stream-ordered allocation, and the attributes, limits and misuse of pools.
#include "parts/show.h"

__global__ void set(int* p, int x) { p[threadIdx.x] = x; }

unsigned long long get(cudaMemPool_t pool, cudaMemPoolAttr which) {
  unsigned long long value = 0;
  cudaMemPoolGetAttribute(pool, which, &value);
  return value;
}
void usage(const char* when, cudaMemPool_t pool) {
  printf("%s: used %llu (most %llu), reserved %llu MB (most %llu)\n", when, get(pool, cudaMemPoolAttrUsedMemCurrent), get(pool, cudaMemPoolAttrUsedMemHigh), get(pool, cudaMemPoolAttrReservedMemCurrent) >> 20, get(pool, cudaMemPoolAttrReservedMemHigh) >> 20);
}

int main() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMemPool_t standard, pool, current;
  cudaDeviceGetDefaultMemPool(&standard, 0);
  for (int which = 1; which <= 4; ++which) printf("attribute %d is %llu\n", which, get(standard, (cudaMemPoolAttr)which));
  int *p, *q, h = 0;
  cudaMallocAsync(&p, 1000, s);
  cudaMallocAsync(&q, 4096, s);
  set<<<1, 8, 0, s>>>(p, 5);
  cudaMemcpyAsync(&h, p + 7, 4, cudaMemcpyDeviceToHost, s);
  cudaStreamSynchronize(s);
  printf("%d\n", h);
  usage("allocated", standard);
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  usage("one freed", standard);
  cudaFreeAsync(q, s);
  cudaStreamSynchronize(s);
  usage("both freed", standard);
  unsigned long long all = ~0ull, zero = 0;
  cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &all);
  cudaMallocAsync(&p, 40 << 20, s);
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  usage("kept", standard);
  cudaMemPoolTrimTo(standard, 0);
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &zero));
  usage("trimmed", standard);
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &all));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &zero));
  SHOW(cudaMemPoolGetAttribute(standard, (cudaMemPoolAttr)0, &zero));
  SHOW(cudaMemPoolGetAttribute(nullptr, cudaMemPoolAttrUsedMemHigh, &zero));
  SHOW(cudaMemPoolDestroy(standard));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
  SHOW(cudaMallocAsync(&p, 0, s));
  printf("null %d\n", p == nullptr);
  SHOW(cudaMallocAsync((void**)nullptr, 4, s));
  SHOW(cudaMallocAsync(&p, 1ull << 50, s));
  SHOW(cudaFreeAsync(nullptr, s));
  SHOW(cudaFreeAsync(&h, s));
  cudaMalloc(&p, 4);
  SHOW(cudaFreeAsync(p, s));
  cudaMallocManaged(&p, 4);
  SHOW(cudaFreeAsync(p, s));
  cudaMallocAsync(&p, 8, s);
  SHOW(cudaFreeAsync(p + 1, s));
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  SHOW(cudaFreeAsync(p, s));

  cudaMemPoolProps props = {};
  SHOW(cudaMemPoolCreate(&pool, &props));
  props.allocType = cudaMemAllocationTypePinned;
  props.location = {cudaMemLocationTypeDevice, 99};
  SHOW(cudaMemPoolCreate(&pool, &props));
  props.location.id = 0;
  props.maxSize = 32 << 20;
  SHOW(cudaMemPoolCreate(&pool, &props));
  SHOW(cudaMallocFromPoolAsync(&p, 64 << 20, pool, s));
  SHOW(cudaDeviceSetMemPool(0, pool));
  cudaMallocAsync(&p, 512, s);
  cudaStreamSynchronize(s);
  usage("own pool", pool);
  cudaMemAccessFlags access;
  cudaMemPoolGetAccess(&access, pool, &props.location);
  printf("access %d\n", access);
  cudaMemAccessDesc none = {props.location, cudaMemAccessFlagsProtNone};
  SHOW(cudaMemPoolSetAccess(pool, &none, 1));
  int fd;
  cudaMemPoolPtrExportData exported;
  SHOW(cudaMemPoolExportToShareableHandle(&fd, pool, cudaMemHandleTypePosixFileDescriptor, 0));
  SHOW(cudaMemPoolExportPointer(&exported, p));
  SHOW(cudaMemPoolDestroy(pool));
  cudaDeviceGetMemPool(&current, 0);
  cudaMallocAsync(&q, 4, s);
  cudaStreamSynchronize(s);
  SHOW(cudaFree(q));
  printf("the default again %d\n", current == standard);
  SHOW(cudaMemsetAsync(p, 0, 512, s));
  SHOW(cudaFreeAsync(p, s));

  props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location = {cudaMemLocationTypeHost, 0};
  SHOW(cudaMemPoolCreate(&pool, &props));
  cudaMemAccessDesc device = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(pool, &device, 1));
  if (cudaMallocFromPoolAsync(&p, 32, pool, s) == cudaSuccess) {
    set<<<1, 8, 0, s>>>(p, 6);
    cudaStreamSynchronize(s);
    printf("on the host %d\n", p[7]);
    SHOW(cudaFreeAsync(p, s));
  }
}
