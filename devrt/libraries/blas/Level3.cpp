// Routines on matrices, other than the general product.
#include "devrt/libraries/blas/Routines.h"

WASTE_FORTRAN(Gemm, gemm)
WASTE_FORTRAN(Symm, symm)
WASTE_FORTRAN(Syrk, syrk)
WASTE_FORTRAN(Syr2k, syr2k)
WASTE_FORTRAN(Trsm, trsm)
WASTE_FORTRAN(Trmm, trmm)
WASTE_FORTRAN_PAIR(Hemm, symm, hemm)
WASTE_FORTRAN_PAIR(Herk, syrk, herk)
WASTE_FORTRAN_PAIR(Her2k, syr2k, her2k)

namespace waste::blas {
namespace {

/// The square factor of a product with M rows and N columns.
Out square(Call &C, In A, Side Where, int M, int N, int Lda) {
  C.skipIf(M == 0 || N == 0);
  const int Order = Where == CUBLAS_SIDE_LEFT ? M : N;
  return C.matrix("A", A, Order, Order, Lda, Read).Data;
}

Outcome bySymmetric(Call &C, const Routine &Which, Side Where, Fill Uplo, int M, int N, In Alpha,
                    In A, int Lda, In B, int Ldb, In Beta, Out Result, int Ldc) {
  return C.run(Which,
               {C.letter(Where), C.letter(Uplo), M, N, C.scalar("alpha", Alpha),
                square(C, A, Where, M, N, Lda), Lda, C.matrix("B", B, M, N, Ldb, Read).Data, Ldb,
                C.scalar("beta", Beta), C.matrix("C", Result, M, N, Ldc, Update).Data, Ldc});
}

/// A symmetric update takes any transposition for 'T', and a Hermitian one for 'C'.
char letterFor(Call &C, Op Trans, char Transposed) {
  return C.letter(Trans) == 'N' ? 'N' : Transposed;
}

template <class Number>
Number elementOf(const Matrix &From, char Trans, int64_t Row, int64_t Column) {
  const auto *Elements = static_cast<const Number *>(From.Data);
  if (Trans == 'N')
    return Elements[Column * From.Ld + Row];
  return Trans == 'C' ? conjugate(Elements[Row * From.Ld + Column])
                      : Elements[Row * From.Ld + Column];
}

/// Calls Change(Element &, Row, Column) for each element, in tiles so that a transposed operand
/// stays in the cache.
template <class Function> void changeEach(const Matrix &Target, Function Change) {
  constexpr int Tile = 32;
  withType(Target.Element, [&]<class Number>(Number) {
#pragma omp parallel for if (int64_t{Target.Rows} * Target.Columns > 1 << 16)
    for (int Left = 0; Left < Target.Columns; Left += Tile)
      for (int Top = 0; Top < Target.Rows; Top += Tile)
        for (int64_t Column = Left; Column < std::min(Left + Tile, Target.Columns); ++Column)
          for (int Row = Top; Row < std::min(Top + Tile, Target.Rows); ++Row)
            Change(static_cast<Number *>(Target.Data)[Column * Target.Ld + Row], Row, Column);
  });
}

/// The arguments begin with the triangle's letter, the operation's and the order.
Outcome addToTriangle(Call &C, const Routine &Which, const Arguments &Before, In Beta, Type OfBeta,
                      Out Result, int Ldc) {
  const int N = Before[2].as<int>();
  const Argument Factor = C.scalar("beta", Beta, OfBeta);
  return addToScaled(C, Which, Before, Factor, OfBeta, C.matrix("C", Result, N, N, Ldc, Update),
                     Ldc, Before[0].as<char>());
}

/// One triangle of a general product.
Outcome updateTriangle(Call &C, char Transposed, Fill Uplo, Op Trans, int N, int K, In Alpha, In A,
                       int Lda, In B, int Ldb, In Beta, Out Result, int Ldc) {
  C.skipIf(N == 0);
  const bool IsLower = C.letter(Uplo) == 'L', IsHermitian = Transposed == 'C';
  const char First = letterFor(C, Trans, Transposed), Second = First == 'N' ? Transposed : 'N';
  const Matrix Left = operated(C, "A", A, Trans, N, K, Lda),
               Right = operated(C, "B", B, Trans, N, K, Ldb);
  const Matrix Sum = C.matrix("C", Result, N, N, Ldc, Update);
  return C.run([=, Alpha = C.scalar("alpha", Alpha),
                Beta = IsHermitian ? C.realScalar("beta", Beta) : C.scalar("beta", Beta)] {
    std::vector<char> Elements(sizeOf(Sum.Element) * N * N);
    const Matrix Product{Elements.data(), Sum.Element, N, N, N};
    fortran::Gemm(Sum.Element, {First, Second, N, N, K, Alpha, Left.Data, Lda, Right.Data, Ldb,
                                Argument::number(0, Sum.Element), Product.Data, N});
    changeEach(Sum, [&]<class Number>(Number &Element, int Row, int Column) {
      if (IsLower ? Row < Column : Row > Column)
        return;
      const Number Factor =
          IsHermitian ? Beta.as<decltype(std::real(Element))>() : Beta.as<Number>();
      Element = elementOf<Number>(Product, 'N', Row, Column) +
                (Factor == Number() ? Factor : Factor * Element);
      if (IsHermitian && Row == Column)
        Element = std::real(Element);
    });
  });
}

} // namespace

void spreadNan(const Argument &Beta, Type OfBeta, const Matrix &Sum, char Part) {
  if (withType(OfBeta, [&]<class Number>(Number) { return isNan(Beta.as<Number>()); }))
    changeEach(Sum, [&]<class Number>(Number &Element, int Row, int Column) {
      if (Part != (Row < Column ? 'L' : 'U') || Row == Column)
        Element *= NAN;
    });
}

Outcome addToScaled(Call &C, const Routine &Which, Arguments Before, const Argument &Beta,
                    Type OfBeta, const Matrix &Sum, int Step, char Part) {
  Before.insert(Before.end(), {Beta, Sum.Data, Step});
  return C.run([=, All = std::move(Before)] {
    Which(Sum.Element, All);
    spreadNan(Beta, OfBeta, Sum, Part);
  });
}

Outcome symm(Call &C, Side Where, Fill Uplo, int M, int N, In Alpha, In A, int Lda, In B, int Ldb,
             In Beta, Out Result, int Ldc) {
  return bySymmetric(C, fortran::Symm, Where, Uplo, M, N, Alpha, A, Lda, B, Ldb, Beta, Result, Ldc);
}

Outcome hemm(Call &C, Side Where, Fill Uplo, int M, int N, In Alpha, In A, int Lda, In B, int Ldb,
             In Beta, Out Result, int Ldc) {
  return bySymmetric(C, fortran::Hemm, Where, Uplo, M, N, Alpha, A, Lda, B, Ldb, Beta, Result, Ldc);
}

Outcome syrk(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In Beta,
             Out Result, int Ldc) {
  return addToTriangle(C, fortran::Syrk,
                       {C.letter(Uplo), letterFor(C, Trans, 'T'), N, K, C.scalar("alpha", Alpha),
                        operated(C, "A", A, Trans, N, K, Lda).Data, Lda},
                       Beta, C.Element, Result, Ldc);
}

Outcome herk(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In Beta,
             Out Result, int Ldc) {
  return addToTriangle(C, fortran::Herk,
                       {C.letter(Uplo), letterFor(C, Trans, 'C'), N, K,
                        C.realScalar("alpha", Alpha), operated(C, "A", A, Trans, N, K, Lda).Data,
                        Lda},
                       Beta, realOf(C.Element), Result, Ldc);
}

Outcome syr2k(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In B, int Ldb,
              In Beta, Out Result, int Ldc) {
  return addToTriangle(C, fortran::Syr2k,
                       {C.letter(Uplo), letterFor(C, Trans, 'T'), N, K, C.scalar("alpha", Alpha),
                        operated(C, "A", A, Trans, N, K, Lda).Data, Lda,
                        operated(C, "B", B, Trans, N, K, Ldb).Data, Ldb},
                       Beta, C.Element, Result, Ldc);
}

Outcome her2k(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In B, int Ldb,
              In Beta, Out Result, int Ldc) {
  return addToTriangle(C, fortran::Her2k,
                       {C.letter(Uplo), letterFor(C, Trans, 'C'), N, K, C.scalar("alpha", Alpha),
                        operated(C, "A", A, Trans, N, K, Lda).Data, Lda,
                        operated(C, "B", B, Trans, N, K, Ldb).Data, Ldb},
                       Beta, realOf(C.Element), Result, Ldc);
}

Outcome syrkx(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In B, int Ldb,
              In Beta, Out Result, int Ldc) {
  return updateTriangle(C, 'T', Uplo, Trans, N, K, Alpha, A, Lda, B, Ldb, Beta, Result, Ldc);
}

Outcome herkx(Call &C, Fill Uplo, Op Trans, int N, int K, In Alpha, In A, int Lda, In B, int Ldb,
              In Beta, Out Result, int Ldc) {
  return updateTriangle(C, 'C', Uplo, Trans, N, K, Alpha, A, Lda, B, Ldb, Beta, Result, Ldc);
}

Outcome trsm(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha, In A,
             int Lda, Out B, int Ldb) {
  return C.run(fortran::Trsm, {C.letter(Where), C.letter(Uplo), C.letter(Trans), C.letter(Unit), M,
                               N, C.scalar("alpha", Alpha), square(C, A, Where, M, N, Lda), Lda,
                               C.matrix("B", B, M, N, Ldb, Update).Data, Ldb});
}

Outcome trmm(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha, In A,
             int Lda, In B, int Ldb, Out Result, int Ldc) {
  const Out Triangle = square(C, A, Where, M, N, Lda);
  const Matrix Factor = C.matrix("B", B, M, N, Ldb, Read),
               Product = C.matrix("C", Result, M, N, Ldc, Write);
  const Arguments InPlace = {C.letter(Where),
                             C.letter(Uplo),
                             C.letter(Trans),
                             C.letter(Unit),
                             M,
                             N,
                             C.scalar("alpha", Alpha),
                             Triangle,
                             Lda,
                             Product.Data,
                             Ldc};
  return C.run([=] {
    if (Product.Data != Factor.Data)
      convert(Product, Factor);
    fortran::Trmm(Product.Element, InPlace);
  });
}

Outcome trmmInPlace(Call &C, Side Where, Fill Uplo, Op Trans, Diag Unit, int M, int N, In Alpha,
                    In A, int Lda, Out B, int Ldb) {
  return trmm(C, Where, Uplo, Trans, Unit, M, N, Alpha, A, Lda, B, Ldb, B, Ldb);
}

Outcome geam(Call &C, Op TransA, Op TransB, int M, int N, In Alpha, In A, int Lda, In Beta, In B,
             int Ldb, Out Result, int Ldc) {
  struct Term {
    Argument Factor;
    char Trans;
    Matrix Of;
  };
  C.skipIf(M == 0 || N == 0);
  // A matrix whose factor is 0 need not exist.
  auto TermOf = [&](const char *FactorName, In Given, const char *Name, In Address, Op Trans,
                    int Ld) {
    const Argument Factor = C.scalar(FactorName, Given);
    const bool IsAbsent = C.ScalarsAreOnDevice ? !Address : Factor.isZero(C.Element);
    C.require(IsAbsent || Address != Result || (Trans == CUBLAS_OP_N && Ld == Ldc),
              "its output as an input of another layout");
    C.require(Ld >= 0, "a negative leading dimension");
    return Term{Factor, C.letter(Trans),
                IsAbsent ? Matrix{} : operated(C, Name, Address, Trans, M, N, Ld)};
  };
  const std::array Terms = {TermOf("alpha", Alpha, "A", A, TransA, Lda),
                            TermOf("beta", Beta, "B", B, TransB, Ldb)};
  return C.run([Terms, Sum = C.matrix("C", Result, M, N, Ldc, Write)] {
    changeEach(Sum, [&]<class Number>(Number &Element, int Row, int Column) {
      Number Total{};
      for (const Term &Each : Terms)
        if (Each.Of.Data && Each.Factor.as<Number>() != Number())
          Total += Each.Factor.as<Number>() * elementOf<Number>(Each.Of, Each.Trans, Row, Column);
      Element = Total;
    });
  });
}

Outcome dgmm(Call &C, Side Where, int M, int N, In A, int Lda, In X, int IncX, Out Result,
             int Ldc) {
  C.skipIf(M == 0 || N == 0);
  const bool ScalesRows = C.letter(Where) == 'L';
  const int Order = ScalesRows ? M : N;
  const int64_t First = IncX < 0 ? int64_t{1 - Order} * IncX : 0;
  return C.run([=, Factor = C.matrix("A", A, M, N, Lda, Read),
                Diagonal = C.vector("x", X, Order, IncX, Read),
                Product = C.matrix("C", Result, M, N, Ldc, Write)] {
    changeEach(Product, [&]<class Number>(Number &Element, int64_t Row, int64_t Column) {
      Element = static_cast<Number *>(Diagonal)[First + (ScalesRows ? Row : Column) * IncX] *
                elementOf<Number>(Factor, 'N', Row, Column);
    });
  });
}

} // namespace waste::blas
