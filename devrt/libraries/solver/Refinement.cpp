// The solvers with iterative refinement. They work in the main precision from the start, so they
// need no iterations.
#include "devrt/libraries/algebra/Lu.h"
#include "devrt/libraries/solver/Routines.h"
#include "devrt/libraries/solver/Status.h"

WASTE_FORTRAN(Gels, gels)

namespace waste::solver {
namespace {

cusolverStatus_t finish(Call &C, int *Iterations, std::function<void()> Work) {
  C.require(libraries::isOnHost(Iterations), "a pointer for 'iter' that the host cannot use");
  if (C.isRefused())
    return CUSOLVER_STATUS_IRS_PARAMS_INVALID;
  *Iterations = 0;
  C.makeHostWait();
  return statusOf(C.run(std::move(Work)));
}

constexpr const char *NotPositive = "a size that is not positive";

} // namespace

cusolverStatus_t gesv(Call &C, int N, int Sides, Out A, int Lda, int *Pivots, In B, int Ldb, Out X,
                      int Ldx, Out, size_t, int *Iterations, int *Info) {
  if (N == 0 || Sides == 0)
    return CUSOLVER_STATUS_SUCCESS;
  judge(C, Info,
        {{1, N > 0, NotPositive},
         {2, Sides > 0, NotPositive},
         {4, spans(Lda, N)},
         {7, spans(Ldb, N)},
         {9, spans(Ldx, N)}});
  return finish(C, Iterations,
                [System = C.matrix("A", A, N, N, Lda, Read),
                 Pivots = C.integers("ipiv", Pivots, N, Write),
                 Right = C.matrix("B", B, N, Sides, Ldb, Read),
                 Unknowns = C.matrix("X", X, N, Sides, Ldx, Write), Info = infoOf(C, Info)] {
                  const Scratch Factors(System);
                  *Info = factorLu(Factors, Pivots);
                  convert(Unknowns, Right);
                  solveLu('N', Factors, Pivots, Unknowns);
                });
}

cusolverStatus_t gels(Call &C, int M, int N, int Sides, Out A, int Lda, In B, int Ldb, Out X,
                      int Ldx, Out, size_t, int *Iterations, int *Info) {
  if (Sides == 0)
    return CUSOLVER_STATUS_SUCCESS;
  judge(C, Info,
        {{1, M >= 0},
         {2, N > 0 && N <= M, "sizes that are not 0 < n <= m"},
         {3, Sides > 0, NotPositive},
         {5, spans(Lda, M)},
         {7, spans(Ldb, M)},
         {9, spans(Ldx, N)}});
  return finish(C, Iterations,
                [=, System = C.matrix("A", A, M, N, Lda, Read),
                 Right = C.matrix("B", B, M, Sides, Ldb, Read),
                 Unknowns = C.matrix("X", X, N, Sides, Ldx, Write), Info = infoOf(C, Info)] {
                  const Scratch Factors(System), Solved(Right);
                  callWithWorkspace(fortran::Gels, System.Element,
                                    {'N', M, N, Sides, Factors.Data, M, Solved.Data, M}, {Info});
                  convert(Unknowns, Solved);
                });
}

} // namespace waste::solver
