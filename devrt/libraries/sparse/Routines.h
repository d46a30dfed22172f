// The implementations that headers/cusparse.h names, with its parameters. None uses the program's
// buffer or its choice of algorithm, and a descriptor is passed as its handle.
#pragma once

#include "devrt/libraries/sparse/Operands.h"

namespace waste::sparse {

using In = const void *;
using Out = void *;
using Handle = const void *;
using Direction = cusparseDirection_t;
using Algorithm = unsigned;

/// A tolerance that is passed in the routine's own type.
struct Threshold {
  Threshold(double Real) : Value(Real) {}
  Threshold(cuComplex Given) : Value(Given.x) {}
  Threshold(cuDoubleComplex Given) : Value(Given.x) {}

  double Value;
};

// Products.cpp
Outcome spmv(Call &C, Op OpA, In Alpha, Handle A, Handle X, In Beta, Handle Y, Type Compute,
             Algorithm, Out);
Outcome spmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
             Type Compute, Algorithm, Out);
Outcome csrmv(Call &C, Op OpA, int M, int N, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, In X, In Beta, Out Y);
Outcome sddmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
              Type Compute, Algorithm, Out);
Outcome spvv(Call &C, Op OpX, Handle X, Handle Y, Out Result, Type Compute, Out);
Outcome axpby(Call &C, In Alpha, Handle X, In Beta, Handle Y);
Outcome bsrmv(Call &C, Direction Within, Op OpA, int M, int N, int Count, In Alpha, Handle Kind,
              In Values, In Offsets, In Columns, int Edge, In X, In Beta, Out Y);
Outcome bsrmm(Call &C, Direction Within, Op OpA, Op OpB, int M, int N, int K, int Count, In Alpha,
              Handle Kind, In Values, In Offsets, In Columns, int Edge, In B, int Ldb, In Beta,
              Out Result, int Ldc);
Outcome rotate(Call &C, In Cosine, In Sine, Handle X, Handle Y);

// SparseResults.cpp
Outcome estimateProduct(Call &C, Op OpA, Op OpB, In, Handle A, Handle B, In, Handle Result,
                        Type Compute, Algorithm Which, Handle State, size_t *BufferSize,
                        Out Buffer);
Outcome estimatePattern(Call &C, Op OpA, Op OpB, Handle A, Handle B, Handle Result, Algorithm,
                        Handle, size_t *BufferSize, Out);
Outcome spgemm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In, Handle Result, Type,
               Algorithm, Handle State, size_t *BufferSize, Out Buffer);
Outcome copyProduct(Call &C, Op, Op, In, Handle, Handle, In Beta, Handle Result, Type Compute,
                    Algorithm, Handle State);
Outcome findPattern(Call &C, Op OpA, Op OpB, Handle A, Handle B, Handle Result, Algorithm,
                    Handle State, size_t *Size2, Out Buffer, size_t *Size3, Out, size_t *Size4,
                    Out);
Outcome copyPattern(Call &C, Op, Op, Handle, Handle, Handle Result, Algorithm, Handle State,
                    size_t *BufferSize, Out Buffer);
Outcome recomputeProduct(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta,
                         Handle Result, Type, Algorithm, Handle State);
Outcome countSum(Call &C, int M, int N, Handle KindA, int CountA, In OffsetsA, In ColumnsA,
                 Handle KindB, int CountB, In OffsetsB, In ColumnsB, Handle KindC, int *Offsets,
                 int *Total, Out);
Outcome addMatrices(Call &C, int M, int N, In Alpha, Handle KindA, int CountA, In ValuesA,
                    In OffsetsA, In ColumnsA, In Beta, Handle KindB, int CountB, In ValuesB,
                    In OffsetsB, In ColumnsB, Handle KindC, Out Values, Out Offsets, Out Columns,
                    Out);

// Triangles.cpp
Outcome analyseSv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute,
                  Algorithm Which, Handle State, Out Buffer);
Outcome analyseSm(Call &C, Op OpA, Op OpB, In, Handle A, Handle B, Handle Result, Type Compute,
                  Algorithm, Handle State, Out);
Outcome updateTriangle(Call &C, Handle State, Out Values, unsigned Part);
Outcome spsv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute, Algorithm Which,
             Handle State);
Outcome spsm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, Handle Result, Type Compute,
             Algorithm, Handle State);
Outcome analyseBsrsv(Call &C, Direction Within, Op OpA, int M, int Count, Handle Kind, In Values,
                     In Offsets, In Columns, int Edge, Handle State, Algorithm Which, Out Buffer);
Outcome analyseBsrsm(Call &C, Direction Within, Op, Op, int M, int, int Count, Handle Kind,
                     In Values, In Offsets, In Columns, int Edge, Handle State, Algorithm, Out);
Outcome bsrsv(Call &C, Direction Within, Op OpA, int M, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, int Edge, Handle State, In X, Out Y, Algorithm Which,
              Out Buffer);
Outcome bsrsm(Call &C, Direction Within, Op OpA, Op OpX, int M, int N, int Count, In Alpha,
              Handle Kind, In Values, In Offsets, In Columns, int Edge, Handle State, In B, int Ldb,
              Out X, int Ldx, Algorithm, Out);

// Bands.cpp
Outcome gtsv(Call &C, int M, int Sides, In Below, In Diagonal, In Above, Out B, int Ldb, Out);
Outcome gtsvStrided(Call &C, int M, In Below, In Diagonal, In Above, Out X, int Count, int Stride,
                    Out);
Outcome gtsvInterleaved(Call &C, int Method, int M, In Below, In Diagonal, In Above, Out X,
                        int Count, Out);
Outcome gpsvInterleaved(Call &C, int, int M, In Lowest, In Below, In Diagonal, In Above, In Highest,
                        Out X, int Count, Out);

// Blocks.cpp
Outcome countBlocks(Call &C, Direction Within, int M, int N, Handle Kind, In Offsets, In Columns,
                    int Edge, Handle NewKind, int *NewOffsets, int *Total);
Outcome csr2bsr(Call &C, Direction Within, int M, int N, Handle Kind, In Values, In Offsets,
                In Columns, int Edge, Handle NewKind, Out NewValues, Out NewOffsets,
                Out NewColumns);
Outcome bsr2csr(Call &C, Direction Within, int M, int N, Handle Kind, In Values, In Offsets,
                In Columns, int Edge, Handle NewKind, Out NewValues, Out NewOffsets,
                Out NewColumns);
Outcome countDense(Call &C, Direction Along, int M, int N, Handle Kind, In A, int Lda, int *PerLine,
                   int *Total);
Outcome countLarge(Call &C, int M, Handle Kind, In Values, In Offsets, int *PerRow, int *Total,
                   Threshold Limit);
Outcome dropSmall(Call &C, int M, int N, Handle Kind, In Values, In Columns, In Offsets, int Count,
                  In, Out NewValues, Out NewColumns, Out NewOffsets, Threshold Limit);

// Conversions.cpp
Outcome gather(Call &C, Handle Y, Handle X);
Outcome scatter(Call &C, Handle X, Handle Y);
Outcome sparseToDense(Call &C, Handle From, Handle To, Algorithm, Out);
Outcome countNonzeros(Call &C, Handle From, Handle To, Algorithm, Out);
Outcome denseToSparse(Call &C, Handle From, Handle To, Algorithm, Out);
Outcome csr2csc(Call &C, int M, int N, int Count, In Values, In Offsets, In Columns, Out NewValues,
                Out NewOffsets, Out Rows, Type Element, cusparseAction_t Action,
                cusparseIndexBase_t Base, Algorithm, Out);
Outcome coo2csr(Call &C, const int *Rows, int Count, int M, int *Offsets, cusparseIndexBase_t Base);
Outcome csr2coo(Call &C, const int *Offsets, int Count, int M, int *Rows, cusparseIndexBase_t Base);
Outcome identity(Call &C, int N, int *Order);
Outcome sortByRow(Call &C, int M, int N, int Count, int *Rows, int *Columns, int *Order, Out);
decltype(sortByRow) sortByColumn;
Outcome sortRows(Call &C, int M, int N, int Count, Handle Kind, In Offsets, int *Columns,
                 int *Order, Out);
decltype(sortRows) sortColumns;

// Factorizations.cpp
Outcome findMissingDiagonal(Call &C, int M, int Count, Handle Kind, In Values, In Offsets,
                            In Columns, Handle State, Algorithm, Out);
Outcome setBoost(Call &C, Handle State, int IsOn, In Tolerance, In Value);
decltype(findMissingDiagonal) incompleteLu, incompleteCholesky;

/// A matrix in compressed rows, as the typed routines are given one.
inline SparseMatrix csrOf(const Call &C, int M, int N, int Count, In Values, In Offsets, In Columns,
                          cusparseIndexBase_t Base) {
  return {CUSPARSE_FORMAT_CSR,
          M,
          N,
          Count,
          {const_cast<Out>(Offsets)},
          {const_cast<Out>(Columns)},
          const_cast<Out>(Values),
          Base,
          C.Element};
}

/// Likewise, of M x N blocks.
inline SparseMatrix bsrOf(Call &C, Direction Within, int M, int N, int Count, Handle Kind,
                          In Values, In Offsets, In Columns, int Edge) {
  C.require(unsigned{Within} <= CUSPARSE_DIRECTION_COLUMN, "an unknown direction");
  SparseMatrix Made = csrOf(C, M, N, Count, Values, Offsets, Columns, generalBase(C, Kind));
  C.require(Edge > 0 && std::min(M, N) >= 0 && int64_t{std::max(M, N)} * Edge < INT32_MAX,
            "a bad size");
  const Traits Of = *described<Traits>(C, Kind);
  Made.Format = CUSPARSE_FORMAT_BSR;
  Made.Edge = std::max(Edge, 1);
  Made.Rows *= Made.Edge, Made.Columns *= Made.Edge;
  std::tie(Made.Within, Made.Fill, Made.Diagonal) = std::tie(Within, Of.Fill, Of.Diagonal);
  return Made;
}

} // namespace waste::sparse
