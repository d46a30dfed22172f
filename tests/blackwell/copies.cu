// The tensor copies that sm_100 adds, masked and zeroing stores, and clusters that take others' work.
// RUN: %wastecc -arch=sm_100a %s -o %t -lcuda
// RUN: for engine in auto scalar; do %waste -d b200 --check=all --engine=$engine %t || exit; done
// RUN: %waste -d b200 %t
#include "../async/Inputs/async.h"

#include <cassert>

constexpr int Pitch = 256, Rows = 16, TileBytes = 1024;
unsigned char *tensor, *tile;

CUtensorMap describe(CUtensorMapDataType type, cuuint32_t boxRows, CUtensorMapSwizzle swizzle) {
  const cuuint64_t sizes[] = {256, Rows}, pitch = Pitch;
  const cuuint32_t box[] = {128, boxRows}, steps[] = {1, 1};
  CUtensorMap map;
  assert(cuTensorMapEncodeTiled(&map, type, 2, tensor, sizes, &pitch, box, steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                                CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS);
  return map;
}

enum Way { LoadTile, Gather, StoreTile, Scatter, StoreMasked };

/// All start at element 128. A load goes to a tile of zeros.
__global__ void copy(const __grid_constant__ CUtensorMap map, Way way, int bytes,
                     unsigned char *seen, unsigned char *tensor) {
  __shared__ __align__(1024) unsigned char own[TileBytes];
  __shared__ uint64_t full;
  PTX("st.bulk.weak.shared::cta [%0], %1, 0;", "r"(shared(own)), "l"(sizeof own));
  if (way >= StoreTile)
    memcpy(own, seen, sizeof own);
  init(&full, 1);
  PTX("fence.proxy.async;");
  if (way == LoadTile)
    loadTile(own, &map, 128, 2, &full);
  else if (way == Gather)
    PTX("cp.async.bulk.tensor.2d.shared::cta.global.tile::gather4.mbarrier::complete_tx::bytes "
        "[%0], [%1, {128, 9, 99, 0, 9}], [%2];",
        "r"(shared(own)), "l"(&map), "r"(shared(&full)));
  else if (way == StoreTile)
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {128, 2}], [%0];",
        "r"(shared(own)), "l"(&map));
  else if (way == Scatter)
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.tile::scatter4.bulk_group "
        "[%1, {128, 5, 99, 0, 3}], [%0];",
        "r"(shared(own)), "l"(&map));
  else
    PTX("cp.async.bulk.global.shared::cta.bulk_group.cp_mask [%1], [%0], 32, 0x8003;",
        "r"(shared(own)), "l"(tensor));
  PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
  expect(&full, bytes);
  wait(&full, 0);
  memcpy(seen, own, sizeof own);
}

int before(int row, int byte) { return (row * 89 + byte * 7 + 1) % 251; }

void run(const CUtensorMap &map, Way way, int bytes = 0) {
  for (int at = 0; at < Rows * Pitch; ++at)
    tensor[at] = before(at / Pitch, at % Pitch);
  for (int at = 0; at < TileBytes; ++at)
    tile[at] = at * 5 + at / 128;
  copy<<<1, 1>>>(map, way, bytes, tile, tensor);
  assert(cudaDeviceSynchronize() == cudaSuccess);
}

#define EACH(rows, bytes)                                                                          \
  for (int row = 0; row < rows; ++row)                                                             \
    for (int byte = 0; byte < bytes; ++byte)

void checkCopies() {
  constexpr auto Bytes = CU_TENSOR_MAP_DATA_TYPE_UINT8;
  run(describe(Bytes, 1, CU_TENSOR_MAP_SWIZZLE_128B), Gather, 512);
  EACH(4, 128) assert(tile[row * 128 + (byte ^ row * 16)] == (row == 1 ? 0 : before(row == 2 ? 0 : 9, 128 + byte)));
  run(describe(Bytes, 1, CU_TENSOR_MAP_SWIZZLE_NONE), Scatter);
  EACH(Rows, 128) assert(tensor[row * Pitch + 128 + byte] == (row == 5 ? tile[byte] : row == 0 ? tile[256 + byte] : row == 3 ? tile[384 + byte] : before(row, 128 + byte)));
  run({}, StoreMasked);
  EACH(1, 48) assert(tensor[byte] == (byte < 32 && 0x8003 >> byte % 16 & 1 ? tile[byte] : before(0, byte)));

  run(describe(Bytes, 8, CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B), LoadTile, 1024);
  EACH(8, 128) assert(tile[row * 128 + (byte ^ row % 4 * 32)] == before(2 + row, 128 + byte));
  run(describe(Bytes, 8, CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B), LoadTile, 1024);
  EACH(8, 128) assert(tile[row * 128 + (byte ^ row % 4 * 32 ^ row % 2 * 8)] == before(2 + row, 128 + byte));
  run(describe(Bytes, 8, CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B), LoadTile, 1024);
  EACH(8, 128) assert(tile[row * 128 + (byte ^ row % 2 * 64)] == before(2 + row, 128 + byte));

  run(describe(CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B, 8, CU_TENSOR_MAP_SWIZZLE_NONE), LoadTile, 512);
  EACH(8, 64) assert(tile[row * 64 + byte] == before(2 + row, 64 + byte));
  run(describe(CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B, 8, CU_TENSOR_MAP_SWIZZLE_128B), LoadTile, 512);
  EACH(8, 64) assert(tile[row * 128 + (byte / 8 ^ row) * 16 + byte % 8] == before(2 + row, 64 + byte));
  const CUtensorMap sixes = describe(CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B, 8, CU_TENSOR_MAP_SWIZZLE_NONE);
  run(sixes, LoadTile, 768);
  EACH(8, 96) assert(tile[row * 128 + byte / 12 * 16 + byte % 12] == before(2 + row, 96 + byte));
  run(sixes, StoreTile);
  EACH(8, 128) {
    const unsigned char *pair = tensor + (2 + row) * Pitch + 96 + byte * 6 / 8;
    assert(((pair[0] | pair[1] << 8) >> byte * 6 % 8 & 63) == tile[row * 128 + byte] % 64);
  }
}

/// Each block counts the index that it would have had, until no cluster is left to take.
__global__ void __cluster_dims__(2, 1, 1) takeOver(int *visits, int *started) {
  __shared__ uint4 answer;
  __shared__ uint64_t answered;
  init(&answered, 1);
  atomicAdd(started, 1);
  unsigned x = blockIdx.x / 2 * 2, y = blockIdx.y, isCancelled = 1;
  for (int round = 0; isCancelled; ++round) {
    ++visits[y * gridDim.x + x + blockIdx.x % 2];
    expect(&answered, sizeof answer);
    syncCluster();
    if (blockIdx.x % 2 == 0)
      PTX("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes"
          ".multicast::cluster::all.b128 [%0], [%1];",
          "r"(shared(&answer)), "r"(shared(&answered)));
    wait(&answered, round % 2);
    asm volatile("{ .reg .b128 a; .reg .pred p; ld.shared.b128 a, [%3];"
                 "clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p, a; selp.u32 %2, 1, 0, p;"
                 "clusterlaunchcontrol.query_cancel.get_first_ctaid.v4.b32.b128 {%0, _, _, _}, a;"
                 "clusterlaunchcontrol.query_cancel.get_first_ctaid::y.b32.b128 %1, a; }"
                 : "=r"(x), "=r"(y), "=r"(isCancelled)
                 : "r"(shared(&answer)));
  }
}

int main() {
  cudaMallocManaged(&tensor, Rows * Pitch);
  cudaMallocManaged(&tile, TileBytes);
  checkCopies();

  constexpr int Blocks = 200 * 30;
  int *visits = counting(Blocks + 1);
  takeOver<<<dim3(200, 30), 1>>>(visits, visits + Blocks);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  for (int index = 0; index < Blocks; ++index)
    assert(visits[index] == index + 2);
  assert(visits[Blocks] - (Blocks + 1) < Blocks);
  cudaFree(visits);
  cudaFree(tensor);
  cudaFree(tile);
}
