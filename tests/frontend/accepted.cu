// Code that nvcc compiles without a word, and what it must print.
// RUN: %wastecc -Werror all-warnings %s -o %t && %t | FileCheck %s
// RUN: %wastecc -Werror all-warnings -G -O2 -std=c++20 -rdc=true %s -o %t && %t | FileCheck %s
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <new>
#include <utility>

extern "C" __device__ int printf(const char *, ...);

constexpr int Threads = 2;
constexpr float square(float x) { return x * x; }

struct Point {
  __device__ Point() {}
  __host__ __device__ Point(int x, int y) : x(x), y(y) {}
  int x, y;
};
struct Segment {
  Point from, to;
};
__device__ Segment segments[4];

struct Shape {
  virtual const char *hostName() const { return "shape"; }
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ int nextTicket() {
  static int ticket = 10;
  return ticket++;
}

template <int Bits> __device__ unsigned lowMask() {
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
  return (1u << Bits) - 1;
}

__global__ void library(double x) {
  int sum = 0;
  for (int value : {1, 2, 3})
    sum += value;
  alignas(Point) char room[sizeof(Point)];
  Point moved = std::move(*new (room) Point(4, 5));
  Segment copy = segments[0];
  copy.to = moved;
  constexpr float nine = square(3);
  // CHECK: 6 5 3.0 2.0 0 9.0
  printf("%d %d %.1f %.1f %d %.1f\n", sum, copy.to.y, std::sqrt(x), std::abs(-2.0f),
         std::isnan(x), nine);

  Square square;
  const Shape &shape = square;
  __constant__ int primes[] = {2, 3, 5};
  nextTicket();
  // CHECK: 4 11 5 ffffffff
  printf("%d %d %d %x\n", shape.corners(), nextTicket(), primes[sum - 4], lowMask<32>());
}

// Each block has its own, whatever the form of the declaration.
__global__ void sharedForms(int *out) {
  __shared__ Point point;
  __shared__ union {
    int whole;
    char bytes[4];
  };
  int __shared__ first[Threads], second[Threads];
  __shared__ alignas(16) int aligned[Threads];
  out[0] = __isShared(&point) + __isShared(&whole) + __isShared(first) + __isShared(second) +
           __isShared(aligned);
}

struct Empty {};
struct Floats {
  float a, b, c;
};
struct Counted {
  Counted(int value) : value(value) {}
  Counted(const Counted &other) : value(other.value) {}
  int value;
};
__global__ void parameters(Empty, char3 small, Floats floats, bool flag, Counted counted,
                           __int128 wide, long a, long b, long c, Floats last) {
  // Every thread has its own copy.
  counted.value += 1;
  if (threadIdx.x == 1)
    printf("%d %.0f %d %d %d %ld %.0f\n", small.z, floats.c, flag, counted.value, int(wide >> 64),
           a + b + c, last.b);
}

int main(int count, char **) {
  library<<<1, 1>>>(9);
  cudaDeviceSynchronize();

  int *out;
  cudaMalloc(&out, sizeof(int));
  sharedForms<<<1, 1>>>(out);
  int found[count];
  cudaMemcpy(found, out, sizeof(int), cudaMemcpyDeviceToHost);
  // CHECK: 5 shared, shape
  printf("%d shared, %s\n", found[0], Square().hostName());

  // CHECK: 3 6 1 8 9 60 2
  parameters<<<1, Threads>>>({}, {1, 2, 3}, {4, 5, 6}, true, 7, __int128(9) << 64, 10, 20, 30,
                             {1, 2, 3});
  cudaDeviceSynchronize();
}
