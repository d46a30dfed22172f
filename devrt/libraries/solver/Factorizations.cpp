// Cholesky, LDL, LU and QR.
#include "devrt/libraries/algebra/Lu.h"
#include "devrt/libraries/solver/Routines.h"

#include <span>

WASTE_FORTRAN(Potrf, potrf)
WASTE_FORTRAN(Potri, potri)
WASTE_FORTRAN(Potrs, potrs)
WASTE_FORTRAN(Sytrf, sytrf)
WASTE_FORTRAN(Sytrs, sytrs)
WASTE_FORTRAN(Geqrf, geqrf)
WASTE_FORTRAN_PAIR(Orgqr, orgqr, ungqr)
WASTE_FORTRAN_PAIR(Ormqr, ormqr, unmqr)

namespace waste::solver {
namespace {

Outcome runWithWorkspace(Call &C, const Routine &Which, Arguments Given, int *Info) {
  return C.run(std::bind_front(callWithWorkspace, Which, C.Element, std::move(Given),
                               Arguments{infoOf(C, Info)}));
}

int badOfCholesky(Fill Uplo, int N, int Lda) {
  return firstBroken({{1, isTriangle(Uplo)}, {2, N >= 0}, {4, spans(Lda, N)}});
}

int badOfCholeskySolve(Fill Uplo, int N, int Sides, int Lda, int Ldb, int Count = 1) {
  return firstBroken({{1, isTriangle(Uplo)},
                      {2, N >= 0},
                      {3, Sides >= 0},
                      {5, spans(Lda, N)},
                      {7, spans(Ldb, N)},
                      {9, Count >= 0}});
}

/// Null if the program wants no pivoting.
template <class Index> Index *pivotsOf(Call &C, Index *Pivots, int Count, Use How) {
  return Pivots ? static_cast<Index *>(C.array("ipiv", Pivots, Count, How,
                                               sizeof(Index) == 8 ? CUDA_R_64F : CUDA_R_32I))
                : nullptr;
}

template <class Index>
Outcome factor(Call &C, int M, int N, Out A, int Lda, Index *Pivots, int *Info) {
  return C.run([Factors = C.matrix("A", A, M, N, Lda, Update),
                Pivots = pivotsOf(C, Pivots, std::min(M, N), Write), Info = infoOf(C, Info)] {
    std::vector<int> Rows(std::min(Factors.Rows, Factors.Columns));
    *Info = factorLu(Factors, Pivots ? Rows.data() : nullptr);
    if (Pivots)
      std::ranges::copy(Rows, Pivots);
  });
}

template <class Index>
Outcome solve(Call &C, Op Trans, int N, int Sides, In A, int Lda, const Index *Pivots, Out B,
              int Ldb, int *Info) {
  return C.run([N, Letter = C.letter(Trans), Factors = C.matrix("A", A, N, N, Lda, Read),
                Pivots = pivotsOf(C, Pivots, N, Read),
                Right = C.matrix("B", B, N, Sides, Ldb, Update), Info = infoOf(C, Info)] {
    const std::vector<int> Rows(Pivots, Pivots + (Pivots ? N : 0));
    solveLu(Letter, Factors, Pivots ? Rows.data() : nullptr, Right);
    *Info = 0;
  });
}

/// LAPACK trusts them. Each names a row, and a negative one comes twice, for a block of two.
bool areSymmetricPivots(std::span<const int64_t> Pivots) {
  const auto Rows = static_cast<int64_t>(Pivots.size());
  for (int64_t At = 0; At < Rows; ++At) {
    const int64_t Row = Pivots[At];
    At += Row < 0 ? 1 : 0;
    if (Row == 0 || Row > Rows || Row < -Rows || At == Rows || Pivots[At] != Row)
      return false;
  }
  return true;
}

} // namespace

Outcome potrf(Call &C, Fill Uplo, int N, Out A, int Lda, Out, int, int *Info) {
  announce(C, Info, -badOfCholesky(Uplo, N, Lda));
  return C.run(fortran::Potrf,
               {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda, infoOf(C, Info)});
}

Outcome potri(Call &C, Fill Uplo, int N, Out A, int Lda, Out, int, int *Info) {
  announce(C, Info, -badOfCholesky(Uplo, N, Lda));
  return C.run(fortran::Potri,
               {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda, infoOf(C, Info)});
}

Outcome potrs(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, Out B, int Ldb, int *Info) {
  announce(C, Info, -badOfCholeskySolve(Uplo, N, Sides, Lda, Ldb));
  return C.run(fortran::Potrs,
               {C.letter(Uplo), N, Sides, C.matrix("A", A, N, N, Lda, Read).Data, Lda,
                C.matrix("B", B, N, Sides, Ldb, Update).Data, Ldb, infoOf(C, Info)});
}

Outcome potrfBatched(Call &C, Fill Uplo, int N, In A, int Lda, int *Infos, int Count) {
  // Unlike the others, the batched routines of cuSOLVER give the position with no minus sign.
  if (Count > 0)
    announce(C, Infos, badOfCholesky(Uplo, N, Lda));
  return C.runBatch(Count, [=, All = C.addresses("Aarray", A, Count)](Call &Item, int I) {
    return potrf(Item, Uplo, N, All[I], Lda, nullptr, 0, Infos + I);
  });
}

Outcome potrsBatched(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, In B, int Ldb, int *Info,
                     int Count) {
  announce(C, Info, badOfCholeskySolve(Uplo, N, Sides, Lda, Ldb, Count));
  return C.runBatch(Count, [=, All = C.addresses("Aarray", A, Count),
                            Rights = C.addresses("Barray", B, Count)](Call &Item, int I) {
    return potrs(Item, Uplo, N, Sides, All[I], Lda, Rights[I], Ldb, Info);
  });
}

Outcome getrf(Call &C, int M, int N, Out A, int Lda, Out, int *Pivots, int *Info) {
  return factor(C, M, N, A, Lda, Pivots, Info);
}

Outcome getrfWide(Call &C, int M, int N, Out A, int Lda, int64_t *Pivots, int *Info) {
  return factor(C, M, N, A, Lda, Pivots, Info);
}

Outcome getrs(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int *Pivots, Out B, int Ldb,
              int *Info) {
  return solve(C, Trans, N, Sides, A, Lda, Pivots, B, Ldb, Info);
}

Outcome getrsWide(Call &C, Op Trans, int N, int Sides, In A, int Lda, const int64_t *Pivots, Out B,
                  int Ldb, int *Info) {
  return solve(C, Trans, N, Sides, A, Lda, Pivots, B, Ldb, Info);
}

Outcome sytrf(Call &C, Fill Uplo, int N, Out A, int Lda, int *Pivots, Out, int, int *Info) {
  if (!Pivots && N > 0)
    return C.unsupported("a factorization without pivoting");
  announce(C, Info, -badOfCholesky(Uplo, N, Lda));
  return runWithWorkspace(C, fortran::Sytrf,
                          {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda,
                           pivotsOf(C, Pivots, N, Write)},
                          Info);
}

Outcome sytrsWide(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, const int64_t *Pivots, Out B,
                  int Ldb, int *Info) {
  constexpr int PositionOfPivots = 7;
  if (!Pivots && N > 0)
    return C.unsupported("factors without pivoting");
  return C.run([=, Element = C.Element, Letter = C.letter(Uplo),
                Factors = C.matrix("A", A, N, N, Lda, Read).Data,
                Pivots = pivotsOf(C, Pivots, N, Read),
                Right = C.matrix("B", B, N, Sides, Ldb, Update).Data, Info = infoOf(C, Info)] {
    const std::vector<int> Rows(Pivots, Pivots + N);
    if (areSymmetricPivots({Pivots, Rows.size()}))
      fortran::Sytrs(Element, {Letter, N, Sides, Factors, Lda, Rows.data(), Right, Ldb, Info});
    else
      *Info = -PositionOfPivots;
  });
}

Outcome geqrf(Call &C, int M, int N, Out A, int Lda, Out Tau, Out, int, int *Info) {
  announce(C, Info, -firstBroken({{1, M >= 0}, {2, N >= 0}, {4, spans(Lda, M)}}));
  return runWithWorkspace(C, fortran::Geqrf,
                          {M, N, C.matrix("A", A, M, N, Lda, Update).Data, Lda,
                           C.array("tau", Tau, std::min(M, N), Write)},
                          Info);
}

Outcome orgqr(Call &C, int M, int N, int K, Out A, int Lda, In Tau, Out, int, int *Info) {
  announce(C, Info,
           -firstBroken(
               {{1, M >= 0}, {2, N >= 0 && N <= M}, {3, K >= 0 && K <= N}, {5, spans(Lda, M)}}));
  C.require(K <= N && N <= M, "sizes that are not k <= n <= m");
  return runWithWorkspace(
      C, fortran::Orgqr,
      {M, N, K, C.matrix("A", A, M, N, Lda, Update).Data, Lda, C.array("tau", Tau, K, Read)}, Info);
}

Outcome ormqr(Call &C, cublasSideMode_t Side, Op Trans, int M, int N, int K, In A, int Lda, In Tau,
              Out Other, int Ldc, Out, int, int *Info) {
  const int Order = Side == CUBLAS_SIDE_LEFT ? M : N;
  C.require(K <= Order, "more reflectors than Q has rows");
  C.require(!isComplex(C.Element) || Trans != CUBLAS_OP_T, "a transposition without conjugation");
  return runWithWorkspace(
      C, fortran::Ormqr,
      {C.letter(Side), C.letter(Trans), M, N, K, C.matrix("A", A, Order, K, Lda, Read).Data, Lda,
       C.array("tau", Tau, K, Read), C.matrix("C", Other, M, N, Ldc, Update).Data, Ldc},
      Info);
}

} // namespace waste::solver
