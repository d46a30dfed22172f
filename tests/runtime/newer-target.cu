// Only one target is compiled, so a card that would run another is told of it.
// RUN: %wastecc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 %s -o %t
// RUN: %waste -d a100 %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %waste -d h100 %t 2>&1 | count 0
// RUN: %t 2>&1 | count 0

__global__ void empty() {}

int main() {
  // CHECK: warning: kernel 'empty' runs its code for sm_90, though the {{.*}} would run that of an older target [wrong-arch]
  for (int i = 0; i < 3; ++i)
    empty<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
