// An indefinite matrix, whose zero diagonal needs a pivot of two rows.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcusolver -o %t && %t | FileCheck %s
#include "operands.h"
#include <cusolverDn.h>

int main() {
  cusolverDnHandle_t solver;
  cusolverDnCreate(&solver);
  const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  float *a = upload<float>({0, 2, 2, 0}), *b = upload<float>({4, 6});
  int *pivots = upload<int>({0, 0}), *info = upload<int>({9});
  // CHECK: pivots: status 0, -2 -2
  show("pivots", cusolverDnSsytrf(solver, lower, 2, a, 2, pivots, nullptr, 0, info), pivots, 2);
  auto solve = [&](int64_t *with) {
    return cusolverDnXsytrs(solver, lower, 2, 1, CUDA_R_32F, a, 2, with, CUDA_R_32F, b, 2, nullptr, 0, nullptr, 0, info);
  };
  // CHECK: solution: status 0, 3 2
  show("solution", solve(upload<int64_t>({-2, -2})), b, 2);
  // CHECK: no such row: status 0, -7
  show("no such row", solve(upload<int64_t>({1, 3})), info, 1);
}
