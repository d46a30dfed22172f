// The functions that CUDA adds to <math.h> keep to its documented bounds, in units in the last
// place from the correctly rounded result. The references are computed in long double.
// RUN: %wastecc %s -o %t
// RUN: %t
// RUN: %waste --engine=scalar %t
#include "Inputs/OnDevice.h"

#include <limits>
#include <random>

using Exact = long double;
constexpr int SampleCount = 6000;

Exact exactSinpi(Exact X) {
  Exact Whole = rintl(X);
  return sinl((X - Whole) * M_PIl) * (fmodl(Whole, 2) == 0 ? 1 : -1);
}

Exact exactCospi(Exact X) { return exactSinpi(0.5L - fabsl(remainderl(X, 2))); }

Exact exactErfcx(Exact X) {
  if (X < 10)
    return expl(X * X) * (1 + fmal(X, X, -(X * X))) * erfcl(X);
  Exact Fraction = X;
  for (int Level = 40; Level > 0; --Level)
    Fraction = X + Level / 2.0L / Fraction;
  return 1 / (sqrtl(M_PIl) * Fraction);
}

// Bisects for the positive argument at which IsPast becomes true.
template <class Predicate> Exact threshold(Predicate IsPast) {
  Exact Low = 1e-330L, High = 30;
  for (int Step = 0; Step < 74; ++Step) {
    Exact Middle = sqrtl(Low * High);
    (IsPast(Middle) ? High : Low) = Middle;
  }
  return Low;
}

Exact exactErfcinv(Exact Q) {
  if (Q > 1)
    return -exactErfcinv(2 - Q);
  return Q == 1 ? 0 : threshold([Q](Exact X) { return Q < 0.5 ? erfcl(X) < Q : erfl(X) > 1 - Q; });
}

Exact exactErfinv(Exact Y) {
  if (fabsl(Y) > 0.5)
    return exactErfcinv(1 - Y);
  return copysignl(threshold([Y](Exact X) { return erfl(X) > fabsl(Y); }), Y);
}

Exact exactBessel(int Order, Exact X) {
  Exact Term = Order == 0 ? 1 : X / 2, Sum = 0;
  for (int K = 1; Sum + Term != Sum; ++K) {
    Sum += Term;
    Term = Term * X * X / (4 * K * (K + Order));
  }
  return Sum;
}

// Half the samples are spread evenly over the range, and half over the binades below its top.
template <class T> std::vector<T> samples(double Low, double High) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 Random;
  std::vector<T> All;
  for (int I = 0; I < SampleCount; ++I) {
    double Sample = std::uniform_real_distribution<double>(Low, High)(Random);
    int Binades = I % 2 ? 1 : I % 4 ? 12 : Limits::digits - Limits::min_exponent - 12;
    All.push_back(std::ldexp(Sample, -int(Random() % Binades)));
  }
  return All;
}

template <class T> double distance(T Got, T Wanted) {
  if (Got == Wanted)
    return 0;
  T Size = std::fabs(Wanted);
  Exact Unit = std::nextafter(Size, std::numeric_limits<T>::infinity()) - Size;
  return fabsl(Exact(Got) - Wanted) / Unit;
}

template <class Function, class T>
bool withinBound(const char *Name, double Low, double High, int Bound) {
  std::vector<T> Inputs = samples<T>(Low, High);
  std::vector<T> Outputs = mapOnDevice<Function, T>(Inputs);
  double Worst = 0;
  for (size_t I = 0; I < Inputs.size(); ++I) {
    T Wanted = Function::exact(Inputs[I]);
    double Distance = distance(Outputs[I], Wanted);
    if (!(Distance <= Bound)) {
      std::printf("%s(%a) is %a, not %a\n", Name, Inputs[I], Outputs[I], Wanted);
      return false;
    }
    Worst = std::max(Worst, Distance);
  }
  std::printf("%s, %zu bytes: %g\n", Name, sizeof(T), Worst);
  return true;
}

// Name, range, bounds for float and double, reference, arguments.
#define FUNCTIONS(ROW)                                                                             \
  ROW(rsqrt, 0, 1e30, 2, 1, 1 / sqrtl(X), X)                                                       \
  ROW(rcbrt, -1e30, 1e30, 1, 1, 1 / cbrtl(X), X)                                                   \
  ROW(sinpi, -100, 100, 1, 2, exactSinpi(X), X)                                                    \
  ROW(cospi, -100, 100, 1, 2, exactCospi(X), X)                                                    \
  ROW(erfcx, -26, 60, 4, 4, exactErfcx(X), X)                                                      \
  ROW(erfinv, -1, 1, 2, 5, exactErfinv(X), X)                                                      \
  ROW(erfcinv, 0, 2, 4, 6, exactErfcinv(X), X)                                                     \
  ROW(normcdf, -37, 9, 5, 5, erfcl(-X / sqrtl(2)) / 2, X)                                          \
  ROW(normcdfinv, 0, 1, 5, 8, -sqrtl(2) * exactErfcinv(2 * X), X)                                  \
  ROW(cyl_bessel_i0, -100, 100, 6, 6, exactBessel(0, X), X)                                        \
  ROW(cyl_bessel_i1, -100, 100, 6, 6, exactBessel(1, X), X)                                        \
  ROW(rhypot, -1e9, 1e9, 2, 1, 1 / (fabsl(X) * sqrtl(5)), X, 2 * X)                                \
  ROW(norm3d, -1e9, 1e9, 3, 2, fabsl(X) * sqrtl(6), X, 2 * X, -X)                                  \
  ROW(rnorm3d, -9, 9, 2, 1, 1 / sqrtl(X * X + 5), 1, X, 2)                                         \
  ROW(norm4d, -9, 9, 3, 2, sqrtl(X *X + 14), 1, 2, 3, X)                                           \
  ROW(rnorm4d, -9, 9, 2, 1, 1 / sqrtl(X * X + 14), 1, 2, 3, X)

#define DEFINE(Name, Low, High, FloatBound, DoubleBound, Reference, ...)                           \
  struct Test##Name {                                                                              \
    static __device__ float onDevice(float X) { return Name##f(__VA_ARGS__); }                     \
    static __device__ double onDevice(double X) { return Name(__VA_ARGS__); }                      \
    static Exact exact(Exact X) { return Reference; }                                              \
  };
FUNCTIONS(DEFINE)

int main() {
  bool Passed = true;
#define CHECK(Name, Low, High, FloatBound, DoubleBound, ...)                                       \
  Passed &= withinBound<Test##Name, float>(#Name, Low, High, FloatBound);                          \
  Passed &= withinBound<Test##Name, double>(#Name, Low, High, DoubleBound);
  FUNCTIONS(CHECK)
  return Passed ? 0 : 1;
}
