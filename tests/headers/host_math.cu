// Host code in a CUDA file has CUDA's math functions and overloads, under every C++ standard, and
// beside a C library that declares some of the same names.
// RUN: %wastecc -std=c++11 %s -o %t
// RUN: %t | FileCheck %s
// RUN: %wastecc -std=c++20 %s -o %t
// RUN: %t | FileCheck %s
extern "C" float rsqrtf(float) noexcept;
extern "C" double sinpi(double) noexcept;

static_assert(sizeof(rsqrt(1.0f)) == 4 && sizeof(erfinv(1.0f)) == 4 && sizeof(exp10(1.0f)) == 4,
              "float overloads stay in single precision");
static_assert(sizeof(sqrt(1.0f)) == 4 && sizeof(max(1.0f, 2.0)) == 8, "as do those of <cmath>");

int main() {
  float Sine, Cosine;
  sincospif(1.5f, &Sine, &Cosine);
  // CHECK: 0.5 -1 -1 0 0.25
  printf("%g %g %g %g %g\n", rsqrtf(4), sinpi(-0.5), Sine, Cosine, rcbrt(64.0));
  // CHECK-NEXT: 1.95996 0.975 0.476936 0.427584
  printf("%g %g %g %g\n", normcdfinv(0.975), normcdf(1.959964), erfinv(0.5), erfcx(1.0));
  // CHECK-NEXT: 2 2.5
  printf("%d %g\n", min(2, 3), max(2.5f, NAN));
}
