// A sparse matrix that needs pivoting is factored in steps, and others are solved with its pattern.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcusolver -lcusparse -o %t && %t | FileCheck %s
#include "operands.h"
#include <cusolverRf.h>
#include <cusolverSp.h>

int main() {
  std::vector<int> offsets{0, 2, 4, 6}, columns{1, 2, 0, 2, 0, 1}, p(3), q(3), indices[4];
  std::vector<double> values{2, 1, 1, 3, 4, 1}, b{7, 10, 6}, x(3), l(9), u(9);
  for (std::vector<int> &each : indices)
    each.resize(9);
  cusolverSpHandle_t handle;
  cusparseMatDescr_t traits;
  csrluInfoHost_t info;
  cusolverSpCreate(&handle), cusparseCreateMatDescr(&traits), cusolverSpCreateCsrluInfoHost(&info);
  cusolverSpXcsrluAnalysisHost(handle, 3, 6, traits, offsets.data(), columns.data(), info);
  cusolverSpDcsrluFactorHost(handle, 3, 6, traits, values.data(), offsets.data(), columns.data(), info, 1, nullptr);
  cusolverSpDcsrluSolveHost(handle, 3, b.data(), x.data(), info, nullptr);
  int countL, countU;
  cusolverSpXcsrluNnzHost(handle, &countL, &countU, info);
  cusolverSpDcsrluExtractHost(handle, p.data(), q.data(), traits, l.data(), indices[0].data(), indices[1].data(),
                              traits, u.data(), indices[2].data(), indices[3].data(), info, nullptr);
  // CHECK: x 1 2 3, rows 2 0 1, L 0.25 -0.125, U 4 1 2 1 3.125, counts 2 5
  printf("x %g %g %g, rows %d %d %d, L %g %g, U %g %g %g %g %g, counts %d %d\n", x[0], x[1], x[2], p[0], p[1], p[2],
         l[0], l[1], u[0], u[1], u[2], u[3], u[4], countL, countU);

  // With i times the matrix, the solution is -i times as large.
  std::vector<cuDoubleComplex> turned, sides, solution(3);
  for (double each : values)
    turned.push_back({0, each});
  for (double each : b)
    sides.push_back({each, 0});
  int singular;
  cusolverSpZcsrlsvqrHost(handle, 3, 6, traits, turned.data(), offsets.data(), columns.data(), sides.data(), 0, 0,
                          solution.data(), &singular);
  // CHECK: complex -1 -2 -3, singular -1
  printf("complex %g %g %g, singular %d\n", solution[0].y, solution[1].y, solution[2].y, singular);

  cusolverRfHandle_t again;
  cusolverRfCreate(&again);
  cusolverRfSetMatrixFormat(again, CUSOLVERRF_MATRIX_FORMAT_CSR, CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L);
  cusolverRfSetupHost(3, 6, offsets.data(), columns.data(), values.data(), countL, indices[0].data(), indices[1].data(),
                      l.data(), countU, indices[2].data(), indices[3].data(), u.data(), p.data(), q.data(), again);
  cusolverRfAnalyze(again);
  auto refactor = [&](std::vector<double> changed) {
    cusolverRfResetValues(3, 6, upload(offsets), upload(columns), upload(changed), upload(p), upload(q), again);
    return cusolverRfRefactor(again);
  };
  refactor({4, 2, 2, 6, 8, 2});
  double *side = upload(b);
  // CHECK: doubled: status 0, 0.5 1 1.5
  show("doubled", cusolverRfSolve(again, upload(p), upload(q), 1, upload(b), 3, side, 3), side, 3);
  // CHECK: without its first pivot 10
  printf("without its first pivot %d\n", refactor({2, 1, 1, 3, 0, 1}));
}
