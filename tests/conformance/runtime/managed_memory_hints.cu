// Advice, prefetches and attachment of managed memory, and the range attributes that they leave.
#include <cstdio>

#define TRY(call) (printf("%-78s %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__global__ void increment(int* values) { values[threadIdx.x]++; }

static void show(const char* what, const char* begin, size_t size) {
  printf("%-24s", what);
  for (int attribute = 1; attribute <= 8; attribute++) {
    int values[2] = {77, 77};
    bool list = attribute == cudaMemRangeAttributeAccessedBy;
    cudaError_t status =
        cudaMemRangeGetAttribute(values, list ? 8 : 4, (cudaMemRangeAttribute)attribute, begin, size);
    if (status != cudaSuccess) printf(" E%d", status);
    else if (list) printf(" [%d %d]", values[0], values[1]);
    else printf(" %d", values[0]);
  }
  printf("\n");
  cudaGetLastError();
}

int main() {
  const size_t half = 2 << 20, size = 2 * half;
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, host{cudaMemLocationTypeHost, cudaCpuDeviceId},
      absent{cudaMemLocationTypeDevice, 99}, invalid{cudaMemLocationTypeInvalid, 0},
      numa{cudaMemLocationTypeHostNuma, 0};
  char *m, *d, *small;
  int value;
  cudaMallocManaged(&m, size);
  cudaMalloc(&d, size);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  show("fresh", m, size);
  cudaMemAdvise(m, half, cudaMemAdviseSetReadMostly, gpu);
  cudaMemAdvise(m, size, cudaMemAdviseSetPreferredLocation, gpu);
  cudaMemAdvise(m + half, half, cudaMemAdviseSetPreferredLocation, host);
  cudaMemAdvise(m, size, cudaMemAdviseSetAccessedBy, gpu);
  cudaMemAdvise(m + half, half, cudaMemAdviseSetAccessedBy, host);
  cudaMemPrefetchAsync(m, half, gpu, 0, stream);
  cudaMemPrefetchAsync(m + half, half, host, 0, stream);
  cudaStreamSynchronize(stream);
  show("first half", m, half);
  show("second half", m + half, half);
  show("whole", m, size);
  cudaMemAdvise(m, size, cudaMemAdviseUnsetReadMostly, gpu);
  cudaMemAdvise(m, size, cudaMemAdviseUnsetPreferredLocation, gpu);
  cudaMemAdvise(m, size, cudaMemAdviseUnsetAccessedBy, gpu);
  show("second half, unset", m + half, half);
  cudaMemAdvise(m + 100, 1, cudaMemAdviseSetReadMostly, gpu);
  show("same page", m, 4096);
  show("two pages", m, 4097);
  show("device memory", d, size);
  show("past the end", m + half, 64 * size);
  show("empty", m, 0);

  TRY(cudaMemRangeGetAttribute(&value, 8, cudaMemRangeAttributeReadMostly, m, size));
  TRY(cudaMemRangeGetAttribute(&value, 3, cudaMemRangeAttributeAccessedBy, m, size));
  TRY(cudaMemRangeGetAttribute(&value, 4, (cudaMemRangeAttribute)9, m, size));
  TRY(cudaMemRangeGetAttribute(nullptr, 4, cudaMemRangeAttributeReadMostly, m, size));
  int both[2];
  void* results[] = {&both[0], &both[1]};
  size_t sizes[] = {4, 4};
  cudaMemRangeAttribute asked[] = {cudaMemRangeAttributeReadMostly,
                                   cudaMemRangeAttributeLastPrefetchLocation};
  TRY(cudaMemRangeGetAttributes(results, sizes, asked, 2, m, 16));
  printf("%d %d\n", both[0], both[1]);
  TRY(cudaMemRangeGetAttributes(results, sizes, asked, 0, m, 16));

  TRY(cudaMemAdvise(d, size, cudaMemAdviseSetReadMostly, gpu));
  TRY(cudaMemAdvise(m, 0, cudaMemAdviseSetReadMostly, gpu));
  TRY(cudaMemAdvise(m, size, (cudaMemoryAdvise)7, gpu));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetReadMostly, absent));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetReadMostly, invalid));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetPreferredLocation, absent));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetPreferredLocation, invalid));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseUnsetPreferredLocation, absent));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetAccessedBy, absent));
  TRY(cudaMemAdvise(m, size, cudaMemAdviseSetAccessedBy, numa));
  TRY(cudaMemPrefetchAsync(d, size, gpu, 0, stream));
  TRY(cudaMemPrefetchAsync(m, 0, gpu, 0, stream));
  TRY(cudaMemPrefetchAsync(m, size, gpu, 1, stream));
  TRY(cudaMemPrefetchAsync(m, size, absent, 0, stream));
  TRY(cudaMemPrefetchAsync(m, size, invalid, 0, stream));

  void* starts[] = {m, m + half};
  size_t lengths[] = {half, half}, firsts[] = {0, 1}, late[] = {1};
  cudaMemLocation places[] = {host, gpu};
  TRY(cudaMemPrefetchBatchAsync(starts, lengths, 2, places, firsts, 2, 0, stream));
  cudaStreamSynchronize(stream);
  show("batch, first half", m, half);
  show("batch, second half", m + half, half);
  TRY(cudaMemPrefetchBatchAsync(starts, lengths, 2, places, late, 1, 0, stream));
  TRY(cudaMemPrefetchBatchAsync(starts, lengths, 2, places, firsts, 2, 0, 0));
  TRY(cudaMemPrefetchBatchAsync(starts, lengths, 0, places, firsts, 2, 0, stream));
  TRY(cudaMemDiscardBatchAsync(starts, lengths, 2, 0, stream));
  TRY(cudaMemDiscardBatchAsync(starts, lengths, 2, 1, stream));
  TRY(cudaMemDiscardAndPrefetchBatchAsync(starts, lengths, 2, places, firsts, 2, 0, stream));
  cudaStreamSynchronize(stream);

  TRY(cudaMallocManaged(&small, 128, 0));
  TRY(cudaMallocManaged(&small, 128, cudaMemAttachSingle));
  TRY(cudaMallocManaged(&small, 0));
  TRY(cudaMallocManaged(&small, 128, cudaMemAttachHost));
  TRY(cudaStreamAttachMemAsync(0, small, 0, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(0, small, 0, cudaMemAttachGlobal));
  TRY(cudaStreamAttachMemAsync(stream, small, 64, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(stream, small + 4, 0, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(stream, small, 0, 8));
  TRY(cudaStreamAttachMemAsync(stream, d, 0, cudaMemAttachSingle));
  TRY(cudaStreamAttachMemAsync(stream, small, 128, cudaMemAttachSingle));
  cudaStreamSynchronize(stream);
  int* values = (int*)small;
  for (int i = 0; i < 32; i++) values[i] = i;
  increment<<<1, 32, 0, stream>>>(values);
  TRY(cudaStreamSynchronize(stream));
  printf("%d %d\n", values[0], values[31]);
  cudaFree(small), cudaFree(d), cudaFree(m);
}
