// A second process writes to exported memory, and an exported event orders the two.
#include <sys/wait.h>
#include <unistd.h>
#include <cstdio>

#define TRY(call) (printf("%-78s %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

struct Handles {
  cudaIpcMemHandle_t memory;
  cudaIpcEventHandle_t event;
};

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount + threadIdx.x; }

static int child(int in, int out) {
  Handles handles;
  char token = 0;
  if (read(in, &handles, sizeof handles) != sizeof handles) return 1;
  int *values, *again;
  cudaEvent_t event;
  TRY(cudaIpcOpenMemHandle((void**)&values, handles.memory, 4));
  TRY(cudaIpcOpenMemHandle((void**)&values, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  TRY(cudaIpcOpenMemHandle((void**)&again, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  printf("same address: %d\n", values == again);
  TRY(cudaIpcCloseMemHandle(again));
  TRY(cudaIpcOpenEventHandle(&event, handles.event));
  TRY(cudaStreamWaitEvent(0, event));
  add<<<1, 32>>>(values, 100);
  TRY(cudaEventRecord(event));
  if (write(out, &token, 1) != 1 || read(in, &token, 1) != 1) return 1;
  TRY(cudaEventQuery(event));
  TRY(cudaIpcCloseMemHandle(values));
  TRY(cudaIpcCloseMemHandle(values));
  TRY(cudaEventDestroy(event));
  return 0;
}

int main() {
  int down[2], up[2], status;
  if (pipe(down) != 0 || pipe(up) != 0) return 1;
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const bool isChild = fork() == 0;
  alarm(15);
  close(isChild ? down[1] : up[1]);
  if (isChild) return child(down[0], up[1]);
  int *values, *managed, *opened, result[32];
  char token = 0;
  Handles handles;
  cudaEvent_t event, local;
  cudaMalloc(&values, sizeof result);
  cudaMallocManaged(&managed, sizeof result);
  cudaMemset(values, 0, sizeof result);
  cudaEventCreateWithFlags(&local, cudaEventDisableTiming);
  TRY(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  TRY(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  TRY(cudaIpcGetMemHandle(&handles.memory, managed));
  TRY(cudaIpcGetMemHandle(&handles.memory, result));
  TRY(cudaIpcGetMemHandle(&handles.memory, values + 1));
  TRY(cudaIpcGetMemHandle(&handles.memory, values));
  TRY(cudaIpcOpenMemHandle((void**)&opened, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  TRY(cudaIpcGetEventHandle(&handles.event, local));
  TRY(cudaIpcGetEventHandle(&handles.event, event));
  add<<<1, 32>>>(values, 1);
  TRY(cudaEventRecord(event));
  if (write(down[1], &handles, sizeof handles) != sizeof handles || read(up[0], &token, 1) != 1)
    return 1;
  TRY(cudaEventSynchronize(event));
  cudaMemcpy(result, values, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d %d\n", result[0], result[31]);
  if (write(down[1], &token, 1) != 1 || wait(&status) < 0) return 1;
  TRY(cudaFree(values));
  TRY(cudaFree(managed));
  return status;
}
