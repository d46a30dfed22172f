// Threads that each own a run of memory get its right bytes, whatever its length and their places.
// RUN: %wastecc %s -o %t && %t && %waste --cpu=x86-64-v3 %t
// RUN: not %t overrun 2>&1 | FileCheck %s
#include "Inputs/on_both.h"

template <class T, int N> struct Run {
  T parts[N];
};

template <bool IsScattered> struct Rotate {
  template <class T, int N>
  __host__ __device__ void operator()(Run<T, N> *out, const Run<T, N> *in, int i, int count) {
    Run<T, N> own = in[IsScattered ? i * 7 % count : i];
    if (own.parts[0] % 5 == 0)
      return;
#pragma unroll
    for (int k = 0; k < N; ++k)
      out[IsScattered ? i * 11 % count : i].parts[k] = own.parts[(k + 1) % N] + k;
  }
};

struct Mixed {
  unsigned char tag, unused;
  unsigned short small;
  unsigned word;
  unsigned long long wide;
};

struct SomeFields {
  __host__ __device__ void operator()(Mixed *out, const Mixed *in, int i, int) {
    Mixed own = in[i];
    out[i].tag = own.wide >> 40;
    out[i].small = own.tag + own.word;
    out[i].word = own.small;
    out[i].wide = own.wide + own.word;
  }
};

// The second load must not move above the store, which is to the same word.
struct ReadsItsOwnStore {
  __host__ __device__ void operator()(Run<unsigned, 2> *out, const Run<unsigned, 2> *, int i, int count) {
    unsigned first = out[i].parts[0];
    out[i % count].parts[1] = first * 3;
    out[i].parts[0] = out[i].parts[1] + 1;
  }
};

template <class T, int... Lengths> void rotate() {
  (onBoth<Rotate<false>, Run<T, Lengths>>(), ...);
  (onBoth<Rotate<true>, Run<T, Lengths>>(), ...);
}

__global__ void lengths(float *out, const float *points) {
  const float *own = points + 3 * threadIdx.x;
  float x = own[0];
  float y = own[1];
  // CHECK: runs.cu:[[@LINE+2]]:{{.*}} 4-byte read 0 bytes past the end of the 764-byte managed allocation
  // CHECK: read by thread (63,0,0)
  float z = own[2];
  out[threadIdx.x] = x * x + y * y + z * z;
}

int main(int count, char **) {
  if (count > 1) {
    lengths<<<1, 64>>>(randomBytes<float>(64), randomBytes<float>(191));
    return cudaDeviceSynchronize();
  }
  rotate<unsigned char, 2, 3, 5, 16>();
  rotate<unsigned short, 3, 8>();
  rotate<unsigned, 2, 3, 7, 17>();
  rotate<unsigned long long, 3>();
  onBoth<SomeFields, Mixed>();
  onBoth<ReadsItsOwnStore, Run<unsigned, 2>>();
}
