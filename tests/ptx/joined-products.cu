// However products are joined and their sums kept in memory, each gives what it would alone. The
// kernels are seeded random programs, and the host runs the same ones on whole warps of words.
// RUN: %wastecc -std=c++17 -arch=sm_80 %s -o %t && %t | FileCheck %s
// RUN: %waste --engine=scalar %t | FileCheck %s
// CHECK: 0 of 12 programs differ
#include <cstdio>
#include <utility>
#include <valarray>

using Warp = std::valarray<unsigned>;

template <class Word> struct State {
  Word sums[6][4], a[3][2], b[3];
};

__device__ void multiply(unsigned (&d)[4], unsigned (&a)[2], unsigned &b, unsigned (&c)[4]) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6},"
               "{%7,%8,%9,%10};"
               : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(b), "r"(c[0]), "r"(c[1]), "r"(c[2]), "r"(c[3]));
}

void multiply(Warp (&d)[4], Warp (&a)[2], Warp &b, Warp (&c)[4]) {
  auto element = [](Warp &tile, int line, int k) {
    return static_cast<signed char>(tile[line * 4 + k / 4] >> k % 4 * 8);
  };
  for (int word = 0; word < 4; ++word) {
    d[word] = c[word];
    for (int lane = 0; lane < 32; ++lane)
      for (int k = 0; k < 16; ++k)
        d[word][lane] += element(a[word / 2], lane / 4, k) * element(b, lane % 4 * 2 + word % 2, k);
  }
}

__host__ __device__ constexpr unsigned draw(unsigned seed, unsigned salt) {
  seed = (seed + salt) * 2654435761u;
  return (seed ^ seed >> 15) * 2246822519u >> 8;
}

#pragma nv_exec_check_disable
template <unsigned seed, int depth, class Word>
__host__ __device__ __forceinline__ void step(State<Word> &s, unsigned turns) {
  constexpr unsigned kind = draw(seed, 1) % (depth ? 11 : 7), x = draw(seed, 2) % 6,
                     y = draw(seed, 3) % 6, i = draw(seed, 4) % 3, j = draw(seed, 5) % 3;
  if constexpr (kind < 2) {
    multiply(s.sums[x], s.a[i], s.b[j], s.sums[kind ? x : y]);
  } else if constexpr (kind < 4) {
    multiply(s.sums[x], s.a[i], s.b[0], s.sums[x]);
    multiply(s.sums[(x + 1) % 6], s.a[i], s.b[1], s.sums[(x + 1) % 6]);
    multiply(s.sums[(x + 2) % 6], s.a[j], s.b[1], s.sums[kind == 2 ? (x + 2) % 6 : y]);
    multiply(s.sums[(x + 3) % 6], s.a[j], s.b[0], s.sums[(x + 3) % 6]);
  } else if constexpr (kind == 4) {
    for (int word = 0; word < 4; ++word) {
      Word old = s.sums[x][word];
      s.sums[x][word] = s.sums[y][(word + i) % 4];
      s.sums[y][(word + i) % 4] = old;
    }
  } else if constexpr (kind == 5) {
    s.a[i][0] = s.sums[x][j];
    s.b[j] = s.sums[y][i];
  } else if constexpr (kind == 6) {
    s.sums[x][i] += s.sums[y][j] * 3u;
  } else if constexpr (kind == 7) {
    if (turns >> i & 1)
      step<draw(seed, 6), depth - 1>(s, turns);
    else
      step<draw(seed, 7), depth - 1>(s, turns);
  } else {
    for (unsigned turn = 0; turn < (kind == 8 ? 1 : turns % 4); ++turn) {
      step<draw(seed, 6), depth - 1>(s, turns + turn);
      step<draw(seed, 7), depth - 1>(s, turns + turn);
      if (kind == 9 && turn == j)
        break;
      step<draw(seed, 8), depth - 1>(s, turns + turn);
    }
  }
}

#pragma nv_exec_check_disable
template <unsigned seed, class Word> __host__ __device__ void run(State<Word> &s, unsigned turns) {
  for (unsigned turn = 0; turn < turns; ++turn) {
    step<draw(seed, 10), 2>(s, turn);
    step<draw(seed, 11), 2>(s, turn);
    step<draw(seed, 12), 1>(s, turn);
  }
}

template <unsigned seed> __global__ void kernel(State<unsigned> *lanes, unsigned turns) {
  State<unsigned> own = lanes[threadIdx.x];
  run<seed>(own, turns);
  lanes[threadIdx.x] = own;
}

template <unsigned seed> bool differs(State<unsigned> *lanes) {
  constexpr int words = sizeof *lanes / sizeof(unsigned);
  State<Warp> host;
  Warp *expected = host.sums[0];
  unsigned *actual = lanes->sums[0];
  for (int word = 0; word < words; ++word) {
    expected[word].resize(32);
    for (int lane = 0; lane < 32; ++lane)
      expected[word][lane] = actual[lane * words + word] = draw(word, lane * 99) * 257;
  }
  kernel<seed><<<1, 32>>>(lanes, 8);
  run<seed>(host, 8);
  bool is_wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < 32 * words; ++i)
    is_wrong |= expected[i % words][i / words] != actual[i];
  return is_wrong;
}

template <unsigned... seeds> void compare(std::integer_sequence<unsigned, seeds...>) {
  State<unsigned> *lanes;
  cudaMallocManaged(&lanes, 32 * sizeof *lanes);
  printf("%d of %zu programs differ\n", (differs<seeds * 100>(lanes) + ...), sizeof...(seeds));
  cudaFree(lanes);
}

#ifndef PROGRAMS
#define PROGRAMS 12
#endif

int main() { compare(std::make_integer_sequence<unsigned, PROGRAMS>()); }
