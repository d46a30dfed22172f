// Products of a sparse matrix or vector with dense ones.
#include "devrt/libraries/sparse/Routines.h"

namespace waste::sparse {
namespace {

/// The types that cuSPARSE has products for, apart from those of a real matrix with other vectors.
void chooseTypes(Call &C, Type Left, Type Right, Type Result, Type Compute) {
  const bool IsNarrow = isHalf(Left) || Left == CUDA_R_8I;
  const bool Suits = isNative(Left) ? Result == Left && Compute == Left
                     : Compute == CUDA_R_32I
                         ? Left == CUDA_R_8I && Result == Compute
                         : IsNarrow && Compute == CUDA_R_32F &&
                               (Result == Compute || (isHalf(Left) && Result == Left));
  if (Left == Right && Suits)
    C.Element = Compute;
  else
    C.unsupported("this combination of types");
}

void requireFormat(Call &C, const SparseMatrix &A, bool IsForListed) {
  C.require((A.Format == CUSPARSE_FORMAT_COO) == IsForListed, "an algorithm for another format");
}

Outcome multiplyDense(Call &C, Op OpA, Op OpB, In Alpha, const SparseMatrix &A,
                      const DenseMatrix &B, In Beta, const DenseMatrix &Result) {
  requireProduct(C, shapeOf(A, OpA), shapeOf(B, OpB), shapeOf(Result, Plain));
  return C.runChecked([=, Compute = C.Element, Left = resolve(C, A, Read),
                       Right = operated(C, "B", B, OpB), Sum = resolve(C, "C", Result, Update),
                       Alpha = C.scalar("alpha", Alpha),
                       Beta = C.scalar("beta", Beta)](Call &Running) {
    const std::optional<Compressed> Stored = linesOf(Running, Left);
    if (!Stored)
      return;
    const Type Work = workOf(Compute);
    const Compressed Lines = widened(*Stored, Work);
    const WideStrided Total(Sum, Work);
    multiply(widenedScalar(Alpha, Compute, Work), OpA == Adjoint ? conjugated(Lines) : Lines,
             (OpA != Plain) != Left.isByColumns(), WideStrided(Right, Work),
             widenedScalar(Beta, Compute, Work), Total);
    Total.storeTo(Sum);
  });
}

/// Each factor is one matrix for all results, or one for each.
Outcome forEachResult(Call &C, const Repetition &Left, const Repetition &Right,
                      const Repetition &Results, const std::function<void(int)> &Multiply) {
  for (const int Count : {Left.Count, Right.Count})
    C.require(Count == 1 || Count == Results.Count, "batches of different sizes");
  for (int Index = 0; Index < Results.Count && !C.isRefused(); ++Index)
    Multiply(Index);
  return C.outcome();
}

void multiplySampled(Call &C, Op OpA, Op OpB, In Alpha, const DenseMatrix &A, const DenseMatrix &B,
                     In Beta, const SparseMatrix &Result) {
  requireProduct(C, shapeOf(A, OpA), shapeOf(B, OpB), shapeOf(Result, Plain));
  C.runChecked([=, Work = C.Element, Left = operated(C, "A", A, OpA),
                Right = operated(C, "B", B, OpB), Sum = resolve(C, Result, Update),
                Alpha = C.scalar("alpha", Alpha), Beta = C.scalar("beta", Beta)](Call &Running) {
    if (const std::optional<Compressed> Stored = linesOf(Running, Sum)) {
      const Compressed Total = widened(*Stored, Work);
      multiplyWhereStored(Alpha, WideStrided(Left, Work), WideStrided(Right, Work), Beta, Total);
      convert({Sum.Values, Sum.Element}, {Total.Values, Work}, Total.count());
    }
  });
}

DenseMatrix vectorOf(const Call &C, int64_t Size, In Values) {
  return {Size, 1, Size, const_cast<Out>(Values), C.Element};
}

} // namespace

Outcome spmv(Call &C, Op OpA, In Alpha, Handle A, Handle X, In Beta, Handle Y, Type Compute,
             Algorithm Which, Out) {
  SparseMatrix Left = *described<SparseMatrix>(C, A);
  Left.TrustsOrder = OpA == Plain;
  const DenseMatrix Right = *described<DenseMatrix>(C, X), Sum = *described<DenseMatrix>(C, Y);
  requireOperation(C, OpA, CUDA_C_32F);
  const bool WidensMatrix = (isComplex(Compute) && Left.Element == realOf(Compute)) ||
                            (Compute == CUDA_R_64F && Left.Element == CUDA_R_32F);
  chooseTypes(C, WidensMatrix ? Compute : Left.Element, Right.Element, Sum.Element, Compute);
  requireOperation(C, OpA, Left.Element);
  if (Which >= CUSPARSE_SPMV_COO_ALG1 && Which <= CUSPARSE_SPMV_COO_ALG2)
    requireFormat(C, Left, Which == CUSPARSE_SPMV_COO_ALG1 || Which == CUSPARSE_SPMV_COO_ALG2);
  return multiplyDense(C, OpA, Plain, Alpha, Left, Right, Beta, Sum);
}

Outcome spmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
             Type Compute, Algorithm Which, Out) {
  const SparseMatrix Left = *described<SparseMatrix>(C, A);
  const DenseMatrix Right = *described<DenseMatrix>(C, B), Sum = *described<DenseMatrix>(C, Result);
  requireOperation(C, OpA, Left.Element);
  requireOperation(C, OpB, Right.Element);
  chooseTypes(C, Left.Element, Right.Element, Sum.Element, Compute);
  if (Which != CUSPARSE_SPMM_ALG_DEFAULT)
    requireFormat(C, Left, Which <= CUSPARSE_SPMM_COO_ALG3 || Which == CUSPARSE_SPMM_COO_ALG4);
  return forEachResult(C, Left.Copies, Right.Copies, Sum.Copies, [&](int Index) {
    multiplyDense(C, OpA, OpB, Alpha, Left.item(Index), Right.item(Index), Beta, Sum.item(Index));
  });
}

Outcome csrmv(Call &C, Op OpA, int M, int N, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, In X, In Beta, Out Y) {
  requireOperation(C, OpA, CUDA_C_32F);
  const SparseMatrix A = csrOf(C, M, N, Count, Values, Offsets, Columns, generalBase(C, Kind));
  const auto [Outputs, Inputs] = shapeOf(A, OpA);
  return multiplyDense(C, OpA, Plain, Alpha, A, vectorOf(C, Inputs, X), Beta,
                       vectorOf(C, Outputs, Y));
}

Outcome bsrmv(Call &C, Direction Within, Op OpA, int M, int N, int Count, In Alpha, Handle Kind,
              In Values, In Offsets, In Columns, int Edge, In X, In Beta, Out Y) {
  C.require(OpA == Plain, "a transposed matrix of blocks");
  const SparseMatrix A = bsrOf(C, Within, M, N, Count, Kind, Values, Offsets, Columns, Edge);
  C.skipIf(N == 0);
  return multiplyDense(C, Plain, Plain, Alpha, A, vectorOf(C, A.Columns, X), Beta,
                       vectorOf(C, A.Rows, Y));
}

Outcome bsrmm(Call &C, Direction Within, Op OpA, Op OpB, int M, int N, int K, int Count, In Alpha,
              Handle Kind, In Values, In Offsets, In Columns, int Edge, In B, int Ldb, In Beta,
              Out Result, int Ldc) {
  C.require(OpA == Plain && unsigned{OpB} < Adjoint, "an operation that it does not have");
  C.require(Edge > 1, "blocks of less than 2 x 2");
  const SparseMatrix A = bsrOf(C, Within, M, K, Count, Kind, Values, Offsets, Columns, Edge);
  C.skipIf(K == 0);
  const DenseMatrix Right{OpB == Plain ? A.Columns : N, OpB == Plain ? N : A.Columns, Ldb,
                          const_cast<Out>(B), C.Element};
  return multiplyDense(C, Plain, OpB, Alpha, A, Right, Beta, {A.Rows, N, Ldc, Result, C.Element});
}

Outcome sddmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
              Type Compute, Algorithm, Out) {
  const DenseMatrix Left = *described<DenseMatrix>(C, A), Right = *described<DenseMatrix>(C, B);
  const SparseMatrix Sum = *described<SparseMatrix>(C, Result);
  requireOperation(C, OpA, Left.Element);
  requireOperation(C, OpB, Right.Element);
  if (!Sum.isCsr() || Left.Element == CUDA_R_8I)
    C.unsupported("a result that is not CSR, or integers");
  chooseTypes(C, Left.Element, Right.Element, Sum.Element, Compute);
  if (OpA == Adjoint || OpB == Adjoint)
    C.unsupported("a conjugate transpose, for which a GPU gives wrong numbers");
  return forEachResult(C, Left.Copies, Right.Copies, Sum.Copies, [&](int Index) {
    multiplySampled(C, OpA, OpB, Alpha, Left.item(Index), Right.item(Index), Beta, Sum.item(Index));
  });
}

Outcome spvv(Call &C, Op OpX, Handle X, Handle Y, Out Result, Type Compute, Out) {
  const SparseMatrix Row = resolve(C, *described<SparseMatrix>(C, X), Read);
  const Strided Column = resolve(C, "y", *described<DenseMatrix>(C, Y), Read);
  C.require(OpX != CUSPARSE_OPERATION_TRANSPOSE, "a transposed vector");
  requireOperation(C, OpX, Row.Element);
  C.ofOneType(Compute, {Row.Element, Column.Element})
      .require(Row.Columns == Column.Rows, "vectors of different sizes");
  return C.runChecked(
      [=, Dot = Strided{C.result("result", Result, Compute), Compute, 1, 1, 1, 1}](Call &Running) {
        if (const std::optional<Compressed> Line = linesOf(Running, Row))
          multiply(Argument::number(1, Compute), OpX == Adjoint ? conjugated(*Line) : *Line,
                   /*Transposes=*/false, Column, Argument::number(0, Compute), Dot);
      });
}

/// This is the product of x, as a column, with the number 1.
Outcome axpby(Call &C, In Alpha, Handle X, In Beta, Handle Y) {
  const SparseMatrix Row = resolve(C, *described<SparseMatrix>(C, X), Read);
  const Strided Sum = resolve(C, "y", *described<DenseMatrix>(C, Y), Update);
  C.ofOneType(Row.Element, {Sum.Element})
      .require(Row.Columns == Sum.Rows, "vectors of different sizes");
  return C.runChecked(
      [=, Alpha = C.scalar("alpha", Alpha), Beta = C.scalar("beta", Beta)](Call &Running) {
        const Argument One = Argument::number(1, Row.Element);
        if (const std::optional<Compressed> Line = linesOf(Running, Row))
          multiply(Alpha, *Line, /*Transposes=*/true,
                   {const_cast<Out>(One.address()), Row.Element, 1, 1, 1, 1}, Beta, Sum);
      });
}

Outcome rotate(Call &C, In Cosine, In Sine, Handle X, Handle Y) {
  const SparseMatrix Few = resolve(C, *described<SparseMatrix>(C, X), Update);
  const Strided All = resolve(C, "y", *described<DenseMatrix>(C, Y), Update);
  C.ofOneType(Few.Element, {All.Element})
      .require(Few.Columns <= All.Rows, "vectors of different sizes");
  return C.runChecked([=, Cosine = C.scalar("c", Cosine),
                       Sine = C.scalar("s", Sine)](Call &Running) {
    const std::optional<Compressed> Line = linesOf(Running, Few);
    withType(Few.Element, [&]<class Number>(Number) {
      const auto Cos = Cosine.as<Number>(), Sin = Sine.as<Number>();
      for (int I = 0; Line && I < Few.Count; ++I) {
        Number &First = static_cast<Number *>(Few.Values)[I],
               &Second = static_cast<Number *>(All.Data)[Line->Indices[I]];
        std::tie(First, Second) = std::pair(Cos * First + Sin * Second, Cos * Second - Sin * First);
      }
    });
  });
}

} // namespace waste::sparse
