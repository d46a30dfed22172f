// The approximate math functions at zeros, infinities, NaN and ordinary points, to a few digits.
#include <cstdio>

#define UNARY(X) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) \
  X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(cbrt) X(rcbrt) X(rsqrt) X(sinpi) X(cospi) \
  X(erf) X(erfc) X(erfcx) X(erfinv) X(erfcinv) X(normcdf) X(normcdfinv) X(lgamma) X(tgamma) \
  X(j0) X(j1) X(y0) X(y1) X(cyl_bessel_i0) X(cyl_bessel_i1)
#define BINARY(X) X(pow) X(atan2) X(hypot) X(rhypot)
#define NAME(name) #name,
#define ONE(name) *out++ = name(x), *out++ = name##f(float(x));
#define TWO(name) *out++ = name(x, y), *out++ = name##f(float(x), float(y));

constexpr int Points = 12;
const char *names[] = {UNARY(NAME) BINARY(NAME)};
constexpr int Functions = sizeof names / sizeof *names;
__managed__ double points[Points] = {0, -0.0, 1, -1, 0.3125, -0.71875, 2, -2.5, 7.25, INFINITY, -INFINITY, NAN};
__managed__ double results[Points][2 * Functions];

__global__ void evaluate() {
  double x = points[threadIdx.x], y = points[(threadIdx.x * 5 + 3) % Points], *out = results[threadIdx.x];
  UNARY(ONE) BINARY(TWO)
}

int main() {
  evaluate<<<1, Points>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int row = 0; row < 2 * Functions; ++row) {
    printf("%s%s:", names[row / 2], row % 2 ? "f" : "");
    for (auto &at : results) printf(" %.*g", row % 2 ? 4 : 11, at[row] != at[row] ? NAN : at[row]);
    printf("\n");
  }
}
