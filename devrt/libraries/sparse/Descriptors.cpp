// The entry points of cuSPARSE that make, read and change descriptors.
#include "devrt/libraries/sparse/Operands.h"
#include "devrt/libraries/sparse/Status.h"

#include <algorithm>

using namespace waste;
using namespace waste::sparse;

namespace {

using In = const void *;
using Width = cusparseIndexType_t;
using Base = cusparseIndexBase_t;

template <class Handle, class Object> cusparseStatus_t create(Handle *Result, Object New) {
  const void *Key = Descriptors<Object>::add(std::make_shared<Object>(std::move(New)));
  return give(Result, static_cast<Handle>(const_cast<void *>(Key)));
}

/// Sizes are ints from here on.
template <class Handle, class Object>
cusparseStatus_t createSized(Handle *Result, const Object &New,
                             std::initializer_list<int64_t> Sizes, bool IsValid) {
  if (!IsValid || std::ranges::min(Sizes) < 0)
    return CUSPARSE_STATUS_INVALID_VALUE;
  if (std::ranges::max(Sizes) < INT32_MAX && sizeOf(New.Element) != 0)
    return create(Result, New);
  libraries::sayUnsupported(
      "a cuSPARSE descriptor of this element type, or with a size of 2^31 or more");
  return CUSPARSE_STATUS_NOT_SUPPORTED;
}

template <class Handle>
cusparseStatus_t createSparse(Handle *Result, cusparseFormat_t Format, int64_t Rows,
                              int64_t Columns, int64_t Count, In Outer, In Inner, In Values,
                              Width OfOuter, Width OfInner, Base From, Type Element,
                              Shape Block = {1, 1}, cusparseOrder_t Order = CUSPARSE_ORDER_ROW) {
  if (Block.first != Block.second) {
    libraries::sayUnsupported("a cuSPARSE matrix of blocks that are not square");
    return CUSPARSE_STATUS_NOT_SUPPORTED;
  }
  auto IsKnown = [](Width Of) { return Of == CUSPARSE_INDEX_32I || Of == CUSPARSE_INDEX_64I; };
  SparseMatrix New{Format,
                   Rows,
                   Columns,
                   Count,
                   {const_cast<void *>(Outer), OfOuter},
                   {const_cast<void *>(Inner), OfInner},
                   const_cast<void *>(Values),
                   From,
                   Element};
  New.Edge = static_cast<int>(std::clamp<int64_t>(Block.first, 0, INT16_MAX));
  New.Within = Order == CUSPARSE_ORDER_ROW ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN;
  New.Rows *= New.Edge, New.Columns *= New.Edge;
  return createSized(Result, New, {New.Rows, New.Columns, Count},
                     New.Edge > 0 && New.Edge == Block.first && IsKnown(OfOuter) &&
                         IsKnown(OfInner) && unsigned{From} <= 1 &&
                         Count <= __int128_t{Rows} * Columns);
}

template <class Handle>
cusparseStatus_t createDense(Handle *Result, int64_t Rows, int64_t Columns, int64_t Ld, In Values,
                             Type Element, cusparseOrder_t Order) {
  return createSized(
      Result, DenseMatrix{Rows, Columns, Ld, const_cast<void *>(Values), Element, Order},
      {Rows, Columns, Ld},
      Order == CUSPARSE_ORDER_COL ? Ld >= Rows : Order == CUSPARSE_ORDER_ROW && Ld >= Columns);
}

cusparseStatus_t setPointers(In Handle, cusparseFormat_t Format, void *Outer, void *Inner,
                             void *Values) {
  const auto Known = Descriptors<SparseMatrix>::find(Handle);
  if (!Known || Known->Format != Format)
    return CUSPARSE_STATUS_INVALID_VALUE;
  std::tie(Known->Outer.Data, Known->Inner.Data, Known->Values) = {Outer, Inner, Values};
  return CUSPARSE_STATUS_SUCCESS;
}

template <class Object> cusparseStatus_t setBatch(In Handle, const Repetition &New) {
  const bool IsValid = New.Count > 0 && New.Stride >= 0 && New.OuterStride >= 0;
  return set(IsValid ? Descriptors<Object>::find(Handle) : nullptr, &Object::Copies, New);
}

/// Gives the program each part of the tuple that Parts(const Object &) makes.
template <class Object, class Function, class... Results>
cusparseStatus_t describe(In Handle, Function Parts, Results *...Into) {
  const auto Known = Descriptors<Object>::find(Handle);
  if (!Known || (!Into || ...))
    return CUSPARSE_STATUS_INVALID_VALUE;
  std::tie(*Into...) = Parts(*Known);
  return CUSPARSE_STATUS_SUCCESS;
}

template <class Memory>
cusparseStatus_t describeSparse(In Handle, cusparseFormat_t Format, int64_t *Rows, int64_t *Columns,
                                int64_t *Count, Memory **Outer, Memory **Inner, Memory **Values,
                                Width *OfOuter, Width *OfInner, Base *From, Type *Element) {
  const auto Known = Descriptors<SparseMatrix>::find(Handle);
  auto Parts = [](const SparseMatrix &A) {
    return std::tie(A.Rows, A.Columns, A.Count, A.Outer.Data, A.Inner.Data, A.Values, A.Outer.Width,
                    A.Inner.Width, A.Base, A.Element);
  };
  return describe<SparseMatrix>(Known && Known->Format == Format ? Handle : nullptr, Parts, Rows,
                                Columns, Count, Outer, Inner, Values, OfOuter, OfInner, From,
                                Element);
}

/// Null if there is no such attribute of that size.
void *attributeOf(In Handle, cusparseSpMatAttribute_t Which, In Value, size_t Size) {
  const auto Known = Descriptors<SparseMatrix>::find(Handle);
  if (!Known || !Value || Size != sizeof(int) || unsigned{Which} > CUSPARSE_SPMAT_DIAG_TYPE)
    return nullptr;
  return Which == CUSPARSE_SPMAT_FILL_MODE ? static_cast<void *>(&Known->Fill) : &Known->Diagonal;
}

} // namespace

#define WASTE_LIFETIME(Create, Destroy, Handle, Object)                                            \
  cusparseStatus_t cusparse##Create(Handle *Result) { return create(Result, Object()); }           \
  cusparseStatus_t cusparse##Destroy(Handle Old) {                                                 \
    return require(!Old || Descriptors<Object>::remove(Old));                                      \
  }

WASTE_LIFETIME(CreateMatDescr, DestroyMatDescr, cusparseMatDescr_t, Traits)
WASTE_LIFETIME(CreateCsrilu02Info, DestroyCsrilu02Info, csrilu02Info_t, Progress)
WASTE_LIFETIME(CreateCsric02Info, DestroyCsric02Info, csric02Info_t, Progress)
WASTE_LIFETIME(CreateBsrsv2Info, DestroyBsrsv2Info, bsrsv2Info_t, Progress)
WASTE_LIFETIME(CreateBsrsm2Info, DestroyBsrsm2Info, bsrsm2Info_t, Progress)
WASTE_LIFETIME(SpSV_createDescr, SpSV_destroyDescr, cusparseSpSVDescr_t, Progress)
WASTE_LIFETIME(SpSM_createDescr, SpSM_destroyDescr, cusparseSpSMDescr_t, Progress)
WASTE_LIFETIME(SpGEMM_createDescr, SpGEMM_destroyDescr, cusparseSpGEMMDescr_t, Progress)

#define WASTE_TRAIT(Name, Value, Member, Last)                                                     \
  cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t Of, Value New) {                        \
    return set(unsigned{New} <= Last ? Descriptors<Traits>::find(Of) : nullptr, &Traits::Member,   \
               New);                                                                               \
  }                                                                                                \
  Value cusparseGetMat##Name(cusparseMatDescr_t Of) {                                              \
    Value Result{};                                                                                \
    get(Descriptors<Traits>::find(Of), &Traits::Member, &Result);                                  \
    return Result;                                                                                 \
  }

WASTE_TRAIT(Type, cusparseMatrixType_t, Symmetry, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
WASTE_TRAIT(FillMode, cusparseFillMode_t, Fill, CUSPARSE_FILL_MODE_UPPER)
WASTE_TRAIT(DiagType, cusparseDiagType_t, Diagonal, CUSPARSE_DIAG_TYPE_UNIT)
WASTE_TRAIT(IndexBase, cusparseIndexBase_t, Base, CUSPARSE_INDEX_BASE_ONE)

#define WASTE_COMPRESSED_CREATOR(Const, Memory, Name, Format)                                      \
  cusparseStatus_t cusparseCreate##Const##Name(                                                    \
      cusparse##Const##SpMatDescr_t *Result, int64_t Rows, int64_t Columns, int64_t Count,         \
      Memory *Offsets, Memory *Indices, Memory *Values, Width OfOffsets, Width OfIndices,          \
      Base From, Type Element) {                                                                   \
    return createSparse(Result, Format, Rows, Columns, Count, Offsets, Indices, Values, OfOffsets, \
                        OfIndices, From, Element);                                                 \
  }

#define WASTE_CREATORS(Const, Memory)                                                              \
  WASTE_COMPRESSED_CREATOR(Const, Memory, Csr, CUSPARSE_FORMAT_CSR)                                \
  WASTE_COMPRESSED_CREATOR(Const, Memory, Csc, CUSPARSE_FORMAT_CSC)                                \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                     \
      cusparse##Const##SpMatDescr_t *Result, int64_t Rows, int64_t Columns, int64_t Count,         \
      Memory *Down, Memory *Across, Memory *Values, Width Of, Base From, Type Element) {           \
    return createSparse(Result, CUSPARSE_FORMAT_COO, Rows, Columns, Count, Down, Across, Values,   \
                        Of, Of, From, Element);                                                    \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##Bsr(                                                     \
      cusparse##Const##SpMatDescr_t *Result, int64_t Rows, int64_t Columns, int64_t Count,         \
      int64_t Height, int64_t Breadth, Memory *Offsets, Memory *Indices, Memory *Values,           \
      Width OfOffsets, Width OfIndices, Base From, Type Element, cusparseOrder_t Order) {          \
    return createSparse(Result, CUSPARSE_FORMAT_BSR, Rows, Columns, Count, Offsets, Indices,       \
                        Values, OfOffsets, OfIndices, From, Element, {Height, Breadth}, Order);    \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                   \
      cusparse##Const##SpVecDescr_t *Result, int64_t Size, int64_t Count, Memory *Indices,         \
      Memory *Values, Width Of, Base From, Type Element) {                                         \
    return createSparse(Result, CUSPARSE_FORMAT_COO, 1, Size, Count, nullptr, Indices, Values, Of, \
                        Of, From, Element);                                                        \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *Result,             \
                                                int64_t Size, Memory *Values, Type Element) {      \
    return createDense(Result, Size, 1, Size, Values, Element, CUSPARSE_ORDER_COL);                \
  }                                                                                                \
  cusparseStatus_t cusparseCreate##Const##DnMat(                                                   \
      cusparse##Const##DnMatDescr_t *Result, int64_t Rows, int64_t Columns, int64_t Ld,            \
      Memory *Values, Type Element, cusparseOrder_t Order) {                                       \
    return createDense(Result, Rows, Columns, Ld, Values, Element, Order);                         \
  }

WASTE_CREATORS(, void)
WASTE_CREATORS(Const, const void)

#define WASTE_COMPRESSED_GETTER(Const, Memory, Name, Format)                                       \
  cusparseStatus_t cusparse##Const##Name##Get(cusparse##Const##SpMatDescr_t Of, int64_t *Rows,     \
                                              int64_t *Columns, int64_t *Count, Memory **Offsets,  \
                                              Memory **Indices, Memory **Values, Width *OfOffsets, \
                                              Width *OfIndices, Base *From, Type *Element) {       \
    return describeSparse(Of, Format, Rows, Columns, Count, Offsets, Indices, Values, OfOffsets,   \
                          OfIndices, From, Element);                                               \
  }

#define WASTE_GETTERS(Const, Memory)                                                               \
  WASTE_COMPRESSED_GETTER(Const, Memory, Csr, CUSPARSE_FORMAT_CSR)                                 \
  WASTE_COMPRESSED_GETTER(Const, Memory, Csc, CUSPARSE_FORMAT_CSC)                                 \
  cusparseStatus_t cusparse##Const##CooGet(cusparse##Const##SpMatDescr_t Of, int64_t *Rows,        \
                                           int64_t *Columns, int64_t *Count, Memory **Down,        \
                                           Memory **Across, Memory **Values, Width *OfIndices,     \
                                           Base *From, Type *Element) {                            \
    return describeSparse(Of, CUSPARSE_FORMAT_COO, Rows, Columns, Count, Down, Across, Values,     \
                          OfIndices, OfIndices, From, Element);                                    \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t Of, int64_t *Size,      \
                                             int64_t *Count, Memory **Indices, Memory **Values,    \
                                             Width *OfIndices, Base *From, Type *Element) {        \
    auto Parts = [](const SparseMatrix &X) {                                                       \
      return std::tie(X.Columns, X.Count, X.Inner.Data, X.Values, X.Inner.Width, X.Base,           \
                      X.Element);                                                                  \
    };                                                                                             \
    return describe<SparseMatrix>(Of, Parts, Size, Count, Indices, Values, OfIndices, From,        \
                                  Element);                                                        \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t Of, int64_t *Size,      \
                                             Memory **Values, Type *Element) {                     \
    auto Parts = [](const DenseMatrix &X) { return std::tie(X.Rows, X.Values, X.Element); };       \
    return describe<DenseMatrix>(Of, Parts, Size, Values, Element);                                \
  }                                                                                                \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t Of, int64_t *Rows,      \
                                             int64_t *Columns, int64_t *Ld, Memory **Values,       \
                                             Type *Element, cusparseOrder_t *Order) {              \
    auto Parts = [](const DenseMatrix &A) {                                                        \
      return std::tie(A.Rows, A.Columns, A.Ld, A.Values, A.Element, A.Order);                      \
    };                                                                                             \
    return describe<DenseMatrix>(Of, Parts, Rows, Columns, Ld, Values, Element, Order);            \
  }

WASTE_GETTERS(, void)
WASTE_GETTERS(Const, const void)

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t Of, Base *Result) {
  return get(Descriptors<SparseMatrix>::find(Of), &SparseMatrix::Base, Result);
}

#define WASTE_OPERAND(Name, Object)                                                                \
  cusparseStatus_t cusparseDestroy##Name(cusparseConst##Name##Descr_t Old) {                       \
    return require(!Old || Descriptors<Object>::remove(Old));                                      \
  }                                                                                                \
  cusparseStatus_t cusparse##Name##SetValues(cusparse##Name##Descr_t Of, void *Values) {           \
    return set(Descriptors<Object>::find(Of), &Object::Values, Values);                            \
  }                                                                                                \
  cusparseStatus_t cusparse##Name##GetValues(cusparse##Name##Descr_t Of, void **Result) {          \
    return get(Descriptors<Object>::find(Of), &Object::Values, Result);                            \
  }                                                                                                \
  cusparseStatus_t cusparseConst##Name##GetValues(cusparseConst##Name##Descr_t Of, In *Result) {   \
    return get(Descriptors<Object>::find(Of), &Object::Values, Result);                            \
  }

WASTE_OPERAND(DnVec, DenseMatrix)
WASTE_OPERAND(DnMat, DenseMatrix)
WASTE_OPERAND(SpVec, SparseMatrix)
WASTE_OPERAND(SpMat, SparseMatrix)

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t Of, void *Outer, void *Inner,
                                        void *Values) {
  return setPointers(Of, CUSPARSE_FORMAT_CSR, Outer, Inner, Values);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t Of, void *Outer, void *Inner,
                                        void *Values) {
  return setPointers(Of, CUSPARSE_FORMAT_CSC, Outer, Inner, Values);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t Of, void *Outer, void *Inner,
                                        void *Values) {
  return setPointers(Of, CUSPARSE_FORMAT_COO, Outer, Inner, Values);
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t Of, int64_t *Rows, int64_t *Columns,
                                      int64_t *Count) {
  auto Parts = [](const SparseMatrix &A) { return std::tie(A.Rows, A.Columns, A.Count); };
  return describe<SparseMatrix>(Of, Parts, Rows, Columns, Count);
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t Of, int Count, int64_t Stride) {
  return setBatch<DenseMatrix>(Of, {Count, Stride});
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t Of, int Count, int64_t Stride) {
  return setBatch<SparseMatrix>(Of, {Count, Stride, Stride});
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t Of, int Count,
                                            int64_t OffsetsStride, int64_t Stride) {
  return setBatch<SparseMatrix>(Of, {Count, Stride, OffsetsStride});
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t Of, int *Count,
                                              int64_t *Stride) {
  auto Parts = [](const DenseMatrix &A) { return std::tie(A.Copies.Count, A.Copies.Stride); };
  return describe<DenseMatrix>(Of, Parts, Count, Stride);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t Of, int *Count) {
  auto Parts = [](const SparseMatrix &A) { return std::tie(A.Copies.Count); };
  return describe<SparseMatrix>(Of, Parts, Count);
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t Of, cusparseFormat_t *Result) {
  return get(Descriptors<SparseMatrix>::find(Of), &SparseMatrix::Format, Result);
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t Of, Base *Result) {
  return get(Descriptors<SparseMatrix>::find(Of), &SparseMatrix::Base, Result);
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t Of, cusparseSpMatAttribute_t Which,
                                           void *Value, size_t Size) {
  void *const Field = attributeOf(Of, Which, Value, Size);
  return require(Field && std::memcpy(Field, Value, Size));
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t Of,
                                           cusparseSpMatAttribute_t Which, void *Value,
                                           size_t Size) {
  const void *const Field = attributeOf(Of, Which, Value, Size);
  return require(Field && std::memcpy(Value, Field, Size));
}
