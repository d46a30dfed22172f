// Each call's status and the capture's, in the global and relaxed modes, in its stream and another.
// flags: -lcuda
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <functional>
#include <vector>

cudaStream_t captured, other, stream;
cudaChannelFormatDesc format;
cudaResourceDesc linear, pixels;
cudaTextureDesc sampling;
cudaMemPoolProps poolProperties;
char *device, *managed;

// What a call may use up.
char *doomed, *pooled, *pageable, *registered;
cudaArray_t array;
cudaTextureObject_t texture;
cudaMemPool_t pool;
cudaGraph_t graph;
cudaGraphExec_t executable;

std::vector<char *> &pages = *new std::vector<char *>;

char *newPage() { return pages.emplace_back(static_cast<char *>(aligned_alloc(4096, 4096))); }

void renew() {
  cudaGraphNode_t node;
  cudaMalloc(&doomed, 64);
  cudaMallocAsync(&pooled, 64, other);
  pageable = newPage();
  registered = newPage();
  cudaHostRegister(registered, 4096, 0);
  cudaMallocArray(&array, &format, 4, 4);
  cudaCreateTextureObject(&texture, &linear, &sampling, nullptr);
  cudaMemPoolCreate(&pool, &poolProperties);
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaDeviceSynchronize();
}

void during(const char *what, const std::function<int()> &call) {
  for (cudaStream_t each : {captured, other})
    for (auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed}) {
      cudaGraph_t result;
      renew();
      stream = each;
      cudaStreamBeginCapture(captured, mode);
      const int status = call();
      printf("%3d/%-3d ", status, cudaStreamEndCapture(captured, &result));
    }
  puts(what);
}
#define DURING(...) during(#__VA_ARGS__, [&] { return int(__VA_ARGS__); })

int main() {
  const cudaMemLocation first{cudaMemLocationTypeDevice, 0};
  cudaEvent_t shared;
  cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&shared, cudaEventInterprocess | cudaEventDisableTiming);
  cudaMalloc(&device, 4096);
  cudaMallocManaged(&managed, 4096);
  format = cudaCreateChannelDesc<float>();
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {device, format, 64};
  cudaMallocArray(&pixels.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
  poolProperties.allocType = cudaMemAllocationTypePinned;
  poolProperties.location = first;

  void *pointer, *ranges[] = {managed};
  size_t sizes[] = {4096};
  unsigned flags;
  int number;
  unsigned long long wide;
  cudaIpcMemHandle_t exported;
  CUcontext context;
  DURING(cudaMemPrefetchAsync(managed, 4096, first, 0, stream));
  DURING(cudaMemDiscardBatchAsync(ranges, sizes, 1, 0, stream));
  DURING(cudaStreamAttachMemAsync(stream, managed));
  DURING(cudaMemAdvise(managed, 4096, cudaMemAdviseSetReadMostly, first));
  DURING(cudaMemcpyPeerAsync(device, 0, device + 64, 0, 4, stream));
  DURING(cudaMemcpyPeer(device, 0, device + 64, 0, 4));
  DURING(cudaHostRegister(pageable, 4096, 0));
  DURING(cudaHostUnregister(registered));
  DURING(cudaMalloc(&pointer, 0));
  DURING(cudaFree(pooled));
  DURING(cudaFreeHost(nullptr));
  DURING(cudaIpcGetMemHandle(&exported, doomed));
  DURING(cudaFreeArray(array));
  DURING(cudaDestroyTextureObject(texture));
  DURING(cudaCreateSurfaceObject(&wide, &pixels));
  DURING(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
  DURING(cudaStreamGetFlags(stream, &flags));
  DURING(cudaStreamGetDevice(stream, &number));
  DURING(cudaStreamGetPriority(stream, &number));
  DURING(cuStreamGetCtx(stream, &context));
  DURING(cudaEventRecord(shared, stream));
  DURING(cudaMallocAsync(&pointer, 4, stream));
  DURING(cudaFreeAsync(pooled, stream));
  DURING(cudaMemPoolCreate(&pool, &poolProperties));
  DURING(cudaMemPoolDestroy(pool));
  DURING(cudaMemPoolTrimTo(pool, 0));
  DURING(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &wide));
  DURING(cudaDeviceGetMemPool(&pool, 0));
  DURING(cudaGraphInstantiate(&executable, graph, 0));
  DURING(cudaGraphUpload(executable, stream));
  DURING(cudaGraphExecDestroy(executable));
  DURING(cudaGraphDestroy(graph));
}
