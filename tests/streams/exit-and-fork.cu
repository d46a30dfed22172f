// What becomes of queued work when the process ends or forks. The argument picks a case.
// RUN: %wastecc -g %s -o %t -lcuda
// RUN: not %t slow 2>&1 | FileCheck %s --check-prefix=SLOW
// RUN: not %t value 2>&1 | FileCheck %s --check-prefix=VALUE
// LeakSanitizer can scan neither a thread that is still on a fiber, nor the threads that a child lacks.
// RUN: export LSAN_OPTIONS=detect_leaks=0
// RUN: not %t stuck 2>&1 | FileCheck %s --check-prefix=STUCK
// RUN: not %waste --engine=scalar %t stuck 2>&1 | FileCheck %s --check-prefix=STUCK
// RUN: %t patient 2>&1 | FileCheck %s --check-prefix=PATIENT --implicit-check-not=error
// RUN: %t destructor 2>&1 | FileCheck %s --check-prefix=DESTRUCTOR --implicit-check-not=error
// RUN: not %t fault 2>&1 | FileCheck %s --check-prefix=FAULT --implicit-check-not=deadlock
// RUN: %t inside 2>&1 | count 0
// RUN: %t fork 2>&1 | FileCheck %s --check-prefix=FORK --implicit-check-not=kernel
#include <cstdio>
#include <cuda.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

__global__ void say(int number) { printf("kernel %d\n", number); }
__global__ void overrun(int *values) { values[1] = 1; }
__global__ void await(volatile int *flag) {
  while (*flag == 0) {
  }
}

__global__ void giveUp(volatile int *flag) {
  for (long long start = clock64(); *flag == 0 && clock64() - start < 2'600'000'000;) {
  }
  printf("gave up\n");
}

int *flag;

void forkAndExit() {
  if (fork() == 0) {
    printf("child: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    exit(0);
  }
  wait(nullptr);
  cudaDeviceSynchronize();
}

int main(int, char **arguments) {
  const std::string which = arguments[1];
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  if (which == "slow") {
    // SLOW: kernel 1
    // SLOW: error: {{.*}} [out-of-bounds]
    cudaLaunchHostFunc(0, [](void *) { usleep(2'200'000); }, nullptr);
    say<<<1, 1>>>(1);
    cudaLaunchHostFunc(0, [](void *) {}, nullptr);
    overrun<<<1, 1>>>(flag);
  } else if (which == "value") {
    // VALUE: error: a wait for a value waits for ever: {{.*}} [deadlock]
    // VALUE: note: the work behind it never runs: 1 operation
    cuStreamWaitValue32(0, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ);
    say<<<1, 1>>>(1);
  } else if (which == "stuck") {
    // STUCK: error: kernel 'await' waits for ever: {{.*}} [deadlock]
    await<<<5, 64>>>(flag);
  } else if (which == "patient") {
    // PATIENT: gave up
    giveUp<<<1, 1>>>(flag);
  } else if (which == "destructor") {
    // DESTRUCTOR: kernel 1
    atexit([] { *flag = 1; });
    cuStreamWaitValue32(0, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ);
    say<<<1, 1>>>(1);
  } else if (which == "fault") {
    // FAULT: status cudaErrorIllegalAddress
    cudaStream_t other;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cuStreamWaitValue32(other, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ);
    overrun<<<1, 1>>>(nullptr);
    printf("status %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  } else if (which == "inside") {
    cudaLaunchHostFunc(0, [](void *) { exit(0); }, nullptr);
    cudaDeviceSynchronize();
    return 1;
  } else if (which == "fork") {
    // FORK-DAG: child: cudaErrorInitializationError
    // FORK-DAG: kernel 1
    // FORK-DAG: child: cudaErrorInitializationError
    // FORK-DAG: kernel 2
    say<<<1, 1>>>(1);
    forkAndExit();
    say<<<1, 1>>>(2);
    // By then another thread has run it, and its text is in the buffer.
    usleep(50'000);
    forkAndExit();
  }
}
