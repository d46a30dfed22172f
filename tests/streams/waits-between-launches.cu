// Work that waits through memory for work that was queued after it.
// RUN: %wastecc -rdc=true %s -o %t -lcuda
// RUN: timeout 60 %t | FileCheck %s
// RUN: timeout 60 %waste --check=race,init,sync %t | FileCheck %s
#include <cstdio>
#include <cuda.h>
#include <thread>

__global__ void handOn(volatile int *turn, int mine) {
  while (*turn != mine) {
  }
  *turn = mine + 1;
}

__global__ void repeatBelow(cudaGraphConditionalHandle loop, int *turn, int *rounds) {
  *turn = 0;
  cudaGraphSetConditional(loop, ++*rounds < 3);
}

int *turn;

cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void show(const char *what) {
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%s: %d, turn %d\n", what, error, *turn);
  *turn = 0;
}

cudaGraphNode_t addKernel(cudaGraph_t graph, int mine) {
  void *arguments[] = {&turn, &mine};
  const cudaKernelNodeParams params{(void *)handOn, 1, 1, 0, arguments};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
  return node;
}

void launch(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, 0);
  cudaGraphExecDestroy(exec);
}

void streams() {
  for (int mine = 11; mine >= 0; --mine)
    handOn<<<1, 1, 0, newStream()>>>(turn, mine);
  show("kernels"); // CHECK: kernels: 0, turn 12

  for (int mine = 99; mine >= 0; --mine) {
    const cudaStream_t stream = newStream();
    cuStreamWaitValue32(stream, (CUdeviceptr)turn, mine, CU_STREAM_WAIT_VALUE_EQ);
    cuStreamWriteValue32(stream, (CUdeviceptr)turn, mine + 1, 0);
  }
  show("values"); // CHECK: values: 0, turn 100

  const auto awaitKernel = [](void *) {
    while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != 1)
      std::this_thread::yield();
  };
  cudaLaunchHostFunc(newStream(), awaitKernel, nullptr);
  handOn<<<1, 1, 0, newStream()>>>(turn, 0);
  show("host function"); // CHECK: host function: 0, turn 1

  const cudaStream_t polled = newStream();
  handOn<<<1, 1, 0, polled>>>(turn, 1);
  handOn<<<1, 1, 0, newStream()>>>(turn, 0);
  while (cudaStreamQuery(polled) == cudaErrorNotReady) {
  }
  show("query"); // CHECK: query: 0, turn 2

  float milliseconds;
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cuStreamWaitValue32(polled, (CUdeviceptr)turn, 1, CU_STREAM_WAIT_VALUE_EQ);
  cudaEventRecord(start, polled);
  cudaEventRecord(end, newStream());
  // CHECK: elapsed: cudaErrorNotReady
  printf("elapsed: %s\n", cudaGetErrorName(cudaEventElapsedTime(&milliseconds, start, end)));
  __atomic_fetch_add(turn, 1, __ATOMIC_RELEASE);
  show("host"); // CHECK: host: 0, turn 1
}

void graphs() {
  cudaGraph_t graph, child;
  cudaGraphNode_t node;
  cudaGraphCreate(&child, 0);
  addKernel(child, 2);
  addKernel(child, 0);
  cudaGraphCreate(&graph, 0);
  addKernel(graph, 3);
  cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child);
  addKernel(graph, 1);
  launch(graph);
  show("branches"); // CHECK: branches: 0, turn 4

  int *rounds;
  cudaMallocManaged(&rounds, sizeof(int));
  *rounds = 0;
  cudaGraphCreate(&graph, 0);
  cudaGraphNodeParams loop{cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
  const cudaGraph_t body = loop.conditional.phGraph_out[0];
  const cudaGraphNode_t both[] = {addKernel(body, 1), addKernel(body, 0)};
  void *arguments[] = {&loop.conditional.handle, &turn, &rounds};
  const cudaKernelNodeParams last{(void *)repeatBelow, 1, 1, 0, arguments};
  cudaGraphAddKernelNode(&node, body, both, 2, &last);
  launch(graph);
  show("loop");                   // CHECK: loop: 0, turn 0
  printf("rounds %d\n", *rounds); // CHECK: rounds 3
}

int main() {
  cudaMallocHost(&turn, sizeof(int));
  *turn = 0;
  streams();
  graphs();
}
