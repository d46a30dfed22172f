// Cholesky, LDL and LU, and the inverses of triangles.
#include "devrt/libraries/algebra/Lu.h"
#include "devrt/libraries/solver/Routines.h"

#include <span>

WASTE_FORTRAN(Potrf, potrf)
WASTE_FORTRAN(Potri, potri)
WASTE_FORTRAN(Potrs, potrs)
WASTE_FORTRAN(Sytrf, sytrf)
WASTE_FORTRAN(Sytrs, sytrs)
WASTE_FORTRAN(Lauum, lauum)
WASTE_FORTRAN(Trtri, trtri)

namespace waste::solver {
namespace {

/// OpenBLAS goes on past a pivot that is NaN. So does a GPU, but only in the upper triangle.
int factorCholesky(char Uplo, const Matrix &A) {
  int Info = 0;
  fortran::Potrf(A.Element, {Uplo, A.Rows, A.Data, A.Ld, &Info});
  return withType(A.Element, [&]<class Number>(Number) {
    for (int K = 0; Uplo == 'L' && K < (Info != 0 ? Info : A.Rows); ++K)
      if (isNan(*static_cast<Number *>(A.at(K, K))))
        return K + 1;
    return Info;
  });
}

/// The batched routines of a GPU leave the factor's adjoint in the other triangle.
Outcome mirror(Call &C, Fill Uplo, int N, Out A, int Lda) {
  return C.run([=, Square = C.matrix("A", A, N, N, Lda, Update)] {
    for (int K = 0; K + 1 < N; ++K) {
      const Matrix Column{Square.at(K + 1, K), Square.Element, N - K - 1, 1, Lda},
          Row{Square.at(K, K + 1), Square.Element, 1, N - K - 1, Lda};
      Uplo == CUBLAS_FILL_MODE_LOWER ? copyAdjoint(Row, Column) : copyAdjoint(Column, Row);
    }
  });
}

int badOfCholeskySolve(Fill Uplo, int N, int Sides, int Lda, int Ldb, int Count = 1) {
  return firstBroken({{1, isTriangle(Uplo)},
                      {2, N >= 0},
                      {3, Sides >= 0},
                      {5, spans(Lda, N)},
                      {7, spans(Ldb, N)},
                      {9, Count > 0}});
}

/// Null if the program wants no pivoting.
template <class Index> Index *pivotsOf(Call &C, Index *Pivots, int Count, Use How) {
  return Pivots ? static_cast<Index *>(C.array("ipiv", Pivots, Count, How,
                                               sizeof(Index) == 8 ? CUDA_R_64F : CUDA_R_32I))
                : nullptr;
}

template <class Index>
Outcome factor(Call &C, int M, int N, Out A, int Lda, Index *Pivots, int *Info) {
  judge(C, Info, {{1, M >= 0}, {2, N >= 0}, {4, spans(Lda, M)}});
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
  C.skipIf(N == 0 || Sides == 0);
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
  judgeSquare(C, Info, Uplo, N, Lda);
  return C.run([Letter = C.letter(Uplo), Square = C.matrix("A", A, N, N, Lda, Update),
                Info = infoOf(C, Info)] { *Info = factorCholesky(Letter, Square); });
}

Outcome potri(Call &C, Fill Uplo, int N, Out A, int Lda, Out, int, int *Info) {
  judgeSquare(C, Info, Uplo, N, Lda);
  C.skipIf(N == 0);
  return C.run(fortran::Potri,
               {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda, infoOf(C, Info)});
}

Outcome lauum(Call &C, Fill Uplo, int N, Out A, int Lda, Out, int, int *Info) {
  judgeSquare(C, Info, Uplo, N, Lda);
  return C.run(fortran::Lauum,
               {C.letter(Uplo), N, C.matrix("A", A, N, N, Lda, Update).Data, Lda, infoOf(C, Info)});
}

Outcome trtri(Call &C, Fill Uplo, cublasDiagType_t Unit, int N, Out A, int Lda, int *Info) {
  judge(C, Info,
        {{1, isTriangle(Uplo)},
         {2, unsigned{Unit} <= CUBLAS_DIAG_UNIT},
         {3, N >= 0},
         {6, spans(Lda, N)}});
  return C.run([=, Triangle = C.letter(Uplo), Diagonal = C.letter(Unit),
                Square = C.matrix("A", A, N, N, Lda, Update), Info = infoOf(C, Info)] {
    fortran::Trtri(Square.Element, {Triangle, Diagonal, N, Square.Data, Lda, Info});
    // Unlike LAPACK, cuSOLVER stores a unit diagonal.
    withType(Square.Element, [&]<class Number>(Number) {
      for (int K = 0; K < N && Unit == CUBLAS_DIAG_UNIT; ++K)
        *static_cast<Number *>(Square.at(K, K)) = 1;
    });
  });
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
    announce(C, Infos, firstBroken({{1, isTriangle(Uplo)}, {2, N >= 0}, {4, spans(Lda, N)}}));
  C.require(Count > 0, "a batch size that is not positive");
  return C.runBatch(Count, [=, All = C.addresses("Aarray", A, Count)](Call &Item, int I) {
    potrf(Item, Uplo, N, All[I], Lda, nullptr, 0, Infos + I);
    return Uplo == CUBLAS_FILL_MODE_UPPER ? mirror(Item, Uplo, N, All[I], Lda) : Item.outcome();
  });
}

Outcome potrsBatched(Call &C, Fill Uplo, int N, int Sides, In A, int Lda, In B, int Ldb, int *Info,
                     int Count) {
  announce(C, Info, Sides != 1 ? 3 : badOfCholeskySolve(Uplo, N, Sides, Lda, Ldb, Count));
  C.require(Sides == 1, "a number of right-hand sides other than 1");
  C.require(Count > 0, "a batch size that is not positive");
  return C.runBatch(Count, [=, All = C.addresses("Aarray", A, Count),
                            Rights = C.addresses("Barray", B, Count)](Call &Item, int I) {
    potrs(Item, Uplo, N, Sides, All[I], Lda, Rights[I], Ldb, Info);
    return mirror(Item, Uplo, N, All[I], Lda);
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
  judgeSquare(C, Info, Uplo, N, Lda);
  C.skipIf(N == 0);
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
  judge(C, Info,
        {{1, isTriangle(Uplo)},
         {2, N >= 0},
         {3, Sides >= 0},
         {6, spans(Lda, N)},
         {10, spans(Ldb, N)}});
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

} // namespace waste::solver
