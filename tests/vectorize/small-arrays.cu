// A small local array that each lane indexes in its own way needs no gather.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o program && ./program
// RUN: %waste --cpu=x86-64-v3 ./program
// RUN: %waste-opt --passes=code %t/small-arrays.device.ll | not grep 'masked.\(gather\|scatter\)'
#include "Inputs/on_both.h"

template <class T, int N> struct Shuffle {
  __host__ __device__ void operator()(unsigned *out, const unsigned *in, int i, int) {
    T items[N];
    for (int k = 0; k < N; ++k)
      items[k] = k;
    unsigned state = in[i], digest = 0;
    for (unsigned turns = state % 23; turns > 0; --turns) {
      state = state * 1664525 + 1013904223;
      if (state >> 31)
        items[(state >> 8) % N] += turns;
      digest = digest * 31 + items[(state >> 16) % N];
    }
    out[i] = digest;
  }
};

int main() {
  onBoth<Shuffle<unsigned char, 9>, unsigned>();
  onBoth<Shuffle<unsigned, 16>, unsigned>();
  onBoth<Shuffle<unsigned long long, 5>, unsigned>();
}
