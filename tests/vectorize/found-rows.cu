// Addresses that turn out to follow each other are moved as rows, and others as they are.
// RUN: %wastecc %s -o %t && %t | FileCheck %s
// RUN: %waste --cpu=x86-64-v3 %t | FileCheck %s && %waste --cpu=x86-64 %t | FileCheck %s
#include <cstdio>
#include <initializer_list>

struct alignas(16) Eight {
  int words[8];
};
constexpr int Count = 128;
__managed__ Eight from[Count], to[Count];
__managed__ int places[Count], seen[Count];

__global__ void move(int active) {
  __shared__ int tile[Count];
  const int t = threadIdx.x, place = places[t];
  tile[t] = -1;
  __syncthreads();
  if (t < active) {
    Eight own = from[place];
    for (int i = 0; i < 8; ++i)
      own.words[i] += i;
    to[place] = own;
    tile[place] = t;
  }
  __syncthreads();
  seen[t] = tile[t];
}

int main() {
  int wrong = 0;
  for (int active : {Count, 40})
    for (int turn : {0, 1, 32, 48}) {
      for (int t = 0; t < Count; ++t) {
        places[t] = t < active ? (t + turn) % Count : 1 << 28;
        for (int i = 0; i < 8; ++i)
          from[t].words[i] = 100 * t + i, to[t].words[i] = -1;
      }
      move<<<1, Count>>>(active);
      cudaDeviceSynchronize();
      for (int place = 0; place < Count; ++place) {
        const int t = (place + Count - turn) % Count;
        wrong += seen[place] != (t < active ? t : -1);
        for (int i = 0; i < 8; ++i)
          wrong += to[place].words[i] != (t < active ? 100 * place + 2 * i : -1);
      }
    }
  // CHECK: {{^}}0 wrong
  printf("%d wrong\n", wrong);
}
