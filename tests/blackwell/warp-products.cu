// `mma` with 6 and 4 bits and with scales, and the shapes of ldmatrix and stmatrix for bytes.
// RUN: %wastecc -arch=sm_120a %s -o %t
// RUN: for engine in auto scalar; do %waste -d rtx5090 --check=all --engine=$engine %t || exit; done
// RUN: %waste -d rtx5090 %t
#include "../async/Inputs/async.h"
#include "Inputs/formats.h"

#include <cassert>
#include <random>

struct Lane {
  unsigned a[4], b[4], metadata, scales[2];
  float d[4];
};

#define SCALES ", %13, {%15, 1}, %14, {0, 3}"
#define KERNEL(name, text, operands)                                                               \
  __global__ void name(Lane *lanes, short firstByte) {                                             \
    Lane &own = lanes[threadIdx.x];                                                                \
    asm(text " {%0,%1,%2,%3}, {%4,%5,%6,%7}, " operands ";"                                        \
        : "+f"(own.d[0]), "+f"(own.d[1]), "+f"(own.d[2]), "+f"(own.d[3])                           \
        : "r"(own.a[0]), "r"(own.a[1]), "r"(own.a[2]), "r"(own.a[3]), "r"(own.b[0]),               \
          "r"(own.b[1]), "r"(own.b[2]), "r"(own.b[3]), "r"(own.metadata), "r"(own.scales[0]),      \
          "r"(own.scales[1]), "h"(firstByte));                                                     \
  }
#define DENSE(name, text, rest)                                                                    \
  KERNEL(name, "mma.sync.aligned.row.col." text, "{%8,%9}, {%0,%1,%2,%3}" rest)
#define SPARSE(name, text, rest)                                                                   \
  KERNEL(name, "mma.sp::ordered_metadata.sync.aligned.row.col." text,                              \
         "{%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0" rest)
DENSE(mixed, "m16n8k32.kind::f8f6f4.f32.e2m1.e3m2.f32", "")
DENSE(bytes, "m16n8k32.kind::mxf8f6f4.block_scale.f32.e2m3.e5m2.f32.ue8m0", SCALES)
DENSE(halves, "m16n8k64.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0", SCALES)
DENSE(quarters, "m16n8k64.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3", SCALES)
SPARSE(sparseBytes, "m16n8k64.kind::mxf8f6f4.block_scale.f32.e4m3.e2m1.f32.ue8m0", SCALES)
SPARSE(sparseQuarters, "m16n8k128.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3",
       SCALES)

std::mt19937 generator(120);

void check(void (*kernel)(Lane *, short), Format ofA, Format ofB, unsigned room, unsigned scales,
           bool isSparse) {
  Lane *lanes;
  cudaMallocManaged(&lanes, 32 * sizeof(Lane));
  std::memset(lanes, 0, 32 * sizeof(Lane));
  const unsigned inWord = 32 / room, depth = 8 * inWord << isSparse, firstByte = scales ? 4 - scales : 0;
  double a[16][128]{}, b[8][128]{};
  auto put = [&](unsigned *words, unsigned step, unsigned line, unsigned k, Format format) {
    const unsigned code = format.draw(generator), lane = line % 8 * 4 + k / inWord % 4;
    words[lane * sizeof(Lane) / 4 + k / inWord / 4 * step + line / 8] |=
        code << (k % inWord * room + (room == 8 && format.bits() == 4 ? 2 : 0));
    return format.decode(code);
  };
  for (unsigned row = 0; row < 16; ++row)
    for (unsigned k = 0; k < 8 * inWord; ++k) {
      // Even rows keep the first and the third byte of four, and odd ones the last two.
      const unsigned byte = k * room / 8, kept = row % 2 ? 2 + byte % 2 : byte % 2 * 2;
      a[row][isSparse ? (byte / 2 * 4 + kept) * 8 / room + k % (8 / room) : k] =
          put(lanes->a, 2, row, k, ofA);
      lanes[row % 8 * 4 + k % 4].metadata = row % 2 ? 0xeeeeeeee : 0x88888888;
    }
  for (unsigned column = 0; column < 8; ++column)
    for (unsigned k = 0; k < depth; ++k)
      b[column][k] = put(lanes->b, 1, column, k, ofB);
  for (unsigned line = 0; line < 24; ++line)
    for (unsigned index = 0; index < scales; ++index) {
      const bool isB = line >= 16;
      const unsigned code = scales == 4 ? 0x30 + generator() % 5 * 4 : 126 + generator() % 3;
      lanes[line % 8 * 4 + (isB ? 3 : 2 + line / 8)].scales[isB] |=
          code << 8 * (index + (isB ? 0 : firstByte));
      for (unsigned k = index * depth / scales; k < (index + 1) * depth / scales; ++k)
        (isB ? b[line - 16] : a[line])[k] *= scales == 4 ? E4m3.decode(code) : std::ldexp(1, code - 127);
    }
  kernel<<<1, 32>>>(lanes, firstByte);
  cudaDeviceSynchronize();
  for (unsigned row = 0; row < 16; ++row)
    for (unsigned column = 0; column < 8; ++column) {
      double sum = 0;
      for (unsigned k = 0; k < depth; ++k)
        sum += a[row][k] * b[column][k];
      assert(lanes[row % 8 * 4 + column / 2].d[row / 8 * 2 + column % 2] == sum);
    }
  cudaFree(lanes);
}

__global__ void moveBytes() {
  __shared__ __align__(16) unsigned char lines[32][16], stored[8][16];
  const unsigned lane = threadIdx.x, quad = lane / 4, inQuad = lane % 4;
  for (unsigned byte = 0; byte < 16; ++byte)
    lines[lane][byte] = (lane * 16 + byte) * 37 + lane / 16;
  __syncwarp();
  auto element = [&](unsigned line, unsigned index, unsigned bits) {
    return unsigned(*reinterpret_cast<__uint128_t *>(lines[line]) >> index * bits) % (1 << bits);
  };
  unsigned got[4];
#define LOAD(text, registers, count, line, index, bits)                                            \
  asm volatile("ldmatrix.sync.aligned." text " " registers ", [%4];"                               \
               : "=r"(got[0]), "=r"(got[1]), "=r"(got[2]), "=r"(got[3])                            \
               : "r"(shared(lines[lane])));                                                        \
  for (unsigned r = 0; r < count; ++r)                                                             \
    for (unsigned byte = 0; byte < 4; ++byte)                                                      \
      assert((got[r] >> 8 * byte & 255) == element(line, index, bits));
  LOAD("m16n16.x2.trans.shared.b8", "{%0,%1,%2,%3}", 4, r / 2 * 16 + inQuad * 4 + byte,
       quad + r % 2 * 8, 8)
  LOAD("m16n16.x2.trans.shared.b8x16.b4x16_p64", "{%0,%1,%2,%3}", 4, r / 2 * 16 + inQuad * 4 + byte,
       quad + r % 2 * 8, 4)
  LOAD("m8n16.x4.shared.b8x16.b6x16_p32", "{%0,%1,%2,%3}", 4, r * 8 + quad, inQuad * 4 + byte, 6)

  PTX("stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [%0], {%1};", "r"(shared(stored[lane % 8])),
      "r"(0x03020100 + lane * 0x04040404));
  for (unsigned byte = 0; byte < 4; ++byte)
    assert(stored[inQuad * 2 + byte % 2][quad + byte / 2 * 8] == lane * 4 + byte);
}

int main() {
  check(mixed, E2m1, E3m2, 8, 0, false);
  check(bytes, E2m3, E5m2, 8, 1, false);
  check(halves, E2m1, E2m1, 4, 2, false);
  check(quarters, E2m1, E2m1, 4, 4, false);
  check(sparseBytes, E4m3, E2m1, 8, 1, true);
  check(sparseQuarters, E2m1, E2m1, 4, 4, true);
  moveBytes<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
