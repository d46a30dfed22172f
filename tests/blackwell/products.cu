// tcgen05.mma in random kinds, shapes and layouts gives what a plain product does. The host lays out
// both memories element by element, and the kernel only issues the instruction.
// RUN: %wastecc -O2 -arch=sm_100a %s -o %t
// RUN: %waste -d b200 %t 300
// RUN: %waste -d b200 --engine=scalar %t 3
// RUN: %waste -d b200 --check=all %t 12
#include "Inputs/formats.h"
#include "Inputs/tensor_memory.h"

#include <cstdlib>
#include <cuda_fp16.h>
#include <random>
#include <vector>

enum Kind { F16, Tf32, F8f6f4, I8, Mxf8f6f4, Mxf4, Nvf4 };
// Columns of tensor memory, and bytes of shared memory.
constexpr unsigned AAt = 256, MetadataAt = 264, ScalesAt = 268, Columns = 280;
constexpr unsigned MatrixAt[] = {0, 16384}, SharedBytes = 16384 + 40960;

struct Job {
  Kind kind;
  bool isSparse, aIsInColumns, keepsWeights, addsC, halves;
  unsigned blocks, shape, lane, kept;
  uint64_t descriptors[2], zeroColumns;
  unsigned char shared[2][SharedBytes];
  unsigned cells[2][Columns][128];
};

#define MMA(head, a, middle, tail)                                                                 \
  PTX("{ .reg .pred p; setp.ne.b32 p, %0, 0; tcgen05.mma" head ".cta_group::%10 [%1], " a          \
      ", %4, " middle tail "; }",                                                                  \
      "r"(int{job->addsC}), "r"(lane), "l"(job->descriptors[0] + startOf(bytes)), "r"(lane + AAt), \
      "l"(job->descriptors[1] + startOf(bytes)), "r"(lane + MetadataAt), "r"(job->shape),          \
      "r"(job->kept), "l"(job->zeroColumns), "r"(ScalesAt), "n"(Blocks))
#define FOR_A(head, ...)                                                                           \
  if (job->aIsInColumns)                                                                           \
    MMA(head, "[%3]", __VA_ARGS__);                                                                \
  else                                                                                             \
    MMA(head, "%2", __VA_ARGS__);
#define FORMS(ws, head, tail)                                                                          \
  if (job->isSparse) {                                                                             \
    FOR_A(ws ".sp" head, "[%5], %6, ", tail)                                                          \
  } else {                                                                                         \
    FOR_A(ws head, "%6, ", tail)                                                                      \
  }
#define PLAIN(kind)                                                                                \
  if constexpr (Blocks == 2) {                                                                     \
    FORMS("", ".kind::" kind, "{0, %7, 0, 0, 0, 0, %7, 0}, p")                                         \
  } else if (job->keepsWeights) {                                                                  \
    FORMS(".ws", ".kind::" kind, "p, %8")                                                              \
  } else {                                                                                         \
    FORMS("", ".kind::" kind, "{0, %7, 0, 0}, p")                                                      \
  }
#define SCALED(kind) FORMS("", ".block_scale.kind::" kind, "[%9], [%9 + 4], p")

template <int Blocks> __device__ void issue(const Job *job, const unsigned char *bytes) {
  const unsigned lane = job->lane << 16;
  switch (job->kind) {
  case F16:
    if (job->halves) {
      FORMS("", ".kind::f16", "p, 2")
    } else {
      PLAIN("f16")
    }
    break;
  case Tf32:
    PLAIN("tf32") break;
  case F8f6f4:
    PLAIN("f8f6f4") break;
  case I8:
    PLAIN("i8") break;
  case Mxf8f6f4:
    SCALED("mxf8f6f4") break;
  case Mxf4:
    SCALED("mxf4") break;
  case Nvf4:
    SCALED("mxf4nvf4.block16") break;
  }
}

template <int Blocks> __global__ void __cluster_dims__(Blocks, 1, 1) multiply(Job *job) {
  extern __shared__ __align__(1024) unsigned char bytes[];
  __shared__ uint64_t done;
  for (unsigned at = threadIdx.x; at < SharedBytes / 4; at += 128)
    reinterpret_cast<unsigned *>(bytes)[at] =
        reinterpret_cast<unsigned *>(job->shared[blockIdx.x])[at];
  if (threadIdx.x == 0)
    init(&done, 1);
  allocateAll<Blocks>();
  for (unsigned column = 0; column < Columns; ++column)
    storeCell(column, job->cells[blockIdx.x][column][threadIdx.x]);
  waitForStores();
  PTX("fence.proxy.async;");
  syncCluster();
  if (blockIdx.x + threadIdx.x == 0) {
    issue<Blocks>(job, bytes);
    PTX("tcgen05.commit.cta_group::%2.mbarrier::arrive::one.shared::cluster.multicast::cluster.b64 "
        "[%0], %1;",
        "r"(shared(&done)), "h"(short{2 * Blocks - 1}), "n"(Blocks));
  }
  wait(&done, 0);
  for (unsigned column = 0; column < AAt; ++column)
    job->cells[blockIdx.x][column][threadIdx.x] = loadCell(column);
  freeAll<Blocks>();
}

std::mt19937 generator(2027);
unsigned below(unsigned count) { return generator() % count; }

void putBits(void *memory, size_t first, unsigned count, unsigned value) {
  for (size_t bit = first; bit < first + count; ++bit, value >>= 1) {
    unsigned char &byte = static_cast<unsigned char *>(memory)[bit / 8];
    byte = (byte & ~(1 << bit % 8)) | (value & 1) << bit % 8;
  }
}

/// A or B. A line is a row of the one, or a column of the other.
struct Factor {
  Factor(Kind kind, unsigned sharedCode, bool isInColumns) : kind(kind) {
    constexpr Format bytes[] = {E4m3, E5m2, E4m3, E2m3, E3m2, E2m1};
    code = kind == F16 ? sharedCode : kind == Tf32 ? 2 : kind == I8 ? below(2) : 1;
    if (kind == F8f6f4 || kind == Mxf8f6f4)
      code = (3 + below(5)) % 6;
    format = kind == F16 ? (code ? Bfloat : Half) : kind == Tf32 ? Bfloat : bytes[code];
    if (kind >= Mxf4)
      format = E2m1;
    room = kind == Tf32 ? 32 : kind == F16 ? 16 : kind >= Mxf4 ? 4 : 8;
    isTransposed = !isInColumns && kind < Mxf4 && below(2);
    swizzle = isTransposed && kind == Tf32 ? 1 : 2 * below(4);
    span = swizzle == 0 ? 16 : swizzle == 1 ? 128 : 256 >> swizzle / 2;
  }

  /// Returns the value, and its bits in `raw`.
  double draw(unsigned &raw) const {
    raw = kind == I8 ? below(256) : format.draw(generator);
    const double value = kind != I8 ? format.decode(raw) : code ? int8_t(raw) : int(raw);
    raw <<= kind == Tf32 ? 16 : 0;
    return value;
  }

  void layOut(unsigned lines, unsigned length) {
    const unsigned inGroup = swizzle == 1 ? 4 : 8;
    across = inGroup * span;
    along = (isTransposed ? length : lines) / inGroup * across;
  }
  uint64_t describe() const {
    return isTransposed && span == 16 ? descriptor(across, along) : descriptor(along, across, swizzle);
  }
  void put(unsigned char *memory, unsigned line, unsigned k, unsigned raw) const {
    const unsigned inner = isTransposed ? line : k, outer = isTransposed ? k : line;
    const unsigned piece = inner * room / 128 * 16, bits = room == 8 && kind != I8 ? format.bits() : room;
    unsigned at = piece / span * along + piece % span + outer * span;
    at ^= swizzle == 1 ? at / 128 % 4 * 32 : at / 128 * 16 % span;
    putBits(memory + at, inner % (128 / room) * bits, bits, raw);
  }

  Kind kind;
  Format format;
  unsigned code, room, swizzle, span, along, across;
  bool isTransposed;
};

class Trial {
public:
  explicit Trial(Job &job) : job(job) {
    std::memset(&job, 0, sizeof job);
    job.kind = Kind(below(7));
    isScaled = job.kind >= Mxf8f6f4;
    job.blocks = 1 + below(2);
    job.isSparse = below(3) == 0;
    job.aIsInColumns = below(3) == 0;
    job.keepsWeights = !isScaled && job.blocks == 1 && below(3) == 0;
    job.addsC = below(4);
    job.halves = job.kind == F16 && !job.keepsWeights && below(3) == 0;
    job.kept = isScaled || job.keepsWeights || job.halves || below(2) ? 0 : generator();
    rows = isScaled && (job.blocks == 1 || job.isSparse) ? 128 : 128 >> below(2 + job.keepsWeights);
    parts = job.keepsWeights || (job.blocks == 2 && !job.isSparse) ? 128 / rows : 1;
    columns = job.keepsWeights ? 64 << below(3 - job.isSparse) : 16 * job.blocks * (1 + below(16 / job.blocks));
    job.lane = rows * parts == 64 ? 16 * below(2) : 0;
    if (job.keepsWeights && below(2))
      job.zeroColumns = (generator() & 0x07070707) | uint64_t{(generator() & 0x0f07038f)} << 32;
  }

  bool passes() {
    const unsigned code = below(2);
    Factor a(job.kind, code, job.aIsInColumns), b(job.kind, code, false);
    const unsigned depth = (job.isSparse ? 512 : 256) / a.room;
    const bool hasHalves = (job.kind == F8f6f4 || (job.kind == F16 && code == 0)) && below(2);
    const unsigned negations = job.kind == I8 ? 0 : below(4);
    selector = a.room > 8 ? below(2) : 0;
    job.shape = job.isSparse << 2 | a.code << 7 | b.code << 10 | negations << 13 |
                a.isTransposed << 15 | b.isTransposed << 16 | columns / 8 << 17 |
                rows * job.blocks / 16 << 24;
    if (!isScaled)
      job.shape |= selector | (job.kind == I8 ? 2 : !hasHalves) << 4;
    Matrix left = drawA(a, depth), right = drawB(b, depth);
    if (isScaled)
      scale(left, right, depth);

    std::vector<unsigned> expected;
    for (unsigned block = 0; block < job.blocks; ++block)
      for (unsigned column = 0; column < AAt; ++column)
        for (unsigned lane = 0; lane < 128; ++lane) {
          const double old = 4.0 * below(9);
          auto encode = [&](double x) {
            return job.kind == I8 ? unsigned(int(x))
                   : hasHalves    ? __half_as_ushort(__double2half(x))
                                  : __builtin_bit_cast(unsigned, float(x));
          };
          expected.push_back(job.cells[block][column][lane] = encode(old));
          const bool isKept = lane / 32 == block + 1 && job.kept >> lane % 32 & 1;
          if (rowOf(lane) < 0 || column >= columns / parts || isKept)
            continue;
          double sum = 0;
          for (unsigned k = 0; k < depth; ++k)
            sum += left[block * rows + rowOf(lane)][k] * right[firstColumnOf(lane) + column][k];
          expected.back() = encode((negations == 1 || negations == 2 ? -sum : sum) +
                                   (job.addsC ? old / (job.halves ? 4 : 1) : 0));
        }

    auto *kernel = job.blocks == 2 ? multiply<2> : multiply<1>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SharedBytes);
    kernel<<<job.blocks, 128, SharedBytes>>>(&job);
    bool agrees = cudaDeviceSynchronize() == cudaSuccess;
    for (unsigned block = 0; block < job.blocks; ++block)
      agrees &= !std::memcmp(job.cells[block], &expected[block * AAt * 128], AAt * 512);
    return agrees;
  }

private:
  using Matrix = std::vector<std::vector<double>>;

  int rowOf(unsigned lane) const {
    if (rows * parts == 128)
      return lane % rows;
    return (lane & 16) == job.lane ? int(lane / 32 * 16 + lane % 16) : -1;
  }
  unsigned firstColumnOf(unsigned lane) const { return lane * parts / 128 * (columns / parts); }

  void putInLane(unsigned block, unsigned lane, unsigned column, unsigned bit, unsigned count,
                 unsigned value) {
    putBits(&job.cells[block][column + bit / 32][lane], bit % 32, count, value);
  }

  Matrix drawA(Factor &a, unsigned depth) {
    const unsigned stored = job.isSparse ? depth / 2 : depth;
    a.layOut(rows, stored);
    job.descriptors[0] = a.describe();
    Matrix values(rows * job.blocks, std::vector<double>(depth));
    for (unsigned line = 0; line < values.size(); ++line)
      for (unsigned k = 0, pattern = 0; k < stored; ++k) {
        // Metadata chooses two of four units, which have 8 bits or 16.
        constexpr unsigned patterns[] = {4, 14, 8, 9, 12, 13};
        const unsigned unit = a.room > 8 ? 16 : 8, bit = k * a.room, group = bit / unit / 2;
        if (bit % (2 * unit) == 0)
          pattern = patterns[below(a.room == 32 ? 2 : 6)];
        const unsigned place = (4 * group + (pattern >> bit / unit % 2 * 2 & 3)) * unit + bit % unit;
        const unsigned block = line / rows;
        unsigned raw;
        values[line][job.isSparse ? place / a.room : k] = a.draw(raw);
        a.put(job.shared[block], line % rows, k, raw);
        for (unsigned lane = 0; lane < 128; ++lane) {
          if (rowOf(lane) != int(line % rows))
            continue;
          putInLane(block, lane, AAt, bit, a.room, a.room == 8 && a.code == 5 ? raw << 2 : raw);
          if (unit == 8)
            putInLane(block, lane, MetadataAt, 4 * group, 4, pattern);
          else
            putInLane(block, (lane & ~8) + group / 4 * 8, MetadataAt + selector,
                      group % 4 * 4 + (lane & 8) * 2, 4, pattern);
        }
      }
    return values;
  }

  bool isZeroColumn(unsigned column) const {
    const uint64_t mask = job.zeroColumns;
    const unsigned part = column / (columns / parts);
    bool isZero = mask >> (32 + part) & 1;
    for (int left = column % (columns / parts) + (mask >> 8 * part & 255);; isZero = !isZero)
      if ((left -= 1 + (mask >> (isZero ? 40 : 48) & 255)) < 0)
        return isZero && mask >> 39 & 1;
  }

  Matrix drawB(Factor &b, unsigned depth) {
    const unsigned own = columns / job.blocks, shift = job.zeroColumns >> 56;
    b.layOut(own + 16, depth);
    job.descriptors[1] = b.describe() + MatrixAt[1] / 16;
    Matrix values(columns, std::vector<double>(depth));
    for (unsigned line = 0; line < columns; ++line)
      for (unsigned k = 0, raw; k < depth; ++k) {
        const double value = b.draw(raw);
        values[line][k] = isZeroColumn(line) ? 0 : value;
        b.put(job.shared[line / own] + MatrixAt[1], line % own + shift, k, raw);
      }
    return values;
  }

  void scale(Matrix &left, Matrix &right, unsigned depth) {
    const unsigned count = 1 << (job.kind - Mxf8f6f4);
    const bool arePowers = job.kind != Nvf4 || below(2);
    job.shape |= arePowers << 23;
    for (const bool isB : {false, true}) {
      const unsigned first = below(4 / count) * count;
      job.shape |= first << (isB ? 4 : 29);
      for (unsigned line = 0; line < (isB ? right : left).size(); ++line)
        for (unsigned index = 0; index < count; ++index) {
          const unsigned raw = arePowers ? 126 + below(3) : 0x30 + 4 * below(5);
          for (unsigned k = index * depth / count; k < (index + 1) * depth / count; ++k)
            (isB ? right : left)[line][k] *= arePowers ? std::ldexp(1, raw - 127) : E4m3.decode(raw);
          for (unsigned block = 0; block < job.blocks; ++block)
            for (unsigned corner = 0; corner < 128; corner += 32)
              if (const unsigned own = line - (isB ? firstColumnOf(corner) : block * rows);
                  own < (isB ? columns / parts : rows))
                putInLane(block, corner + own % 32, ScalesAt + 4 * isB + own / 32, 8 * (first + index),
                          8, raw);
        }
    }
  }

  Job &job;
  bool isScaled;
  unsigned rows, columns, parts, selector;
};

int main(int, char **arguments) {
  Job *job;
  cudaMallocManaged(&job, sizeof *job);
  int wrong = 0;
  for (int index = 0; index < std::atoi(arguments[1]); ++index)
    if (!Trial(*job).passes()) {
      std::printf("trial %d is wrong: kind %d, shape %08x, %d blocks\n", index, job->kind,
                  job->shape, job->blocks);
      ++wrong;
    }
  cudaFree(job);
  return wrong != 0;
}
