// Products with a sparse matrix or vector, and triangular solves.
#include "devrt/libraries/sparse/Routines.h"

#include <algorithm>

namespace waste::sparse {
namespace {

constexpr Op Plain = CUSPARSE_OPERATION_NON_TRANSPOSE,
             Adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;

Strided operated(Call &C, const char *Name, const DenseMatrix &Given, Op How) {
  C.require(unsigned{How} <= Adjoint, "an unknown operation");
  Strided Stored = resolve(C, Name, Given, Read);
  Stored.IsConjugated = How == Adjoint;
  return How == Plain ? Stored : Stored.transposed();
}

void requireProduct(Call &C, Op How, int64_t Rows, int64_t Columns, const Strided &B,
                    int64_t ResultRows, int64_t ResultColumns) {
  C.require(unsigned{How} <= Adjoint, "an unknown operation");
  if (How != Plain)
    std::swap(Rows, Columns);
  auto Size = [](int64_t Down, int64_t Across) {
    return std::to_string(Down) + " x " + std::to_string(Across);
  };
  if (Columns != B.Rows || Rows != ResultRows || B.Columns != ResultColumns)
    C.refuse("factors of " + Size(Rows, Columns) + " and " + Size(B.Rows, B.Columns) +
             " for a product of " + Size(ResultRows, ResultColumns));
}

Outcome multiplyDense(Call &C, Op OpA, Op OpB, In Alpha, const SparseMatrix &A,
                      const DenseMatrix &B, In Beta, const DenseMatrix &Result) {
  const Strided Right = operated(C, "B", B, OpB);
  requireProduct(C, OpA, A.Rows, A.Columns, Right, Result.Rows, Result.Columns);
  return C.runChecked([=, Left = resolve(C, A, Read), Sum = resolve(C, "C", Result, Update),
                       Alpha = C.scalar("alpha", Alpha),
                       Beta = C.scalar("beta", Beta)](Call &Running) {
    if (const std::optional<Compressed> Lines = linesOf(Running, Left))
      multiply(Alpha, OpA == Adjoint ? conjugated(*Lines) : *Lines,
               (OpA != Plain) != Left.isByColumns(), Right, Beta, Sum);
  });
}

/// Each factor is one matrix for all results, or one for each.
Outcome forEachResult(Call &C, const Repetition &Left, const Repetition &Right,
                      const Repetition &Results, const std::function<void(int)> &Multiply) {
  for (const int Count : {Left.Count, Right.Count})
    C.require(Count == 1 || Count == Results.Count, "batches of different sizes");
  for (int Index = 0; Index < Results.Count && C.outcome() == Outcome::Done; ++Index)
    Multiply(Index);
  return C.outcome();
}

void multiplySampled(Call &C, Op OpA, Op OpB, In Alpha, const DenseMatrix &A, const DenseMatrix &B,
                     In Beta, const SparseMatrix &Result) {
  const Strided Left = operated(C, "A", A, OpA), Right = operated(C, "B", B, OpB);
  const SparseMatrix Sum = resolve(C, Result, Update);
  requireProduct(C, Plain, Left.Rows, Left.Columns, Right, Sum.Rows, Sum.Columns);
  C.runChecked([=, Alpha = C.scalar("alpha", Alpha), Beta = C.scalar("beta", Beta)](Call &Running) {
    if (const std::optional<Compressed> Lines = linesOf(Running, Sum))
      multiplyWhereStored(Alpha, Sum.isByColumns() ? Right.transposed() : Left,
                          Sum.isByColumns() ? Left.transposed() : Right, Beta, *Lines);
  });
}

bool hasSortedRows(const Compressed &A) {
  for (int Row = 0; Row < A.Rows; ++Row)
    if (!std::is_sorted(A.Indices + A.Offsets[Row], A.Indices + A.Offsets[Row + 1]))
      return false;
  return true;
}

/// The sorted rows of a matrix after its operation.
std::optional<Compressed> rowsOf(Call &Running, const SparseMatrix &Given, Op How) {
  std::optional<Compressed> Lines = linesOf(Running, Given);
  if (Lines && How == Adjoint)
    Lines = conjugated(*Lines);
  if (Lines && (How != Plain) != Given.isByColumns())
    return transposed(*Lines);
  return !Lines || hasSortedRows(*Lines) ? Lines : transposed(transposed(*Lines));
}

} // namespace

Outcome spmv(Call &C, Op OpA, In Alpha, Handle A, Handle X, In Beta, Handle Y, Type Compute,
             Algorithm Which, Out Buffer) {
  return spmm(C, OpA, Plain, Alpha, A, X, Beta, Y, Compute, Which, Buffer);
}

Outcome spmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
             Type Compute, Algorithm, Out) {
  const SparseMatrix Left = *described<SparseMatrix>(C, A);
  const DenseMatrix Right = *described<DenseMatrix>(C, B), Sum = *described<DenseMatrix>(C, Result);
  C.ofOneType(Compute, {Left.Element, Right.Element, Sum.Element});
  return forEachResult(C, Left.Copies, Right.Copies, Sum.Copies, [&](int Index) {
    multiplyDense(C, OpA, OpB, Alpha, Left.item(Index), Right.item(Index), Beta, Sum.item(Index));
  });
}

Outcome csrmv(Call &C, Op OpA, int M, int N, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, In X, In Beta, Out Y) {
  const Traits Of = *described<Traits>(C, Kind);
  if (Of.Symmetry != CUSPARSE_MATRIX_TYPE_GENERAL)
    return C.unsupported("a matrix type other than GENERAL");
  const int Inputs = OpA == Plain ? N : M, Outputs = OpA == Plain ? M : N;
  return multiplyDense(C, OpA, Plain, Alpha,
                       csrOf(C, M, N, Count, Values, Offsets, Columns, Of.Base),
                       {Inputs, 1, Inputs, const_cast<Out>(X), C.Element}, Beta,
                       {Outputs, 1, Outputs, Y, C.Element});
}

Outcome sddmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
              Type Compute, Algorithm, Out) {
  const DenseMatrix Left = *described<DenseMatrix>(C, A), Right = *described<DenseMatrix>(C, B);
  const SparseMatrix Sum = *described<SparseMatrix>(C, Result);
  C.ofOneType(Compute, {Left.Element, Right.Element, Sum.Element});
  return forEachResult(C, Left.Copies, Right.Copies, Sum.Copies, [&](int Index) {
    multiplySampled(C, OpA, OpB, Alpha, Left.item(Index), Right.item(Index), Beta, Sum.item(Index));
  });
}

/// The host waits, since it needs the number of entries next.
Outcome spgemm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
               Type Compute, Algorithm, Handle State, size_t *BufferSize, Out Buffer) {
  if (!Buffer)
    return workspace(C, BufferSize);
  const SparseMatrix Left = resolve(C, *described<SparseMatrix>(C, A), Read),
                     Right = resolve(C, *described<SparseMatrix>(C, B), Read);
  const auto Target = described<SparseMatrix>(C, Result);
  C.ofOneType(Compute, {Left.Element, Right.Element, Target->Element});
  if (OpA != Plain || OpB != Plain ||
      (!C.ScalarsAreOnDevice && !C.scalar("beta", Beta).isZero(Compute)))
    return C.unsupported("a transposed factor, or a beta other than 0");
  C.require(Left.Columns == Right.Rows && Left.Rows == Target->Rows &&
                Right.Columns == Target->Columns,
            "sizes that do not make a product");
  C.makeHostWait();
  return C.runChecked(
      [=, Kept = described<Progress>(C, State), Alpha = C.scalar("alpha", Alpha)](Call &Running) {
        const std::optional<Compressed> First = rowsOf(Running, Left, Plain),
                                        Second = rowsOf(Running, Right, Plain);
        if (!First || !Second)
          return;
        Kept->Product = product(Alpha, *First, *Second);
        Target->Count = Kept->Product->count();
      });
}

Outcome copyProduct(Call &C, Op, Op, In, Handle, Handle, In, Handle Result, Type, Algorithm,
                    Handle State) {
  const std::optional<Compressed> Made = described<Progress>(C, State)->Product;
  const SparseMatrix Target = resolve(C, *described<SparseMatrix>(C, Result), Write, Write);
  C.require(Made && Made->Rows == Target.Rows && Made->Columns == Target.Columns &&
                Made->Element == Target.Element,
            "a product that has not been computed");
  return C.run([=] { store(*Made, Target); });
}

Outcome spsv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute, Algorithm Which,
             Handle State) {
  return spsm(C, OpA, Plain, Alpha, A, X, Y, Compute, Which, State);
}

Outcome spsm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, Handle Result, Type Compute,
             Algorithm, Handle State) {
  described<Progress>(C, State);
  const SparseMatrix Whole = resolve(C, *described<SparseMatrix>(C, A), Read);
  const Strided Right = operated(C, "B", *described<DenseMatrix>(C, B), OpB),
                Unknowns = resolve(C, "C", *described<DenseMatrix>(C, Result), Write);
  C.ofOneType(Compute, {Whole.Element, Right.Element, Unknowns.Element});
  C.require(Whole.Rows == Whole.Columns, "a matrix that is not square");
  requireProduct(C, OpA, Whole.Rows, Whole.Columns, Unknowns, Right.Rows, Right.Columns);
  const bool IsLower = (Whole.Fill == CUSPARSE_FILL_MODE_LOWER) == (OpA == Plain);
  return C.runChecked([=, Alpha = C.scalar("alpha", Alpha)](Call &Running) {
    if (const std::optional<Compressed> Rows = rowsOf(Running, Whole, OpA))
      solve(Alpha, *Rows, IsLower, Whole.Diagonal == CUSPARSE_DIAG_TYPE_UNIT, Right, Unknowns);
  });
}

Outcome spvv(Call &C, Op OpX, Handle X, Handle Y, Out Result, Type Compute, Out) {
  const SparseMatrix Row = resolve(C, *described<SparseMatrix>(C, X), Read);
  const Strided Column = resolve(C, "y", *described<DenseMatrix>(C, Y), Read);
  requireProduct(C.ofOneType(Compute, {Row.Element, Column.Element}), Plain, 1, Row.Columns, Column,
                 1, 1);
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

} // namespace waste::sparse
