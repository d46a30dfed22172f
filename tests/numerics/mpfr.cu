// Each math function stays within the error that CUDA documents for it, counted in units in the last
// place from the correctly rounded result. An error of 0 means the same bits.
// RUN: %wastecc --extended-lambda %s -lmpfr -o %t
// RUN: %t
#include <mpfr.h>

#include <cstdio>
#include <cstring>
#include <limits>
#include <random>

constexpr int Samples = 4096;
constexpr mpfr_rnd_t Near = MPFR_RNDN;
int Failures;

struct Exact {
  mpfr_t Value;
  Exact(double Number = 0) { mpfr_init2(Value, 160), mpfr_set_d(Value, Number, Near); }
  Exact(const Exact &Other) : Exact() { mpfr_set(Value, Other.Value, Near); }
  void operator=(const Exact &Other) { mpfr_set(Value, Other.Value, Near); }
  ~Exact() { mpfr_clear(Value); }
};

template <class Function, class... Operands> Exact apply(Function *Of, const Operands &...X) {
  Exact Result;
  Of(Result.Value, X.Value..., Near);
  return Result;
}
Exact operator+(const Exact &X, const Exact &Y) { return apply(mpfr_add, X, Y); }
Exact operator-(const Exact &X, const Exact &Y) { return apply(mpfr_sub, X, Y); }
Exact operator*(const Exact &X, const Exact &Y) { return apply(mpfr_mul, X, Y); }
Exact operator/(const Exact &X, const Exact &Y) { return apply(mpfr_div, X, Y); }
#define M(name, ...) apply(mpfr_##name, __VA_ARGS__)

// Newton's method from the result under test, which it leaves behind at once if that is wrong.
Exact inverseOf(bool Complement, const Exact &Wanted, Exact Guess) {
  Exact RootOfPi = M(sqrt, M(acos, Exact(-1)));
  for (int Step = 0; Step < 3 && mpfr_regular_p(Guess.Value); ++Step) {
    Exact Excess = Complement ? Wanted - M(erfc, Guess) : M(erf, Guess) - Wanted;
    Guess = Guess - Excess * RootOfPi * M(exp, Guess * Guess) / 2;
  }
  return Guess;
}

template <class Real, class Function> __global__ void evaluate(Real *Rows, Function Of) {
  Real *Row = Rows + 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  Row[3] = Of(Row[0], Row[1], Row[2]);
}

template <class Real> unsigned long long ulpsBetween(Real X, Real Y) {
  if (X != X || Y != Y)
    return X != X && Y != Y ? 0 : ~0ull;
  auto Rank = [](Real Value) {
    long long Bits = 0;
    Real Size = std::fabs(Value);
    std::memcpy(&Bits, &Size, sizeof Size);
    return std::signbit(Value) ? -1 - Bits : Bits;
  };
  return std::max(Rank(X), Rank(Y)) - (unsigned long long)std::min(Rank(X), Rank(Y));
}

// Half of the inputs are spread evenly over the range, and half over its exponents.
template <class Real> Real draw(std::mt19937_64 &Chance, double Low, double High) {
  double Even = Low + (High - Low) * std::ldexp(Chance() >> 11, -53);
  int Span = Chance() % 2 ? 40 : 2 * std::numeric_limits<Real>::max_exponent;
  double Scaled = std::ldexp(Even, -int(Chance() % Span));
  return Chance() % 2 && Scaled >= Low ? Scaled : Even;
}

template <class Real, class Function, class Reference>
void check(const char *Name, unsigned Allowed, double Low, double High, Function Of, Reference Right) {
  Real *Rows;
  cudaMallocManaged(&Rows, 4 * Samples * sizeof(Real));
  std::mt19937_64 Chance;
  for (int Index = 0; Index < 4 * Samples; ++Index)
    Rows[Index] = draw<Real>(Chance, Low, High);
  evaluate<<<Samples / 128, 128>>>(Rows, Of);
  Failures += cudaDeviceSynchronize();
  for (Real *Row = Rows; Row < Rows + 4 * Samples; Row += 4) {
    Exact Result = Right(Row[0], Row[1], Row[2], Row[3]);
    Real Rounded = sizeof(Real) == 4 ? mpfr_get_flt(Result.Value, Near) : mpfr_get_d(Result.Value, Near);
    if (unsigned long long Error = ulpsBetween(Rounded, Row[3]); Error > Allowed) {
      std::printf("%s of %zu bytes at %a, %a: %a is %llu from %a\n", Name, sizeof(Real), Row[0], Row[1],
                  Row[3], Error, Rounded);
      ++Failures;
      break;
    }
  }
  cudaFree(Rows);
}

#define ONE(Real, call, ulps, low, high, exact)                                                    \
  check<Real>(#call, ulps, low, high, [] __device__(Real x, Real y, Real z) { return call; },      \
              [](const Exact &x, const Exact &y, const Exact &z, const Exact &got) { return exact; })
#define BOTH(name, operands, floatUlps, doubleUlps, low, high, exact)                              \
  ONE(float, name##f operands, floatUlps, low, high, exact);                                       \
  ONE(double, name operands, doubleUlps, low, high, exact)
#define SAME(name, floatUlps, doubleUlps, low, high)                                               \
  BOTH(name, (x), floatUlps, doubleUlps, low, high, M(name, x))

int main() {
  const double Big = 1e38;
  ONE(float, x / y, 0, -Big, Big, x / y);
  ONE(double, x / y, 0, -Big, Big, x / y);
  BOTH(fma, (x, y, z), 0, 0, -1e9, 1e9, x * y + z);
  BOTH(fmod, (x, y), 0, 0, -1e9, 1e9, M(fmod, x, y));
  BOTH(remainder, (x, y), 0, 0, -1e9, 1e9, M(remainder, x, y));
  BOTH(fdim, (x, y), 0, 0, -1e9, 1e9, M(dim, x, y));
  BOTH(round, (x), 0, 0, -1e9, 1e9, M(rint_round, x));
  BOTH(rint, (x), 0, 0, -1e9, 1e9, M(rint, x));
  SAME(sqrt, 0, 0, 0, Big);
  SAME(cbrt, 1, 1, -Big, Big);
  BOTH(rsqrt, (x), 2, 1, 0, Big, M(rec_sqrt, x));
  BOTH(rcbrt, (x), 1, 1, -Big, Big, 1 / M(cbrt, x));
  BOTH(hypot, (x, y), 3, 2, -Big, Big, M(hypot, x, y));
  BOTH(rhypot, (x, y), 2, 1, -1e30, 1e30, 1 / M(hypot, x, y));
  BOTH(norm3d, (x, y, z), 3, 2, -Big, Big, M(sqrt, x * x + y * y + z * z));
  BOTH(rnorm3d, (x, y, z), 2, 1, -1e30, 1e30, M(rec_sqrt, x * x + y * y + z * z));
  BOTH(norm4d, (x, y, z, x), 3, 2, -Big, Big, M(sqrt, 2 * x * x + y * y + z * z));
  BOTH(rnorm4d, (x, y, z, x), 2, 1, -1e30, 1e30, M(rec_sqrt, 2 * x * x + y * y + z * z));

  SAME(exp, 2, 1, -110, 100);
  SAME(exp2, 2, 1, -160, 140);
  SAME(exp10, 2, 1, -50, 40);
  SAME(expm1, 1, 1, -20, 100);
  SAME(log, 1, 1, 0, Big);
  SAME(log, 1, 1, 0.5, 2);
  SAME(log2, 1, 1, 0, 1e9);
  SAME(log10, 2, 1, 0, 1e9);
  SAME(log1p, 1, 1, -1, 10);
  SAME(log1p, 1, 1, 0, 3e38);
  BOTH(pow, (x, y), 4, 2, 0, 40, M(pow, x, y));

  for (double Most : {10.0, Big}) {
    SAME(sin, 2, 2, -Most, Most);
    SAME(cos, 2, 2, -Most, Most);
    SAME(tan, 4, 2, -Most, Most);
    SAME(sinpi, 1, 2, -Most, Most);
    SAME(cospi, 1, 2, -Most, Most);
    SAME(atan, 2, 2, -Most, Most);
    BOTH(atan2, (x, y), 3, 2, -Most, Most, M(atan2, x, y));
    SAME(asinh, 3, 3, -Most, Most);
    SAME(acosh, 4, 3, 1, Most);
    SAME(tanh, 2, 1, -Most, Most);
  }
  SAME(asin, 2, 2, -1, 1);
  SAME(acos, 2, 2, -1, 1);
  SAME(atanh, 3, 2, -1, 1);
  SAME(sinh, 3, 2, -90, 90);
  SAME(cosh, 2, 1, -90, 90);

  ONE(double, sinh(x), 2, 700, 711, M(sinh, x));
  ONE(double, cosh(x), 1, 700, 711, M(cosh, x));
  ONE(double, asinh(x), 3, -8e307, 8e307, M(asinh, x));
  ONE(double, acosh(x), 3, 1, 1.7e308, M(acosh, x));
  ONE(double, log1p(x), 1, 0, 1.7e308, M(log1p, x));
  ONE(double, exp(x), 1, -750, 710, M(exp, x));

  SAME(erf, 2, 2, -6, 6);
  SAME(erfc, 4, 5, -6, 27);
  BOTH(erfcx, (x), 4, 4, -9, 40, M(exp, x * x) * M(erfc, x));
  BOTH(normcdf, (x), 5, 5, -30, 8, M(erfc, x / M(sqrt, Exact(2)) * -1) / 2);
  BOTH(erfinv, (x), 2, 5, -1, 1, inverseOf(false, x, got));
  BOTH(erfcinv, (x), 4, 6, 0, 2, inverseOf(true, x, got));
  BOTH(normcdfinv, (x), 5, 8, 0, 1,
       inverseOf(true, 2 * x, got / M(sqrt, Exact(2)) * -1) * M(sqrt, Exact(2)) * -1);
  BOTH(tgamma, (x), 5, 10, -30, 36, M(gamma, x));
  BOTH(lgamma, (x), 6, 4, 0, 100, M(lngamma, x));
  SAME(j0, 9, 7, -2, 2);
  SAME(j1, 9, 7, -3, 3);
  SAME(y0, 9, 7, 0, 0.8);
  SAME(y1, 9, 7, 0, 2);
  return Failures != 0;
}
