// Faults of copies and mbarriers, with the errors that an H100 gives.
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: for engine in auto scalar; do \
// RUN:   for fault in 0 1 2 3 4 5 6 7 8 9 10 11; do timeout 60 %waste --engine=$engine %t $fault 2>&1 || true; done | FileCheck %s || exit; \
// RUN: done
#include "Inputs/async.h"

#include <cstdlib>

__global__ void commit(int fault, int *in, const __grid_constant__ CUtensorMap map) {
  __shared__ __align__(128) int tile[64];
  __shared__ CUtensorMap inShared;
  __shared__ uint64_t full;
  init(&full, 1);
  expect(&full, 128);
  switch (fault) {
  case 0:
    // CHECK: faults.cu:[[@LINE+2]]:{{.*}} error: 32-byte read 0 bytes past the end of {{.*}}512-byte{{.*}} [out-of-bounds]
    // CHECK: cudaSuccess
    return loadTile(tile, &map, 0, 6, &full);
  case 1:
    // CHECK: error: 128-byte write at an address that is not a multiple of 128
    // CHECK: cudaErrorMisalignedAddress
    return loadTile(tile + 4, &map, 0, 0, &full);
  case 2:
    // CHECK: error: tensor copy whose rows start at element 3, which is not a multiple of 16 bytes
    // CHECK: cudaErrorIllegalInstruction
    return loadTile(tile, &map, 3, 0, &full);
  case 3:
    // CHECK: error: tensor copy through a map that is not in global or constant memory
    // CHECK: cudaErrorIllegalAddress
    inShared = map;
    return loadTile(tile, &inShared, 0, 0, &full);
  case 4:
    // CHECK: error: tensor copy through a map that is not valid
    // CHECK: cudaErrorIllegalInstruction
    return loadTile(tile, reinterpret_cast<CUtensorMap *>(in), 0, 0, &full);
  case 5:
    // CHECK: error: 272-byte write across the end of shared 'tile' (256 bytes)
    // CHECK: cudaSuccess
    return load(tile, in, 272, &full);
  case 6:
    // CHECK: error: bulk copy of 24 bytes, which is not a multiple of 16
    // CHECK: cudaSuccess
    return load(tile, in, 24, &full);
  case 7:
    // CHECK: error: multicast to block 1 of a cluster of 1
    // CHECK: cudaErrorIllegalInstruction
    return multicast(tile, in, 32, &full, 0b11);
  case 8:
    // CHECK: error: one arrival too many on an mbarrier {{.*}} [bad-barrier]
    // CHECK: note: the mbarrier's phase of parity 0 lacks 0 of 1 arrival, and 128 bytes
    // CHECK: cudaErrorLaunchFailure
    return arrive(shared(&full));
  case 9:
    // CHECK: error: 4-byte read 0 bytes past the end of {{.*}}512-byte
    // CHECK: cudaSuccess
    return copyWord(tile, in + 128);
  case 10:
    // CHECK: error: 64-byte write at offset 480 of the 512-byte {{.*}} running 32 bytes past its end
    // CHECK: cudaSuccess
    return store(in + 120, tile, 64);
  default:
    // CHECK: error: tensor copy at offset 0 of {{.*}}, through a map of another allocation
    // CHECK: cudaSuccess
    return loadTile(tile, &map, 0, 0, &full);
  }
}

int main(int, char **arguments) {
  const int fault = atoi(arguments[1]);
  int *one = counting(128), *other = counting(128), *in = one < other ? one : other;
  const CUtensorMap map = fault == 11 ? describe(in, 16, 2, llabs(other - one) * sizeof(int))
                                      : describe(in, 16, 16, 64);
  commit<<<1, 1>>>(fault, in, map);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
