// The kinds of vector unit that the runtime's matrix code is compiled for.
//
// Each has the number of 32-bit lanes in a register, and `run`, which compiles all that it inlines
// for that unit. Those with dot products have them as `addProducts`.
#pragma once

#include "devrt/base/cpu/Cpu.h"

#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace waste::cpu {

template <class T, unsigned Count> using Vector = T __attribute__((ext_vector_type(Count)));

struct NarrowVectors {
  static constexpr unsigned Lanes = 4;
  static constexpr bool HasByteProducts = false, HasBfloatProducts = false;
#ifdef __x86_64__
  static constexpr unsigned Registers = 16;
#else
  static constexpr unsigned Registers = 32;
#endif
  template <class Work> static void run(const Work &Do) { Do(); }
};

#ifdef __x86_64__

struct Avx2Vectors : NarrowVectors {
  static constexpr unsigned Lanes = 8;
  template <class Work> [[gnu::target("arch=x86-64-v3")]] static void run(const Work &Do) { Do(); }
};

struct Avx512Vectors : NarrowVectors {
  static constexpr unsigned Lanes = 16, Registers = 32;
  template <class Work>
  [[gnu::target("arch=x86-64-v4"), clang::min_vector_width(512)]] static void run(const Work &Do) {
    Do();
  }
};

struct VnniVectors : Avx512Vectors {
  static constexpr bool HasByteProducts = true;
  using Words = Vector<uint32_t, Lanes>;

  template <class Work>
  [[gnu::target("arch=x86-64-v4,avx512vnni"), clang::min_vector_width(512)]] static void
  run(const Work &Do) {
    Do();
  }

  /// Each word has four bytes, which are unsigned in X and signed in Y.
  [[gnu::target("avx512vnni")]] static void addProducts(Words &Sum, const Words &X,
                                                        const Words &Y) {
    Sum = (Words)_mm512_dpbusd_epi32((__m512i)Sum, (__m512i)X, (__m512i)Y);
  }
};

struct BfloatVectors : VnniVectors {
  static constexpr bool HasBfloatProducts = true;
  using VnniVectors::addProducts;

  template <class Work>
  [[gnu::target("arch=x86-64-v4,avx512vnni,avx512bf16"), clang::min_vector_width(512)]] static void
  run(const Work &Do) {
    Do();
  }

  /// A fused multiply-add of the high halves, and then one of the low. Both flush denormals.
  [[gnu::target("avx512bf16")]] static void addProducts(Vector<float, Lanes> &Sum, const Words &X,
                                                        const Words &Y) {
    Sum = _mm512_dpbf16_ps(Sum, (__m512bh)X, (__m512bh)Y);
  }
};

/// Returns what Use makes of the best unit that this CPU has within a level.
template <class Function> auto withVectorUnit(unsigned Level, Function Use) {
  if (Level < abi::Avx512Level)
    return Level == abi::Avx2Level ? Use(Avx2Vectors{}) : Use(NarrowVectors{});
  if (!__builtin_cpu_supports("avx512vnni"))
    return Use(Avx512Vectors{});
  return __builtin_cpu_supports("avx512bf16") ? Use(BfloatVectors{}) : Use(VnniVectors{});
}

/// For work that gives the same bits on every unit, and has no use for dot products.
template <class Work> void runVectorized(const Work &Do) {
  static const abi::CpuLevel Level = hostLevel();
  if (Level == abi::Avx512Level)
    return Avx512Vectors::run(Do);
  Level == abi::Avx2Level ? Avx2Vectors::run(Do) : Do();
}

#else

template <class Work> void runVectorized(const Work &Do) { Do(); }

template <class Function> auto withVectorUnit(unsigned /*Level*/, Function Use) {
  return Use(NarrowVectors{});
}

#endif

} // namespace waste::cpu
