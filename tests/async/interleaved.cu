// Loads from interleaved tensors give what an H100 gave: the first element of each 16 bytes.
// RUN: %wastecc -arch=sm_90 %s -lcuda -o %t && %t | FileCheck %s --match-full-lines
#include "Inputs/async.h"

#include <vector>

__managed__ __align__(32) unsigned short numbers[1 << 16];
struct Corner {
  int at[4];
};

__global__ void print(const __grid_constant__ CUtensorMap map, int rank, Corner c, int tap,
                      int chunks) {
  __shared__ __align__(1024) unsigned short tile[512];
  __shared__ uint64_t full;
  init(&full, 1);
  expect(&full, 16 * chunks);
#define LOAD(form, operands)                                                                       \
  PTX("cp.async.bulk.tensor." form ".shared::cluster.global.mbarrier::complete_tx::bytes " operands, \
      "r"(shared(tile)), "l"(&map), "r"(shared(&full)), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]),  \
      "r"(c.at[3]), "h"(short(tap)))
  if (tap >= 0)
    LOAD("3d.im2col", "[%0], [%1, {%3, %4, %5}], [%2], {%7};");
  else if (rank == 3)
    LOAD("3d", "[%0], [%1, {%3, %4, %5}], [%2];");
  else
    LOAD("4d", "[%0], [%1, {%3, %4, %5, %6}], [%2];");
  wait(&full, 0);
  for (int chunk = 0; chunk < chunks; ++chunk)
    printf("%d%c", tile[8 * chunk], chunk + 1 < chunks ? ' ' : '\n');
}

void tiled(std::vector<cuuint64_t> pitches, std::vector<cuuint32_t> box,
           std::vector<cuuint32_t> steps, int interleave, int swizzle, Corner corner, int chunks) {
  const cuuint64_t sizes[] = {20, 5, 4, 3};
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, box.size(), numbers, sizes,
                         pitches.data(), box.data(), steps.data(), CUtensorMapInterleave(interleave),
                         CUtensorMapSwizzle(swizzle), {}, {});
  print<<<1, 1>>>(map, box.size(), corner, -1, chunks);
}

int main() {
  cudaFree(nullptr);
  for (int index = 0; index < 1 << 16; ++index)
    numbers[index] = index;
  // CHECK: 0 16 32 48 16000 16016 16032 16048
  tiled({1600, 16000}, {8, 4, 4}, {2, 2, 2}, 1, 0, {}, 8);
  // CHECK-NEXT: 9056 9064 9072 9080 9088 9096 9104 9112 0 0 0 0 0 0 0 0 17056 17064 17072 17080 17088 17096 17104 17112 0 0 0 0 0 0 0 0
  tiled({1600, 16000}, {8, 2, 2}, {1, 1, 1}, 2, 0, {16, 1, 1}, 32);
  // CHECK-NEXT: 0 8 16 24 32 40 48 56 8008 8000 8024 8016 8040 8032 8056 8048 16016 16024 16000 16008 16048 16056 16032 16040
  tiled({1600, 16000}, {8, 2, 3}, {1, 1, 1}, 1, 3, {}, 24);
  // CHECK-NEXT: 10400 {{.*}} 10456 10800 {{.*}} 10856 18400 {{.*}} 18456 18800 {{.*}} 18856
  tiled({800, 4000, 16000}, {8, 2, 3, 2}, {1, 1, 1, 1}, 1, 0, {0, 1, 1, 1}, 32);

  // CHECK-NEXT: 11144 11152 11160 11168 11176 11184 11192 0 21016 21024 21032 21040
  const cuuint64_t sizes[] = {24, 5, 4}, pitches[] = {2016, 20000};
  const cuuint32_t steps[] = {1, 1, 1};
  const int corner = 0;
  CUtensorMap map;
  cuTensorMapEncodeIm2col(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 3, numbers, sizes, pitches, &corner,
                          &corner, 16, 12, steps, CU_TENSOR_MAP_INTERLEAVE_16B, {}, {}, {});
  print<<<1, 1>>>(map, 3, {16, 1, 1}, 1, 12);
  return cudaDeviceSynchronize();
}
