// Blocks that a GPU would hold at the same time may wait for each other, even on one worker.
// RUN: %wastecc %s -o %t
// RUN: %t && %waste --workers=1 %t && %waste --engine=scalar %t && %waste --check=all --seed=3 %t
__managed__ int Arrived, Parts[8], Sums[8];

__global__ void gather() {
  if (threadIdx.x != 0)
    return;
  Parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  atomicAdd(&Arrived, 1);
  while (*(volatile int *)&Arrived < gridDim.x) {
  }
  for (int Block = 0; Block < gridDim.x; ++Block)
    Sums[blockIdx.x] += Parts[Block];
}

int main() {
  gather<<<8, 64>>>();
  return cudaDeviceSynchronize() != cudaSuccess || Sums[0] != 28 || Sums[7] != 28;
}
