// Triangular solves. As on a GPU, the generic ones use the values that their analysis saw.
#include "devrt/libraries/sparse/Routines.h"

namespace waste::sparse {
namespace {

void solveWith(const Argument &Alpha, const Compressed &Lines, const SparseMatrix &Of, Op How,
               const Strided &Right, const Strided &Unknowns) {
  solve(Alpha, sortedRows(Lines, Of, How), (Of.Fill == CUSPARSE_FILL_MODE_LOWER) == (How == Plain),
        Of.Diagonal == CUSPARSE_DIAG_TYPE_UNIT, Right, Unknowns);
}

void checkSystem(Call &C, Op OpA, Op OpB, const SparseMatrix &A, const DenseMatrix &B,
                 const DenseMatrix &Result, Type Compute) {
  requireOperation(C, OpA, A.Element);
  if (A.isByColumns() || A.Format == CUSPARSE_FORMAT_BSR)
    C.unsupported("a matrix that is neither CSR nor COO");
  C.ofOneType(Compute, {A.Element, B.Element, Result.Element});
  C.require(A.Rows == A.Columns, "a matrix that is not square");
  requireProduct(C, shapeOf(A, Plain), shapeOf(Result, Plain), shapeOf(B, OpB));
}

std::shared_ptr<Progress> analysed(Call &C, Handle State) {
  auto Kept = described<Progress>(C, State);
  C.require(Kept->Analysed.has_value(), "a descriptor that has analysed no matrix");
  return Kept;
}

SparseMatrix squareOfBlocks(Call &C, Direction Within, int M, int Count, Handle Kind, In Values,
                            In Offsets, In Columns, int Edge) {
  return resolve(C, bsrOf(C, Within, M, M, Count, Kind, Values, Offsets, Columns, Edge), Read);
}

/// Notes the first row of blocks whose pivot is missing, or also 0.
void findZeroPivot(const Compressed &A, const SparseMatrix &Of, bool ChecksValues, Progress &Into) {
  Into.ZeroPivot = -1;
  withType(A.Element, [&]<class Number>(Number Zero) {
    for (int Row = A.Rows; Of.Diagonal != CUSPARSE_DIAG_TYPE_UNIT && Row-- > 0;) {
      const int *End = A.Indices + A.Offsets[Row + 1],
                *Pivot = std::find(A.Indices + A.Offsets[Row], End, Row);
      if (Pivot == End ||
          (ChecksValues && static_cast<Number *>(A.Values)[Pivot - A.Indices] == Zero))
        Into.ZeroPivot = Row / Of.Edge + int(Of.Base);
    }
  });
}

} // namespace

Outcome analyseSv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute,
                  Algorithm Which, Handle State, Out Buffer) {
  return analyseSm(C, OpA, Plain, Alpha, A, X, Y, Compute, Which, State, Buffer);
}

Outcome analyseSm(Call &C, Op OpA, Op OpB, In, Handle A, Handle B, Handle Result, Type Compute,
                  Algorithm, Handle State, Out) {
  const SparseMatrix Whole = resolve(C, *described<SparseMatrix>(C, A), Read);
  checkSystem(C, OpA, OpB, Whole, *described<DenseMatrix>(C, B), *described<DenseMatrix>(C, Result),
              Compute);
  const auto Kept = described<Progress>(C, State);
  if (!C.isRefused())
    Kept->Analysed = Whole;
  return C.runChecked([=](Call &Running) {
    const std::optional<Compressed> Lines = linesOf(Running, Whole);
    Kept->Entries = Lines ? std::optional(copyOf(*Lines)) : std::nullopt;
  });
}

Outcome updateTriangle(Call &C, Handle State, Out Values, unsigned Part) {
  const auto Kept = analysed(C, State);
  C.require(Part <= CUSPARSE_SPSV_UPDATE_DIAGONAL, "an unknown part to update");
  if (C.isRefused())
    return C.outcome();
  SparseMatrix Whole = *Kept->Analysed;
  const bool IsDiagonal = Part == CUSPARSE_SPSV_UPDATE_DIAGONAL;
  if (IsDiagonal)
    Kept->Analysed->Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  Whole.Values =
      C.array("newValues", Values, IsDiagonal ? Whole.Rows : Whole.Count, Read, Whole.Element);
  return C.run([=] {
    if (!Kept->Entries)
      return;
    const Compressed &A = *Kept->Entries;
    withType(A.Element, [&]<class Number>(Number) {
      for (int Row = 0; Row < A.Rows; ++Row)
        for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I)
          if (!IsDiagonal || A.Indices[I] == Row)
            static_cast<Number *>(A.Values)[I] =
                static_cast<Number *>(Whole.Values)[IsDiagonal ? Row : I];
    });
  });
}

Outcome spsv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute, Algorithm Which,
             Handle State) {
  return spsm(C, OpA, Plain, Alpha, A, X, Y, Compute, Which, State);
}

Outcome spsm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, Handle Result, Type Compute,
             Algorithm, Handle State) {
  SparseMatrix Whole = *described<SparseMatrix>(C, A);
  const DenseMatrix Right = *described<DenseMatrix>(C, B),
                    Unknowns = *described<DenseMatrix>(C, Result);
  checkSystem(C, OpA, OpB, Whole, Right, Unknowns, Compute);
  const auto Kept = analysed(C, State);
  C.require(C.isRefused() ||
                (Kept->Analysed->Rows == Whole.Rows && Kept->Analysed->Element == Whole.Element),
            "a descriptor that has analysed another matrix");
  if (!C.isRefused())
    Whole.Diagonal = Kept->Analysed->Diagonal;
  return C.run([=, Right = operated(C, "B", Right, OpB), Alpha = C.scalar("alpha", Alpha),
                Unknowns = resolve(C, "C", Unknowns, Write)] {
    if (Kept->Entries)
      solveWith(Alpha, *Kept->Entries, Whole, OpA, Right, Unknowns);
  });
}

Outcome analyseBsrsv(Call &C, Direction Within, Op OpA, int M, int Count, Handle Kind, In Values,
                     In Offsets, In Columns, int Edge, Handle State, Algorithm Which, Out Buffer) {
  return analyseBsrsm(C, Within, OpA, Plain, M, 1, Count, Kind, Values, Offsets, Columns, Edge,
                      State, Which, Buffer);
}

Outcome analyseBsrsm(Call &C, Direction Within, Op, Op, int M, int, int Count, Handle Kind,
                     In Values, In Offsets, In Columns, int Edge, Handle State, Algorithm, Out) {
  return C.runChecked(
      [Whole = squareOfBlocks(C, Within, M, Count, Kind, Values, Offsets, Columns, Edge),
       Kept = described<Progress>(C, State)](Call &Running) {
        if (const std::optional<Compressed> Lines = linesOf(Running, Whole))
          findZeroPivot(*Lines, Whole, /*ChecksValues=*/false, *Kept);
      });
}

Outcome bsrsv(Call &C, Direction Within, Op OpA, int M, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, int Edge, Handle State, In X, Out Y, Algorithm Which,
              Out Buffer) {
  return bsrsm(C, Within, OpA, Plain, M, 1, Count, Alpha, Kind, Values, Offsets, Columns, Edge,
               State, X, M * Edge, Y, M * Edge, Which, Buffer);
}

Outcome bsrsm(Call &C, Direction Within, Op OpA, Op OpX, int M, int N, int Count, In Alpha,
              Handle Kind, In Values, In Offsets, In Columns, int Edge, Handle State, In B, int Ldb,
              Out X, int Ldx, Algorithm, Out) {
  const SparseMatrix Whole =
      squareOfBlocks(C, Within, M, Count, Kind, Values, Offsets, Columns, Edge);
  requireOperation(C, OpA, CUDA_C_32F);
  const cusparseOrder_t Order = OpX == Plain ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
  return C.runChecked(
      [=, Right = resolve(C, "B", {Whole.Rows, N, Ldb, const_cast<Out>(B), C.Element, Order}, Read),
       Unknowns = resolve(C, "X", {Whole.Rows, N, Ldx, X, C.Element, Order}, Write),
       Alpha = C.scalar("alpha", Alpha), Kept = described<Progress>(C, State)](Call &Running) {
        if (const std::optional<Compressed> Lines = linesOf(Running, Whole)) {
          findZeroPivot(*Lines, Whole, /*ChecksValues=*/true, *Kept);
          solveWith(Alpha, *Lines, Whole, OpA, Right, Unknowns);
        }
      });
}

} // namespace waste::sparse
