// Every shape of tcgen05.ld, st, cp and shift puts each word where the manual does.
// RUN: %wastecc -arch=sm_100a %s -o %t
// RUN: for engine in auto scalar; do %waste -d b200 --check=all --engine=$engine %t || exit; done
// RUN: %waste -d b200 %t
#include "Inputs/tensor_memory.h"

#include <cassert>

__device__ unsigned cell(unsigned lane, unsigned column) { return 0x5000000 + (lane << 8) + column; }

/// Loads four registers from column 8 of the lanes from `first` on, and stores them at column 40.
/// Row and column say where register r of lane t is.
#define MOVE(shape, pack, unpack, split, first, row, column)                                        \
  {                                                                                                \
    const unsigned from = ownColumn(8) + (first << 16), spread = sizeof(pack) > 1 ? 2 : 1;         \
    unsigned got[4];                                                                               \
    asm volatile("tcgen05.ld.sync.aligned." shape pack ".b32 {%0,%1,%2,%3}, [%4]" split ";"        \
                 : "=r"(got[0]), "=r"(got[1]), "=r"(got[2]), "=r"(got[3])                          \
                 : "r"(from));                                                                     \
    waitForLoads();                                                                                \
    for (unsigned r = 0, t = threadIdx.x % 32; r < 4; ++r) {                                       \
      const unsigned low = cell(threadIdx.x - t + first + (row), 8 + (column)*spread);             \
      assert(got[r] == (spread == 1 ? low : (low & 0xffff) * 0x10001 + 0x10000));                  \
    }                                                                                              \
    PTX("tcgen05.st.sync.aligned." shape unpack ".b32 [%4]" split ", {%0,%1,%2,%3};", "r"(got[0]), \
        "r"(got[1]), "r"(got[2]), "r"(got[3]), "r"(from + 32));                                    \
    waitForStores();                                                                               \
    for (unsigned at = 0; at < (sizeof(split) > 1 || shape[0] == '3' ? 4 : 8) * spread; ++at)      \
      if (const unsigned stored = loadCell(40 + at);                                               \
          threadIdx.x % 32 - first < (shape[0] == '3' ? 32 : 16))                                  \
        assert(stored == (cell(threadIdx.x, 8 + at) & (spread == 1 ? ~0U : 0xffff)));              \
    for (unsigned at = 40; at < 64; ++at)                                                          \
      storeCell(at, 0);                                                                            \
    waitForStores();                                                                               \
  }
#define BOTH(shape, ...)                                                                           \
  MOVE(shape, "", "", "", __VA_ARGS__) MOVE(shape, ".pack::16b", ".unpack::16b", "", __VA_ARGS__)

__device__ void fill() {
  for (unsigned column = 0; column < 64; ++column)
    storeCell(column, cell(threadIdx.x % 128, column));
  waitForStores();
}

__global__ void throughRegisters() {
  allocateAll();
  fill();
  BOTH("32x32b.x4", 0, t, r)
  BOTH("16x64b.x4", 16, t / 4 + t % 2 * 8, t / 2 % 2 + 2 * r)
  BOTH("16x128b.x2", 0, t / 4 + r % 2 * 8, t % 4 + r / 2 * 4)
  BOTH("16x256b.x1", 16, t / 4 + r / 2 * 8, t % 4 * 2 + r % 2)
  MOVE("16x32bx2.x4", "", "", ", 12", 0, t % 16, r + t / 16 * 12)

  unsigned first, second, greatest;
  asm volatile("tcgen05.ld.red.sync.aligned.32x32b.x2.max.u32 {%0,%1}, %2, [%3];"
               : "=r"(first), "=r"(second), "=r"(greatest)
               : "r"(ownColumn(2)));
  assert(first == cell(threadIdx.x, 2) && greatest == second);
  freeAll();
}

/// Column 0 on must then hold `expected` of the lane t and the column c, over what `fill` left.
#define ISSUE(text, columns, expected)                                                             \
  fill();                                                                                          \
  __syncthreads();                                                                                 \
  if (threadIdx.x == 0) {                                                                          \
    PTX("tcgen05." text ";", "l"(descriptor(2048, 128) + startOf(rows)));                          \
    commit(&done);                                                                                 \
  }                                                                                                \
  wait(&done, phase++ % 2);                                                                        \
  for (unsigned c = 0, t = threadIdx.x; c < 9; ++c)                                                \
    assert(loadCell(c) == (c < columns ? (expected) : cell(t, c)));                                \
  waitForLoads();

__device__ unsigned word(unsigned row, unsigned index) { return (row * 8 + index) * 0x9e3779b1; }

__device__ unsigned unpacked(unsigned row, unsigned index, unsigned bits) {
  unsigned result = 0;
  for (unsigned bit = 0; bit < 4 * bits; ++bit) {
    const unsigned from = index * 4 * bits + bit;
    result |= (word(row, from / 32) >> from % 32 & 1) << (bit / bits * 8 + bit % bits + 6 - bits);
  }
  return result;
}

__global__ void fromShared() {
  __shared__ __align__(128) unsigned rows[2][128][4];
  __shared__ uint64_t done;
  for (unsigned index = 0; index < 8; ++index)
    rows[index / 4][threadIdx.x][index % 4] = word(threadIdx.x, index);
  if (threadIdx.x == 0)
    init(&done, 1);
  PTX("fence.proxy.async;");
  allocateAll();
  int phase = 0;
  ISSUE("cp.cta_group::1.128x256b [0], %0", 8, word(t, c))
  ISSUE("cp.cta_group::1.128x128b [0], %0", 4, word(t, c))
  ISSUE("cp.cta_group::1.64x128b.warpx2::02_13 [0], %0", 4, word(t % 64, c))
  ISSUE("cp.cta_group::1.64x128b.warpx2::01_23 [0], %0", 4, word(t / 64 * 32 + t % 32, c))
  ISSUE("cp.cta_group::1.32x128b.warpx4 [0], %0", 4, word(t % 32, c))
  ISSUE("cp.cta_group::1.4x256b [0x1f0000], %0", 8, t % 32 == 31 ? word(t / 32, c) : cell(t, c))
  ISSUE("cp.cta_group::1.128x128b.b8x16.b4x16_p64 [0], %0", 4, unpacked(t, c, 4))
  ISSUE("cp.cta_group::1.128x128b.b8x16.b6x16_p32 [0], %0", 4, unpacked(t, c, 6))
  ISSUE("shift.cta_group::1.down [0x200000]", 8, cell(t + (t >= 32 && t < 63), c))
  freeAll();
}

int main() {
  throughRegisters<<<2, 128>>>();
  fromShared<<<2, 128>>>();
  return cudaDeviceSynchronize();
}
