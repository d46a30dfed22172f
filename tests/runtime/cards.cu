// A named card has its own limits, and runs only code that was built for it.

// RUN: %waste --list-devices | FileCheck %s --check-prefix=LIST
// LIST: g210 GeForce 210 1.2 512 2 16
// LIST: b200 NVIDIA B200 10.0

// RUN: %wastecc -g -arch=sm_13 %s -o %t
// RUN: not %waste -d g210 %t 2>&1 | FileCheck %s --check-prefix=G210
// G210: cards.cu:[[#]]:3: error: kernel 'third' is not launched: it was built for sm_13, and the GeForce 210 has compute capability 1.2 [wrong-arch]
// G210: note: build it with -arch=sm_12; this card has no double precision
// G210: GeForce 210 (1.2), 512 threads: 0.000

// RUN: %waste -d gtx280 %t 2>&1 | FileCheck %s --check-prefix=GTX280
// GTX280: its block (1024,1,1) does not fit in (512,512,64) [bad-launch]
// GTX280: GeForce GTX 280 (1.3), 512 threads: 0.333

// Machine code without PTX suits only its own generation, and the default device runs anything.
// RUN: %wastecc -gencode arch=compute_80,code=sm_80 %s -o %t
// RUN: %waste -d rtx4090 %t | grep 0.333
// RUN: not %waste -d h100 %t 2>&1 | grep wrong-arch
// RUN: %t | grep 'wastecc CPU device (9.0), 1024 threads: 0.333'

#include <cstdio>

__global__ void third(double *value) { *value = 1.0 / 3; }

int main() {
  double *value, result;
  cudaMalloc(&value, sizeof result);
  third<<<1, 1>>>(value);
  third<<<1, 1024>>>(value);
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  printf("%s (%d.%d), %d threads: %.3f\n", card.name, card.major, card.minor,
         card.maxThreadsPerBlock, result);
}
