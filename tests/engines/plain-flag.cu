// A race that works on a GPU: the store might change the flag, so the flag is read in each turn.
// RUN: %wastecc %s -o %t
// RUN: %t && %waste --engine=scalar %t
__global__ void await(int *flag, int *spins) {
  if (threadIdx.x == 0)
    while (!*flag)
      ++*spins;
  else if (threadIdx.x == 32)
    *flag = 1;
}

int main() {
  int *words;
  cudaMallocManaged(&words, 2 * sizeof(int));
  words[0] = words[1] = 0;
  await<<<1, 64>>>(words, words + 1);
  return cudaDeviceSynchronize() != cudaSuccess || words[0] != 1;
}
