// Input data, timing and checksums, shared by every form of every workload.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <new>
#include <type_traits>
#include <vector>

namespace bench {

// The bytes that the program's own arrays hold, now and at most.
struct Footprint {
  size_t now = 0, peak = 0;
  void add(size_t bytes) { peak = std::max(peak, now += bytes); }
  void remove(size_t bytes) { now -= bytes; }
};
inline Footprint host_bytes, device_bytes;

// Aligns host arrays to a cache line, as device allocations are.
template <class T> struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};
  LineAllocator() = default;
  template <class U> LineAllocator(const LineAllocator<U> &) {}
  T *allocate(size_t n) {
    host_bytes.add(n * sizeof(T));
    return static_cast<T *>(::operator new(n * sizeof(T), line));
  }
  void deallocate(T *p, size_t n) {
    host_bytes.remove(n * sizeof(T));
    ::operator delete(p, line);
  }
  bool operator==(const LineAllocator &) const { return true; }
  bool operator!=(const LineAllocator &) const { return false; }
};

template <class T> using Array = std::vector<T, LineAllocator<T>>;

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

// The i-th value of a pseudo-random stream; the same with every compiler.
inline uint32_t random_bits(uint32_t seed, size_t i) {
  uint64_t x = (uint64_t{seed} << 32) + i + 1;
  for (int round = 0; round < 3; ++round) {
    x *= 0x9e3779b97f4a7c15u;
    x ^= x >> 32;
  }
  return static_cast<uint32_t>(x);
}

inline double random_unit(uint32_t seed, size_t i) { return (random_bits(seed, i) >> 8) * 0x1p-24; }

// n values spread evenly over [low, high).
template <class T> Array<T> random_array(size_t n, uint32_t seed, double low, double high) {
  Array<T> values(n);
  for (size_t i = 0; i < n; ++i)
    values[i] = static_cast<T>(low + (high - low) * random_unit(seed, i));
  return values;
}

// The best time of `work` after one warm-up run. `reset` runs untimed before each run, so that
// the result does not depend on how many runs fit in the time budget.
template <class Reset, class Work> double best_ms(Reset reset, Work work) {
  constexpr int max_runs = 10;
  constexpr double budget_ms = 500;
  auto run = [&] {
    reset();
    auto start = std::chrono::steady_clock::now();
    work();
    auto stop = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::milli>(stop - start).count();
  };
  run();
  double best = run(), spent = best;
  for (int runs = 1; runs < max_runs && spent < budget_ms; ++runs) {
    double ms = run();
    best = std::min(best, ms);
    spent += ms;
  }
  return best;
}

template <class Work> double best_ms(Work work) {
  return best_ms([] {}, work);
}

// Prints "NAME MILLISECONDS CHECKSUM". Every element has its own weight, so a misplaced value
// shows. Integer results give an integer, to be compared exactly. Floating-point results use
// weights of both signs, so that errors do not vanish beside a large mean.
template <class T> void report(const char *name, double ms, const Array<T> &result) {
  constexpr uint32_t seed = 0;
  if constexpr (std::is_integral_v<T>) {
    unsigned long long sum = 0;
    for (size_t i = 0; i < result.size(); ++i)
      sum += static_cast<unsigned long long>(result[i]) * (random_bits(seed, i) | 1);
    std::printf("%s %.3f %llu\n", name, ms, sum);
  } else {
    double sum = 0;
    for (size_t i = 0; i < result.size(); ++i)
      sum += result[i] * (2 * random_unit(seed, i) - 1);
    std::printf("%s %.3f %.9e\n", name, ms, sum);
  }
  std::fprintf(stderr, "bytes %zu %zu\n", host_bytes.peak, device_bytes.peak);
}

} // namespace bench
