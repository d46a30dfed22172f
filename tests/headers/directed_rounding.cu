// Every intrinsic with a rounding mode gives the bits that the CPU gives under fesetround.
// RUN: %wastecc %s -o %t
// RUN: %t
// RUN: %waste --engine=scalar %t
#include "Inputs/OnDevice.h"

#include <cfenv>
#include <cstdint>
#include <limits>
#include <random>

constexpr int Modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
constexpr int RandomCount = 100000;

template <class T> struct Operands {
  T X, Y, Z;
};
template <class T> struct InEachMode {
  T Values[4];
};

std::mt19937_64 Random;

// Few digits make ties and exact results likely, and the exponents crowd both ends of the range.
template <class T> T randomFloat() {
  using Limits = std::numeric_limits<T>;
  uint64_t Digits = Random() >> (64 - Limits::digits);
  if (Random() % 2)
    Digits &= Random() & Random() & Random();
  const int Centres[] = {0, Limits::min_exponent, Limits::min_exponent / 2, Limits::max_exponent,
                         Limits::max_exponent / 2};
  int Exponent = Centres[Random() % 5] + int(Random() % (3 * Limits::digits)) - 2 * Limits::digits;
  T Value = std::ldexp(T(Digits), std::min(Exponent, Limits::max_exponent) - Limits::digits);
  return Random() % 2 ? Value : -Value;
}

template <class T> std::vector<Operands<T>> floatOperands() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> Edges;
  for (T Edge : {T(0), Limits::denorm_min(), Limits::min(), Limits::epsilon() / 2, T(1),
                 1 + Limits::epsilon(), T(1.5), T(3), Limits::max(), Limits::infinity(),
                 Limits::quiet_NaN()})
    Edges.insert(Edges.end(), {Edge, -Edge});

  std::vector<Operands<T>> All;
  for (T X : Edges)
    for (T Y : Edges)
      for (T Z : Edges)
        All.push_back({X, Y, Z});
  for (int I = 0; I < RandomCount; ++I) {
    T X = randomFloat<T>(), Y = randomFloat<T>();
    All.push_back({X, Y, randomFloat<T>()});
    All.push_back({X, Y, -X * Y});
    // The addend is close to what rounding takes from the product.
    All.push_back({X, Y, -std::fma(X, Y, -X * Y)});
    All.push_back({X, Y, std::ldexp(-X * Y, int(Random() % 121) - 60)});
  }
  return All;
}

template <class T> std::vector<Operands<T>> integerOperands() {
  std::vector<Operands<T>> All;
  for (unsigned Bit = 0; Bit < 64; ++Bit)
    for (uint64_t Offset : {-2, -1, 0, 1})
      All.push_back({T((1ull << Bit) + Offset)});
  for (int I = 0; I < RandomCount; ++I)
    All.push_back({T(int64_t(Random() & Random()) >> Random() % 64)});
  return All;
}

template <class T> bool same(T A, T B) {
  return A == B ? std::signbit(A) == std::signbit(B) : std::isnan(A) && std::isnan(B);
}

template <class Intrinsic, class Result, class T>
bool agrees(const char *Name, const std::vector<Operands<T>> &Inputs) {
  auto Outputs = mapOnDevice<Intrinsic, InEachMode<Result>>(Inputs);
  for (int Mode = 0; Mode < 4; ++Mode) {
    std::fesetround(Modes[Mode]);
    for (size_t I = 0; I < Inputs.size(); ++I) {
      volatile Result Wanted = Intrinsic::onHost(Inputs[I].X, Inputs[I].Y, Inputs[I].Z);
      if (same<Result>(Outputs[I].Values[Mode], Wanted))
        continue;
      std::printf("%s(%a, %a, %a) in mode %d is %a, not %a\n", Name, double(Inputs[I].X),
                  double(Inputs[I].Y), double(Inputs[I].Z), Mode, double(Outputs[I].Values[Mode]),
                  double(Wanted));
      std::fesetround(FE_TONEAREST);
      return false;
    }
  }
  std::fesetround(FE_TONEAREST);
  return true;
}

#define INTRINSICS(ROW)                                                                            \
  ROW(__fadd, float, float, Floats, X + Y, X, Y)                                                   \
  ROW(__fsub, float, float, Floats, X - Y, X, Y)                                                   \
  ROW(__fmul, float, float, Floats, (X * Y), X, Y)                                                 \
  ROW(__fdiv, float, float, Floats, X / Y, X, Y)                                                   \
  ROW(__frcp, float, float, Floats, 1 / X, X)                                                      \
  ROW(__fsqrt, float, float, Floats, std::sqrt(X), X)                                              \
  ROW(__fmaf, float, float, Floats, std::fma(X, Y, Z), X, Y, Z)                                    \
  ROW(__dadd, double, double, Doubles, X + Y, X, Y)                                                \
  ROW(__dsub, double, double, Doubles, X - Y, X, Y)                                                \
  ROW(__dmul, double, double, Doubles, (X * Y), X, Y)                                              \
  ROW(__ddiv, double, double, Doubles, X / Y, X, Y)                                                \
  ROW(__drcp, double, double, Doubles, 1 / X, X)                                                   \
  ROW(__dsqrt, double, double, Doubles, std::sqrt(X), X)                                           \
  ROW(__fma, double, double, Doubles, std::fma(X, Y, Z), X, Y, Z)                                  \
  ROW(__double2float, float, double, Doubles, X, X)                                                \
  ROW(__int2float, float, int, integerOperands<int>(), viaLongDouble(X), X)                        \
  ROW(__uint2float, float, unsigned, integerOperands<unsigned>(), viaLongDouble(X), X)             \
  ROW(__ll2float, float, int64_t, integerOperands<int64_t>(), viaLongDouble(X), X)                 \
  ROW(__ull2float, float, uint64_t, integerOperands<uint64_t>(), viaLongDouble(X), X)              \
  ROW(__ll2double, double, int64_t, integerOperands<int64_t>(), viaLongDouble(X), X)               \
  ROW(__ull2double, double, uint64_t, integerOperands<uint64_t>(), viaLongDouble(X), X)

// Compilers convert unsigned integers with sequences that are right only when rounding to nearest.
long double viaLongDouble(volatile long double Exact) { return Exact; }

#define DEFINE(Name, Result, T, Inputs, Reference, ...)                                            \
  struct Test##Name {                                                                              \
    static __device__ InEachMode<Result> onDevice(Operands<T> Input) {                             \
      auto [X, Y, Z] = Input;                                                                      \
      return {Name##_rn(__VA_ARGS__), Name##_rz(__VA_ARGS__), Name##_ru(__VA_ARGS__),              \
              Name##_rd(__VA_ARGS__)};                                                             \
    }                                                                                              \
    static Result onHost(volatile T X, volatile T Y, volatile T Z) { return Reference; }           \
  };
INTRINSICS(DEFINE)

int main() {
  auto Floats = floatOperands<float>();
  auto Doubles = floatOperands<double>();
  for (auto [X, Y, Z] : Floats)
    Doubles.push_back({double(X) + Y, X, Z});

  bool Passed = true;
#define CHECK(Name, Result, T, Inputs, ...) Passed &= agrees<Test##Name, Result>(#Name, Inputs);
  INTRINSICS(CHECK)
  return Passed ? 0 : 1;
}
