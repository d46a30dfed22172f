// What a capture refuses, what that does to it, and the modes that relax the rules.
#include "parts/show.h"
#include <thread>

__global__ void add(int* p) { *p += 1; }
void nothing(void*) {}
void callback(cudaStream_t, cudaError_t, void*) {}
cudaStream_t s, t;
cudaEvent_t e;
int* d;

template <class Work> void during(const char* what, Work work, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStreamBeginCapture(s, mode);
  add<<<1, 1, 0, s>>>(d);
  cudaError_t error = work();
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(s, &status);
  cudaGraph_t g = nullptr;
  cudaError_t end = cudaStreamEndCapture(s, &g);
  size_t nodes = 0;
  if (end == cudaSuccess) cudaGraphGetNodes(g, nullptr, &nodes);
  printf("%s: %s, status %d, end %s, %zu nodes\n", what, cudaGetErrorName(error), status, cudaGetErrorName(end), nodes);
  cudaGetLastError();
}
#define DURING(...) during(#__VA_ARGS__, [&] { return __VA_ARGS__; })

cudaError_t launch(cudaStream_t in) { cudaGetLastError(); add<<<1, 1, 0, in>>>(d); return cudaGetLastError(); }
cudaError_t branch() { cudaEventRecord(e, s); return cudaStreamWaitEvent(t, e); }
cudaError_t allocate() { void* p; return cudaMalloc(&p, 4); }
cudaError_t elsewhere(cudaError_t (*work)()) { cudaError_t r; std::thread([&] { cudaSetDevice(0); r = work(); }).join(); return r; }

int main() {
  int h = 0;
  void* p;
  cudaGraph_t g;
  cudaStreamCaptureStatus status;
  cudaEvent_t old, fresh;
  cudaMalloc(&d, 4);
  cudaMemset(d, 0, 4);
  cudaStreamCreate(&s);
  cudaStreamCreate(&t);
  for (cudaEvent_t* each : {&e, &old, &fresh}) cudaEventCreate(each);
  cudaEventRecord(old, t);
  cudaDeviceSynchronize();

  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)3));
  SHOW(cudaStreamEndCapture(s, &g));
  SHOW(cudaStreamIsCapturing(s, nullptr));
  SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, 1));
  SHOW(cudaEventRecordWithFlags(e, s, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(s, old, cudaEventWaitExternal));
  DURING(cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
  DURING(cudaStreamSynchronize(s));
  DURING(cudaStreamQuery(s));
  DURING((cudaStreamQuery(s), launch(s)));
  DURING(cudaStreamSynchronize(t));
  DURING(cudaStreamQuery(t));
  DURING(cudaDeviceSynchronize());
  DURING(launch(0));
  DURING(cudaStreamIsCapturing(0, &status));
  DURING(cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost));
  DURING(cudaMemset(d, 0, 4));
  DURING(cudaMemcpyAsync(&h, d, 4, cudaMemcpyDeviceToHost, s));
  DURING(cudaMemcpyAsync(d, &h, 0, cudaMemcpyHostToDevice, s));
  DURING(cudaMemcpyAsync(d, nullptr, 4, cudaMemcpyHostToDevice, s));
  DURING(cudaLaunchHostFunc(s, nothing, nullptr));
  DURING(cudaStreamAddCallback(s, callback, nullptr, 0));
  DURING(allocate());
  DURING(cudaMallocHost(&p, 4));
  DURING(cudaMallocManaged(&p, 4));
  cudaMalloc(&p, 4);
  DURING(cudaFree(p));
  DURING(cudaFree(nullptr));
  DURING(cudaEventQuery(old));
  DURING(cudaEventSynchronize(old));
  DURING(cudaStreamWaitEvent(s, old));
  DURING(cudaStreamWaitEvent(s, fresh));
  DURING(cudaStreamWaitEvent(s, old, cudaEventWaitExternal));
  DURING(cudaEventRecordWithFlags(e, s, cudaEventRecordExternal));
  DURING((cudaEventRecord(e, s), cudaEventQuery(e)));
  DURING((cudaEventRecord(e, s), cudaEventSynchronize(e)));
  DURING((cudaEventRecord(e, s), cudaStreamWaitEvent(0, e)));
  DURING(branch());
  DURING((branch(), launch(t)));
  DURING((branch(), cudaStreamEndCapture(t, &g)));
  DURING((cudaStreamBeginCapture(t, cudaStreamCaptureModeGlobal), branch()));
  SHOW(cudaStreamEndCapture(t, &g));
  DURING(cudaEventRecord(e, s));
  float ms;
  SHOW(cudaEventQuery(e));
  SHOW(cudaEventSynchronize(e));
  SHOW(cudaEventElapsedTime(&ms, old, e));
  SHOW(cudaStreamWaitEvent(t, e));

  during("relaxed allocation", allocate, cudaStreamCaptureModeRelaxed);
  during("relaxed device wait", cudaDeviceSynchronize, cudaStreamCaptureModeRelaxed);
  during("thread-local allocation", allocate, cudaStreamCaptureModeThreadLocal);
  during("global, other thread", [] { return elsewhere(allocate); });
  during("thread-local, other thread", [] { return elsewhere(allocate); }, cudaStreamCaptureModeThreadLocal);
  during("ended by another thread", [] { return elsewhere([] { cudaGraph_t g; return cudaStreamEndCapture(s, &g); }); });
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  during("relaxed thread", allocate);
  printf("the mode was %d\n", mode);
  cudaThreadExchangeStreamCaptureMode(&mode);

  during("a node by hand", [] {
    cudaStreamCaptureStatus status;
    cudaGraph_t g;
    const cudaGraphNode_t* last;
    size_t count;
    cudaGraphNode_t empty;
    cudaStreamGetCaptureInfo(s, &status, nullptr, &g, &last, nullptr, &count);
    printf("frontier of %zu\n", count);
    cudaGraphAddEmptyNode(&empty, g, last, count);
    cudaStreamUpdateCaptureDependencies(s, &empty, nullptr, 1, cudaStreamSetCaptureDependencies);
    SHOW(cudaGraphDestroy(g));
    return launch(s);
  });
  DURING((cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, 1), launch(s)));

  cudaGraphNode_t root;
  cudaGraph_t same;
  cudaGraphCreate(&g, 0);
  cudaGraphAddEmptyNode(&root, g, nullptr, 0);
  SHOW(cudaStreamBeginCaptureToGraph(cudaStreamPerThread, g, &root, nullptr, 1, cudaStreamCaptureModeGlobal));
  launch(cudaStreamPerThread);
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &same));
  size_t edges;
  cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges);
  cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
  printf("same graph %d, %zu edge, %d launches ran\n", same == g, edges, h);
}
