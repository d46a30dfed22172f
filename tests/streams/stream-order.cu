// Each way to order two streams, and each near miss. The argument picks a group.
// RUN: %wastecc -g %s -o %t
// RUN: %waste --check=sync %t ordered 2>&1 | count 0
// RUN: not %waste --check=sync %t legacy 2>&1 | FileCheck %s
// RUN: not %waste --check=sync %t early-event 2>&1 | FileCheck %s
// RUN: not %waste --check=sync %t late-wait 2>&1 | FileCheck %s
// RUN: not %waste --check=sync %t per-thread 2>&1 | FileCheck %s
// RUN: not %waste --check=sync %t branches 2>&1 | FileCheck %s --check-prefixes=CHECK,GRAPH
// CHECK: error: {{.*}} [missing-sync]
// GRAPH: a graph in stream 1
#include <string>
#include <thread>

__global__ void increment(int *value) { ++*value; }

int *data;
cudaStream_t first, second, blocking;
cudaEvent_t event, join;

void in(cudaStream_t stream) { increment<<<1, 1, 0, stream>>>(data); }

void launchGraph(bool branchesRace) {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  in(first);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  in(second);
  increment<<<1, 1, 0, first>>>(branchesRace ? data : data + 1);
  cudaEventRecord(join, second);
  cudaStreamWaitEvent(first, join);
  in(first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, first);
  if (!branchesRace) {
    cudaGraphLaunch(exec, second);
    in(second);
  }
}

void ordered() {
  in(blocking);
  in(0);
  in(cudaStreamPerThread);
  cudaEventRecord(event, 0);
  cudaStreamWaitEvent(first, event);
  in(first);
  while (cudaStreamQuery(first) != cudaSuccess) {
  }
  in(second);
  cudaEventRecord(event, second);
  std::thread(cudaEventSynchronize, event).join();
  in(blocking);
  int onHost;
  cudaMemcpy(&onHost, data, sizeof onHost, cudaMemcpyDeviceToHost);
  launchGraph(false);
}

int main(int, char **arguments) {
  const std::string group = arguments[1];
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaStreamCreate(&blocking);
  cudaEventCreate(&event);
  cudaEventCreate(&join);
  cudaMalloc(&data, 2 * sizeof(int));
  if (group == "ordered") {
    ordered();
  } else if (group == "legacy") {
    cudaMemset(data, 0, sizeof(int));
    in(first);
  } else if (group == "early-event") {
    cudaEventRecord(event, first);
    in(first);
    cudaStreamWaitEvent(second, event);
    in(second);
  } else if (group == "late-wait") {
    in(first);
    in(second);
    cudaStreamSynchronize(first);
  } else if (group == "per-thread") {
    in(cudaStreamPerThread);
    in(blocking);
  } else {
    launchGraph(true);
  }
  cudaDeviceSynchronize();
}
