// A short loop over a few words of each thread's own is unrolled, so that they are loaded at once.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/runs-in-loops.device.ll | grep 'load <128 x i32>'
__global__ void weigh(const unsigned *words, unsigned *sums) {
  const size_t me = threadIdx.x;
  unsigned sum = 0;
  for (int k = 0; k < 16; ++k)
    sum += (words[me * 4 + k / 4] >> k % 4 * 8 & 255) * (k + 1);
  sums[me] = sum;
}
