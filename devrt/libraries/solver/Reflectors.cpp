// QR, and the reductions to two or three diagonals: all that leaves Householder's reflectors, and
// all that applies them.
#include "devrt/libraries/solver/Routines.h"

WASTE_FORTRAN(Geqrf, geqrf)
WASTE_FORTRAN(Gebrd, gebrd)
WASTE_FORTRAN_PAIR(Sytrd, sytrd, hetrd)
WASTE_FORTRAN_PAIR(Orgqr, orgqr, ungqr)
WASTE_FORTRAN_PAIR(Orgbr, orgbr, ungbr)
WASTE_FORTRAN_PAIR(Orgtr, orgtr, ungtr)
WASTE_FORTRAN_PAIR(Ormqr, ormqr, unmqr)
WASTE_FORTRAN_PAIR(Ormtr, ormtr, unmtr)

namespace waste::solver {
namespace {

ArgumentRule sideRule(Side Where) { return {1, unsigned{Where} <= CUBLAS_SIDE_RIGHT}; }

ArgumentRule operationRule(const Call &C, int Position, Op Trans) {
  return {Position,
          Trans == CUBLAS_OP_N || Trans == (isComplex(C.Element) ? CUBLAS_OP_C : CUBLAS_OP_T),
          "an operation other than N, or T for real numbers and C for complex ones"};
}

Out reals(Call &C, const char *Name, Out Address, int Count) {
  return C.array(Name, Address, std::max(Count, 0), Write, realOf(C.Element));
}

} // namespace

Outcome geqrf(Call &C, int M, int N, Out A, int Lda, Out Tau, Out, int, int *Info) {
  judge(C, Info, {{1, M >= 0}, {2, N >= 0}, {4, spans(Lda, M)}});
  return runWithWorkspace(C, fortran::Geqrf,
                          {M, N, C.matrix("A", A, M, N, Lda, Update).Data, Lda,
                           C.array("tau", Tau, std::min(M, N), Write)},
                          Info);
}

Outcome gebrd(Call &C, int M, int N, Out A, int Lda, Out D, Out E, Out TauQ, Out TauP, Out, int,
              int *Info) {
  judge(C, Info, {{1, M >= 0}, {2, N >= 0}, {4, spans(Lda, M)}});
  const Matrix Given = C.matrix("A", A, M, N, Lda, Update);
  if (M < N)
    return C.unsupported("fewer rows than columns");
  return runWithWorkspace(C, fortran::Gebrd,
                          {M, N, Given.Data, Lda, reals(C, "D", D, N), reals(C, "E", E, N - 1),
                           C.array("TAUQ", TauQ, N, Write), C.array("TAUP", TauP, N, Write)},
                          Info);
}

Outcome sytrd(Call &C, Fill Uplo, int N, Out A, int Lda, Out D, Out E, Out Tau, Out, int,
              int *Info) {
  judgeSquare(C, Info, Uplo, N, Lda);
  return runWithWorkspace(C, fortran::Sytrd,
                          {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                           reals(C, "d", D, N), reals(C, "e", E, N - 1),
                           C.array("tau", Tau, std::max(N - 1, 0), Write)},
                          Info);
}

Outcome orgqr(Call &C, int M, int N, int K, Out A, int Lda, In Tau, Out, int, int *Info) {
  constexpr const char *Misfit = "sizes that are not 0 <= k <= n <= m";
  judge(C, Info,
        {{1, M >= 0},
         {2, N >= 0 && N <= M, Misfit},
         {3, K >= 0 && K <= N, Misfit},
         {5, spans(Lda, M)}});
  return runWithWorkspace(
      C, fortran::Orgqr,
      {M, N, K, C.matrix("A", A, M, N, Lda, Update).Data, Lda, C.array("tau", Tau, K, Read)}, Info);
}

Outcome orgbr(Call &C, Side Where, int M, int N, int K, Out A, int Lda, In Tau, Out, int,
              int *Info) {
  const int Long = Where == CUBLAS_SIDE_LEFT ? M : N, Short = Where == CUBLAS_SIDE_LEFT ? N : M;
  judge(C, Info,
        {sideRule(Where),
         {2, M >= 0},
         {3, N >= 0 && Short <= Long && Short >= std::min(Long, K),
          "sizes that do not suit its reflectors"},
         {4, K >= 0},
         {6, spans(Lda, M)}});
  return runWithWorkspace(C, fortran::Orgbr,
                          {C.letter(Where) == 'L' ? 'Q' : 'P', M, N, K,
                           C.matrix("A", A, M, N, Lda, Update).Data, Lda,
                           C.array("tau", Tau, std::min(Long, K), Read)},
                          Info);
}

Outcome orgtr(Call &C, Fill Uplo, int N, Out A, int Lda, In Tau, Out, int, int *Info) {
  judgeSquare(C, Info, Uplo, N, Lda);
  return runWithWorkspace(C, fortran::Orgtr,
                          {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                           C.array("tau", Tau, std::max(N - 1, 0), Read)},
                          Info);
}

Outcome ormqr(Call &C, Side Where, Op Trans, int M, int N, int K, In A, int Lda, In Tau, Out Other,
              int Ldc, Out, int, int *Info) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  judge(C, Info,
        {sideRule(Where),
         operationRule(C, 2, Trans),
         {3, M >= 0},
         {4, N >= 0},
         {5, K >= 0 && K <= Order, "more reflectors than Q has rows, or fewer than none"},
         {7, spans(Lda, Order)},
         {10, spans(Ldc, M)}});
  return runWithWorkspace(
      C, fortran::Ormqr,
      {C.letter(Where), C.letter(Trans), M, N, K, C.matrix("A", A, Order, K, Lda, Read).Data, Lda,
       C.array("tau", Tau, K, Read), C.matrix("C", Other, M, N, Ldc, Update).Data, Ldc},
      Info);
}

Outcome ormtr(Call &C, Side Where, Fill Uplo, Op Trans, int M, int N, In A, int Lda, In Tau,
              Out Other, int Ldc, Out, int, int *Info) {
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  judge(C, Info,
        {sideRule(Where),
         operationRule(C, 3, Trans),
         {2, isTriangle(Uplo)},
         {4, M >= 0},
         {5, N >= 0},
         {7, spans(Lda, Order)},
         {10, spans(Ldc, M)}});
  return runWithWorkspace(C, fortran::Ormtr,
                          {C.letter(Where), C.letter(Uplo), C.letter(Trans), M, N,
                           C.matrix("A", A, Order, Order, Lda, Read).Data, Lda,
                           C.array("tau", Tau, std::max(Order - 1, 0), Read),
                           C.matrix("C", Other, M, N, Ldc, Update).Data, Ldc},
                          Info);
}

} // namespace waste::solver
