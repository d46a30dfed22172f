// The implementations that headers/cusparse.h names, with its parameters. None uses the program's
// buffer or its choice of algorithm, and a descriptor is passed as its handle.
#pragma once

#include "devrt/libraries/sparse/Operands.h"

namespace waste::sparse {

using In = const void *;
using Out = void *;
using Handle = const void *;
using Op = cusparseOperation_t;
using Algorithm = unsigned;

// Products.cpp
Outcome spmv(Call &C, Op OpA, In Alpha, Handle A, Handle X, In Beta, Handle Y, Type Compute,
             Algorithm, Out);
Outcome spmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
             Type Compute, Algorithm, Out);
Outcome csrmv(Call &C, Op OpA, int M, int N, int Count, In Alpha, Handle Kind, In Values,
              In Offsets, In Columns, In X, In Beta, Out Y);
Outcome sddmm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
              Type Compute, Algorithm, Out);
Outcome spgemm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta, Handle Result,
               Type Compute, Algorithm, Handle State, size_t *BufferSize, Out Buffer);
Outcome copyProduct(Call &C, Op, Op, In, Handle, Handle, In, Handle Result, Type, Algorithm,
                    Handle State);
Outcome spsv(Call &C, Op OpA, In Alpha, Handle A, Handle X, Handle Y, Type Compute, Algorithm,
             Handle State);
Outcome spsm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, Handle Result, Type Compute,
             Algorithm, Handle State);
Outcome spvv(Call &C, Op OpX, Handle X, Handle Y, Out Result, Type Compute, Out);
Outcome axpby(Call &C, In Alpha, Handle X, In Beta, Handle Y);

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

// Factorizations.cpp
Outcome findMissingDiagonal(Call &C, int M, int Count, Handle Kind, In Values, In Offsets,
                            In Columns, Handle State, Algorithm, Out);
Outcome gtsv(Call &C, int M, int Sides, In Below, In Diagonal, In Above, Out B, int Ldb, Out);
Outcome gtsvStrided(Call &C, int M, In Below, In Diagonal, In Above, Out X, int Count, int Stride,
                    Out);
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

} // namespace waste::sparse
