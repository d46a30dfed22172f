// RUN: %wastecc %s --run -o %t | grep 'denormal kept, fused'
// RUN: %wastecc %s --run -o %t -ftz=true -fmad=false | grep 'denormal flushed, not fused'
// RUN: %wastecc %s --run -o %t --use_fast_math | grep 'denormal flushed, fused'
// RUN: %wastecc %s --run -o %t --use_fast_math -ftz=false | grep 'denormal kept, fused'

#include <cstdio>

__global__ void probe(float tiny, float nearOne, float square) {
  printf("denormal %s, %s\n", __float_as_int(tiny * 0.25f) ? "kept" : "flushed",
         nearOne * nearOne - square != 0 ? "fused" : "not fused");
}

int main() {
  const float nearOne = 1.0001f, square = nearOne * nearOne;
  probe<<<1, 1>>>(2e-38f, nearOne, square);
  return cudaDeviceSynchronize();
}
