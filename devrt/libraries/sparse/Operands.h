// What the descriptors of cuSPARSE hold, and how that becomes a compressed or a strided matrix.
#pragma once

#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Call.h"
#include "devrt/libraries/sparse/Compressed.h"
#include "headers/cusparse.h"

#include <algorithm>

namespace waste::sparse {

/// Indices of 32 or 64 bits.
struct IndexArray {
  void *Data;
  cusparseIndexType_t Width = CUSPARSE_INDEX_32I;

  bool isWide() const { return Width == CUSPARSE_INDEX_64I; }
  int64_t operator[](int64_t At) const {
    return isWide() ? static_cast<int64_t *>(Data)[At] : static_cast<int *>(Data)[At];
  }
  void set(int64_t At, int Value) const {
    if (isWide())
      static_cast<int64_t *>(Data)[At] = Value;
    else
      static_cast<int *>(Data)[At] = Value;
  }
};

/// How many matrices a descriptor stands for, and how many elements lie from each to the next.
struct Repetition {
  int Count = 1;
  int64_t Stride = 0, OuterStride = 0;
};

/// A sparse vector is a matrix of one row in coordinate format, with no row indices.
struct SparseMatrix {
  cusparseFormat_t Format;
  int64_t Rows, Columns, Count;
  IndexArray Outer, Inner; ///< Offsets, or row indices in coordinate format; and the other indices.
  void *Values;
  cusparseIndexBase_t Base;
  Type Element;
  cusparseFillMode_t Fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  Repetition Copies = {};
  /// Of the square blocks that Count and the indices count.
  int Edge = 1;
  cusparseDirection_t Within = CUSPARSE_DIRECTION_ROW;
  /// The routine takes each run of one row's entries in coordinate format for that whole row.
  bool TrustsOrder = false;

  SparseMatrix item(int Index) const;
  bool isCsr() const { return Format == CUSPARSE_FORMAT_CSR; }
  bool isByColumns() const { return Format == CUSPARSE_FORMAT_CSC; }
  int64_t lines() const { return (isByColumns() ? Columns : Rows) / Edge; }
  int64_t valuesOf(int64_t Entries) const { return Entries * Edge * Edge; }
};

inline int64_t placeInBlocks(int64_t Block, int Row, int Column, int Edge,
                             cusparseDirection_t Within) {
  const bool ByRows = Within == CUSPARSE_DIRECTION_ROW;
  return (Block * Edge + (ByRows ? Row : Column)) * Edge + (ByRows ? Column : Row);
}

/// A dense vector is a matrix of one column.
struct DenseMatrix {
  int64_t Rows, Columns, Ld;
  void *Values;
  Type Element;
  cusparseOrder_t Order = CUSPARSE_ORDER_COL;
  Repetition Copies = {};

  DenseMatrix item(int Index) const;
};

/// What the typed routines know of a matrix besides its arrays.
struct Traits {
  cusparseMatrixType_t Symmetry = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t Fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t Diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t Base = CUSPARSE_INDEX_BASE_ZERO;
};

/// What one step of a routine leaves for a later one.
struct Progress {
  int ZeroPivot = -1;
  std::optional<Compressed> Entries; ///< A product, or what an analysis saw.
  std::optional<SparseMatrix> Analysed;
  /// Pivots up to the first, a double, become the second.
  std::optional<std::pair<Argument, Argument>> Boost;
};

template <class Object> using Descriptors = libraries::Handles<const void *, Object>;

/// For a bad handle, this refuses the call and gives an empty stand-in.
template <class Object> std::shared_ptr<Object> described(Call &C, const void *Handle) {
  const std::shared_ptr<Object> Known = Descriptors<Object>::find(Handle);
  C.require(Known != nullptr, "a descriptor that is not a live one");
  return Known ? Known : std::make_shared<Object>();
}

/// The same with real memory, of which the values and the indices are used as the call says.
SparseMatrix resolve(Call &C, SparseMatrix Given, Use OfValues, Use OfIndices = Read);
/// Likewise for a routine that is given no values.
SparseMatrix patternOf(Call &C, SparseMatrix Given);
Strided resolve(Call &C, const char *Name, const DenseMatrix &Given, Use How);

/// The lines of a resolved matrix: its rows, or its columns if it is stored by them. Indices that
/// do not describe a matrix refuse the call, and give nothing. Blocks are taken apart.
std::optional<Compressed> linesOf(Call &C, const SparseMatrix &Given);

/// Writes whichever of its arrays a resolved matrix has.
void store(const Compressed &From, const SparseMatrix &To);
/// For work that finds the number of entries, and so has to resolve the matrix itself.
void storeWhole(Call &Running, const Compressed &From, SparseMatrix To);

/// Where the first of two steps leaves the offsets of its result, and the number of its entries.
class Counted {
public:
  Counted(Call &C, int Rows, int *Offsets, int *Total, cusparseIndexBase_t Base)
      : Offsets(C.integers("the new offsets", Offsets, Rows + int64_t{1}, Write)),
        Total(static_cast<int *>(C.result("nnzTotal", Total, CUDA_R_32I))), Base(Base) {}

  void set(const Compressed &Result) const {
    for (int Row = 0; Row <= Result.Rows; ++Row)
      Offsets[Row] = Result.Offsets[Row] + Base;
    *Total = Result.count();
  }

private:
  int *Offsets, *Total, Base;
};

using Op = cusparseOperation_t;
constexpr Op Plain = CUSPARSE_OPERATION_NON_TRANSPOSE,
             Adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;

/// cuSPARSE refuses the adjoint of a real matrix.
void requireOperation(Call &C, Op How, Type Element);
Strided operated(Call &C, const char *Name, const DenseMatrix &Given, Op How);
/// The sorted rows of a matrix after its operation, from its lines.
Compressed sortedRows(const Compressed &Lines, const SparseMatrix &Of, Op How);

using Shape = std::pair<int64_t, int64_t>;
Shape shapeOf(const auto &Of, Op How) {
  return How == Plain ? Shape(Of.Rows, Of.Columns) : Shape(Of.Columns, Of.Rows);
}
void requireProduct(Call &C, Shape Left, Shape Right, Shape Result);

/// The index base of a descriptor, which must be of a general matrix.
cusparseIndexBase_t generalBase(Call &C, const void *Kind);

} // namespace waste::sparse
