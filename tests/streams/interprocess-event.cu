// Recording an interprocess event does not wait, and the other process sees when the record ends.
// RUN: %wastecc %s -o %t
// RUN: timeout 60 %t | FileCheck %s
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

int down[2], up[2];

void send(int *pipe) { write(pipe[1], "", 1); }
void receive(void *pipe) {
  char token;
  read(*static_cast<int *>(pipe), &token, 1);
}

void importer() {
  cudaIpcEventHandle_t handle;
  cudaEvent_t event;
  read(down[0], &handle, sizeof handle);
  cudaIpcOpenEventHandle(&event, handle);
  cudaStreamWaitEvent(0, event);
  usleep(20'000);
  // CHECK: before: cudaErrorNotReady cudaErrorNotReady
  printf("before: %s %s\n", cudaGetErrorName(cudaEventQuery(event)),
         cudaGetErrorName(cudaStreamQuery(0)));
  send(up);
  cudaStreamSynchronize(0);
  printf("after: %s\n", cudaGetErrorName(cudaEventQuery(event))); // CHECK: after: cudaSuccess
  fflush(stdout);

  // This record never runs.
  cudaLaunchHostFunc(0, receive, down);
  cudaEventRecord(event);
  _exit(0);
}

int main() {
  pipe(down);
  pipe(up);
  if (fork() == 0)
    importer();
  cudaIpcEventHandle_t handle;
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming);
  cudaIpcGetEventHandle(&handle, event);
  cudaLaunchHostFunc(0, receive, up);
  cudaEventRecord(event);
  write(down[1], &handle, sizeof handle);
  wait(nullptr);
  printf("gone: %s\n", cudaGetErrorName(cudaEventSynchronize(event))); // CHECK: gone: cudaSuccess
}
