// No option of the host compiler changes device code.
// DEFINE: %{device} = %wastecc -ptx %s -o
// RUN: %{device} %t.plain
// RUN: for flags in -Ofast -ffast-math,-march=native -ffp-model=strict -ffp-contract=off \
// RUN:     -fno-signed-zeros,-fno-honor-nans,-fapprox-func,-fdenormal-fp-math=preserve-sign \
// RUN:     -frounding-math,-fcx-limited-range,-fwrapv,-ftrivial-auto-var-init=zero; do \
// RUN:   %{device} %t.other -Xcompiler $flags && cmp %t.plain %t.other || exit; \
// RUN: done
#include <cmath>

__global__ void compute(float *x, int *n) {
  float scratch[4];
  scratch[*n] = x[1] * x[2] + 0.0f;
  x[0] = scratch[n[1] + 1] / 3 + std::isnan(x[3]) + sinf(x[4]);
}
