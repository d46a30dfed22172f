// Routines on a matrix and vectors.
#include "devrt/libraries/blas/Routines.h"

WASTE_FORTRAN(Gemv, gemv)
WASTE_FORTRAN(Gbmv, gbmv)
WASTE_FORTRAN(Symv, symv)
WASTE_FORTRAN(Syr, syr)
WASTE_FORTRAN(Syr2k, syr2k)
WASTE_FORTRAN(Trmv, trmv)
WASTE_FORTRAN(Trsv, trsv)
WASTE_FORTRAN(Tbmv, tbmv)
WASTE_FORTRAN(Tbsv, tbsv)
WASTE_FORTRAN(Tpmv, tpmv)
WASTE_FORTRAN(Tpsv, tpsv)
WASTE_FORTRAN_PAIR(Hemv, symv, hemv)
WASTE_FORTRAN_PAIR(Hbmv, sbmv, hbmv)
WASTE_FORTRAN_PAIR(Hpmv, spmv, hpmv)
WASTE_FORTRAN_PAIR(Geru, ger, geru)
WASTE_FORTRAN_PAIR(Gerc, ger, gerc)
WASTE_FORTRAN_PAIR(Her, syr, her)
WASTE_FORTRAN_PAIR(Her2, syr2, her2)
WASTE_FORTRAN_PAIR(Hpr, spr, hpr)
WASTE_FORTRAN_PAIR(Hpr2, spr2, hpr2)

namespace waste::blas {
namespace {

/// A vector's elements side by side.
std::vector<char> gathered(Out X, Type Element, int Count, int Increment) {
  std::vector<char> Elements(Count * sizeOf(Element));
  const Matrix Spread{X, Element, 1, Count, std::abs(Increment)};
  convert({Elements.data(), Element},
          {Spread.at(0, Increment < 0 ? Count - 1 : 0), Element, Increment}, Count);
  return Elements;
}

Out band(Call &C, In A, int Diagonals, int N, int Lda) {
  C.require(Diagonals > 0, "a negative number of diagonals");
  return C.matrix("A", A, Diagonals, N, Lda, Read).Data;
}

Outcome addToVector(Call &C, const Routine &Which, Arguments Before, In Beta, Out Y, int Count,
                    int IncY) {
  const Argument Factor = C.scalar("beta", Beta);
  const Matrix Sum{C.vector("y", Y, Count, C.step(IncY), Update), C.Element, 1, Count,
                   std::abs(IncY)};
  return addToScaled(C, Which, std::move(Before), Factor, C.Element, Sum, IncY);
}

Outcome bySymmetric(Call &C, const Routine &Which, Fill Uplo, int N, In Alpha, In A, int Lda, In X,
                    int IncX, In Beta, Out Y, int IncY) {
  return addToVector(C, Which,
                     {C.letter(Uplo), N, C.scalar("alpha", Alpha),
                      C.matrix("A", A, N, N, Lda, Read).Data, Lda, C.vector("x", X, N, IncX, Read),
                      C.step(IncX)},
                     Beta, Y, N, IncY);
}

/// Copies a triangle to or from its packed form.
Outcome repack(Call &C, Fill Uplo, int N, In A, int Lda, In Packed, bool Packs) {
  return C.run([=, IsLower = C.letter(Uplo) == 'L',
                Square = C.matrix("A", A, N, N, Lda, Packs ? Read : Update),
                Packed = C.packed("AP", Packed, N, Packs ? Write : Read)] {
    auto *Next = static_cast<char *>(Packed);
    for (int Column = 0; Column < N; ++Column) {
      void *Top = Square.at(IsLower ? Column : 0, Column);
      const size_t Bytes = (IsLower ? N - Column : Column + 1) * sizeOf(Square.Element);
      std::memcpy(Packs ? Next : Top, Packs ? Top : Next, Bytes);
      Next += Bytes;
    }
  });
}

/// The matrix is given by the arguments that come between its order and the vector.
Outcome byTriangle(Call &C, const Routine &Which, Fill Uplo, Op Trans, Diag Unit, int N,
                   const Arguments &Triangle, Out X, int IncX) {
  Arguments All = {C.letter(Uplo), C.letter(Trans), C.letter(Unit), N};
  All.insert(All.end(), Triangle.begin(), Triangle.end());
  All.insert(All.end(), {C.vector("x", X, N, IncX, Update), C.step(IncX)});
  return C.run(Which, All);
}

Outcome addOuter(Call &C, const Routine &Which, int M, int N, In Alpha, In X, int IncX, In Y,
                 int IncY, Out A, int Lda) {
  C.skipIf(M == 0 || N == 0);
  return C.run(Which, {M, N, C.scalar("alpha", Alpha), C.vector("x", X, M, IncX, Read),
                       C.step(IncX), C.vector("y", Y, N, IncY, Read), C.step(IncY),
                       C.matrix("A", A, M, N, Lda, Update).Data, Lda});
}

} // namespace

/// cuBLAS is more lenient here than BLAS: it ignores negative sizes and one column's leading
/// dimension, takes any other operation for the transpose, and lets x be one element repeated.
Outcome gemv(Call &C, Op Trans, int M, int N, In Alpha, In A, int Lda, In X, int IncX, In Beta,
             Out Y, int IncY) {
  if (M <= 0 || N <= 0)
    return C.outcome();
  const char Letter = Trans == CUBLAS_OP_N ? 'N' : Trans == CUBLAS_OP_C ? 'C' : 'T';
  const int Inputs = Letter == 'N' ? N : M, Outputs = Letter == 'N' ? M : N;
  if (N == 1)
    Lda = M;
  const Out Factor = C.matrix("A", A, M, N, Lda, Read).Data;
  const Out Source = C.vector("x", X, Inputs, IncX, Read);
  const Argument Scale = C.scalar("alpha", Alpha);
  if (IncX != 0)
    return addToVector(C, fortran::Gemv, {Letter, M, N, Scale, Factor, Lda, Source, IncX}, Beta, Y,
                       Outputs, IncY);
  return C.run([=, Element = C.Element, Beta = C.scalar("beta", Beta),
                Y = C.vector("y", Y, Outputs, C.step(IncY), Update)] {
    fortran::Gemv(Element, {Letter, M, N, Scale, Factor, Lda,
                            gathered(Source, Element, Inputs, 0).data(), 1, Beta, Y, IncY});
    spreadNan(Beta, Element, {Y, Element, 1, Outputs, std::abs(IncY)});
  });
}

Outcome gbmv(Call &C, Op Trans, int M, int N, int Below, int Above, In Alpha, In A, int Lda, In X,
             int IncX, In Beta, Out Y, int IncY) {
  C.require(Below >= 0 && Above >= 0, "a negative number of diagonals");
  C.skipIf(M == 0 || N == 0);
  const bool IsPlain = Trans == CUBLAS_OP_N;
  return addToVector(C, fortran::Gbmv,
                     {C.letter(Trans), M, N, Below, Above, C.scalar("alpha", Alpha),
                      band(C, A, Below + Above + 1, N, Lda), Lda,
                      C.vector("x", X, IsPlain ? N : M, IncX, Read), C.step(IncX)},
                     Beta, Y, IsPlain ? M : N, IncY);
}

Outcome symv(Call &C, Fill Uplo, int N, In Alpha, In A, int Lda, In X, int IncX, In Beta, Out Y,
             int IncY) {
  return bySymmetric(C, fortran::Symv, Uplo, N, Alpha, A, Lda, X, IncX, Beta, Y, IncY);
}

Outcome hemv(Call &C, Fill Uplo, int N, In Alpha, In A, int Lda, In X, int IncX, In Beta, Out Y,
             int IncY) {
  return bySymmetric(C, fortran::Hemv, Uplo, N, Alpha, A, Lda, X, IncX, Beta, Y, IncY);
}

Outcome hbmv(Call &C, Fill Uplo, int N, int K, In Alpha, In A, int Lda, In X, int IncX, In Beta,
             Out Y, int IncY) {
  return addToVector(C, fortran::Hbmv,
                     {C.letter(Uplo), N, K, C.scalar("alpha", Alpha), band(C, A, K + 1, N, Lda),
                      Lda, C.vector("x", X, N, IncX, Read), C.step(IncX)},
                     Beta, Y, N, IncY);
}

Outcome hpmv(Call &C, Fill Uplo, int N, In Alpha, In A, In X, int IncX, In Beta, Out Y, int IncY) {
  return addToVector(C, fortran::Hpmv,
                     {C.letter(Uplo), N, C.scalar("alpha", Alpha), C.packed("AP", A, N, Read),
                      C.vector("x", X, N, IncX, Read), C.step(IncX)},
                     Beta, Y, N, IncY);
}

Outcome trmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, int Lda, Out X, int IncX) {
  return byTriangle(C, fortran::Trmv, Uplo, Trans, Unit, N,
                    {C.matrix("A", A, N, N, Lda, Read).Data, Lda}, X, IncX);
}

Outcome trsv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, int Lda, Out X, int IncX) {
  return byTriangle(C, fortran::Trsv, Uplo, Trans, Unit, N,
                    {C.matrix("A", A, N, N, Lda, Read).Data, Lda}, X, IncX);
}

Outcome tbmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, int K, In A, int Lda, Out X,
             int IncX) {
  return byTriangle(C, fortran::Tbmv, Uplo, Trans, Unit, N, {K, band(C, A, K + 1, N, Lda), Lda}, X,
                    IncX);
}

Outcome tbsv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, int K, In A, int Lda, Out X,
             int IncX) {
  return byTriangle(C, fortran::Tbsv, Uplo, Trans, Unit, N, {K, band(C, A, K + 1, N, Lda), Lda}, X,
                    IncX);
}

Outcome tpmv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, Out X, int IncX) {
  return byTriangle(C, fortran::Tpmv, Uplo, Trans, Unit, N, {C.packed("AP", A, N, Read)}, X, IncX);
}

Outcome tpsv(Call &C, Fill Uplo, Op Trans, Diag Unit, int N, In A, Out X, int IncX) {
  return byTriangle(C, fortran::Tpsv, Uplo, Trans, Unit, N, {C.packed("AP", A, N, Read)}, X, IncX);
}

Outcome geru(Call &C, int M, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda) {
  return addOuter(C, fortran::Geru, M, N, Alpha, X, IncX, Y, IncY, A, Lda);
}

Outcome gerc(Call &C, int M, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda) {
  return addOuter(C, fortran::Gerc, M, N, Alpha, X, IncX, Y, IncY, A, Lda);
}

Outcome syr(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, Out A, int Lda) {
  return C.run(fortran::Syr,
               {C.letter(Uplo), N, C.scalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                C.step(IncX), C.matrix("A", A, N, N, Lda, Update).Data, Lda});
}

Outcome her(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, Out A, int Lda) {
  return C.run(fortran::Her,
               {C.letter(Uplo), N, C.realScalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                C.step(IncX), C.matrix("A", A, N, N, Lda, Update).Data, Lda});
}

/// BLAS has no complex form of this, but it is an update of rank 2k with k = 1.
Outcome syr2(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda) {
  if (!isComplex(C.Element))
    return her2(C, Uplo, N, Alpha, X, IncX, Y, IncY, A, Lda);
  C.skipIf(N == 0);
  const Matrix Sum = C.matrix("A", A, N, N, Lda, Update);
  return C.run([=, Letter = C.letter(Uplo), Alpha = C.scalar("alpha", Alpha),
                X = C.vector("x", X, N, C.step(IncX), Read),
                Y = C.vector("y", Y, N, C.step(IncY), Read)] {
    fortran::Syr2k(Sum.Element, {Letter, 'N', N, 1, Alpha, gathered(X, Sum.Element, N, IncX).data(),
                                 N, gathered(Y, Sum.Element, N, IncY).data(), N,
                                 Argument::number(1, Sum.Element), Sum.Data, Lda});
  });
}

Outcome her2(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A, int Lda) {
  return C.run(fortran::Her2,
               {C.letter(Uplo), N, C.scalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                C.step(IncX), C.vector("y", Y, N, IncY, Read), C.step(IncY),
                C.matrix("A", A, N, N, Lda, Update).Data, Lda});
}

Outcome hpr(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, Out A) {
  return C.run(fortran::Hpr,
               {C.letter(Uplo), N, C.realScalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                C.step(IncX), C.packed("AP", A, N, Update)});
}

Outcome hpr2(Call &C, Fill Uplo, int N, In Alpha, In X, int IncX, In Y, int IncY, Out A) {
  return C.run(fortran::Hpr2,
               {C.letter(Uplo), N, C.scalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                C.step(IncX), C.vector("y", Y, N, IncY, Read), C.step(IncY),
                C.packed("AP", A, N, Update)});
}

Outcome tpttr(Call &C, Fill Uplo, int N, In Packed, Out A, int Lda) {
  return repack(C, Uplo, N, A, Lda, Packed, /*Packs=*/false);
}

Outcome trttp(Call &C, Fill Uplo, int N, In A, int Lda, Out Packed) {
  return repack(C, Uplo, N, A, Lda, Packed, /*Packs=*/true);
}

} // namespace waste::blas
