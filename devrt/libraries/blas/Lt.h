// What lies in the descriptors of cuBLASLt, and the work that they describe.
#pragma once

#include "devrt/libraries/algebra/Call.h"
#include "headers/cublasLt.h"

namespace waste::blas::lt {

using namespace algebra;

/// The bits of an epilogue.
enum Step : unsigned {
  Relu = 2,
  AddBias = 4,
  ReluSlope = 8,
  SumOutput = 16,
  Gelu = 32,
  GeluSlope = 64,
  UsesAux = 128,
  SumA = 256,
  SumB = 512,
  UsesBias = AddBias | SumOutput | SumA | SumB
};

struct Layout {
  Type Element;
  cublasLtOrder_t Order;
  uint64_t Rows, Columns;
  int64_t Ld;
  int32_t Count = 1;
  uint32_t ListsAddresses = 0;
  int64_t Stride = 0, PlaneOffset = 0;

  bool isByRows() const { return Order == CUBLASLT_ORDER_ROW; }
  /// The rows and columns of the matrix after an operation.
  std::pair<uint64_t, uint64_t> shape(cublasOperation_t Trans = CUBLAS_OP_N) const {
    return Trans == CUBLAS_OP_N ? std::pair(Rows, Columns) : std::pair(Columns, Rows);
  }
  /// The same for the matrix in column order that has the same memory.
  std::pair<uint64_t, uint64_t> stored() const {
    return shape(isByRows() ? CUBLAS_OP_T : CUBLAS_OP_N);
  }
};

struct Operation {
  static constexpr int32_t SameAsOutput = -1;

  cublasComputeType_t Compute;
  Type Scalar;
  cublasLtPointerMode_t PointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t TransA = CUBLAS_OP_N, TransB = CUBLAS_OP_N, TransC = CUBLAS_OP_N;
  cublasFillMode_t FillMode = CUBLAS_FILL_MODE_FULL;
  cublasLtEpilogue_t Epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *Bias = nullptr, *Aux = nullptr;
  int64_t BiasStride = 0, AuxLd = 0, AuxStride = 0, AlphaStride = 0;
  int32_t BiasType = SameAsOutput, AuxType = SameAsOutput;
  const float *ScaleA = nullptr, *ScaleB = nullptr, *ScaleC = nullptr, *ScaleD = nullptr;
  void *LargestOutput = nullptr, *AuxScale = nullptr, *LargestAux = nullptr;
  int32_t Multiprocessors = 0;
  int8_t AccumulatesFast = 0;
  cublasLtMatmulMatrixScale_t ModeA{}, ModeB{}, ModeC{}, ModeD{};

  bool has(unsigned Steps) const { return (Epilogue & Steps) != 0; }
  /// Whether A has a scale for each row of D, and B for each column.
  bool scalesLines() const { return ModeA == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F; }
};

struct Layouts {
  Layout A, B, C, D;
};

struct Transform {
  Type Scalar;
  cublasLtPointerMode_t PointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t TransA = CUBLAS_OP_N, TransB = CUBLAS_OP_N;
};

/// A matrix after its operation. One in row order is its transpose in column order.
struct Operand {
  Matrix Stored;
  bool IsTransposed, IsConjugated;

  Line column(int Index) const {
    return IsTransposed ? Line{Stored.at(Index, 0), Stored.Element, Stored.Ld}
                        : Line{Stored.at(0, Index), Stored.Element};
  }
};

inline Operand operandOf(Call &C, const char *Name, const void *First, const Layout &Of, int Index,
                         cublasOperation_t Trans, Use How) {
  const auto [Rows, Columns] = Of.stored();
  return {C.matrix(Name, strided(First, Of.Stride, Of.Element)[Index], Rows, Columns,
                   Rows == 0 ? 1 : Of.Ld, How, Of.Element),
          Of.isByRows() != (Trans != CUBLAS_OP_N), Trans == CUBLAS_OP_C && isComplex(Of.Element)};
}

// LtRules.cpp. Each check leaves the call's outcome as a GPU's would be, whatever the addresses.
void checkLayout(Call &C, const char *Name, const Layout &Of);
/// If the types make a product, gives the one to work in.
std::optional<Type> checkTypes(Call &C, const Operation &How, const Layouts &Of);
std::optional<Type> checkProduct(Call &C, const Operation &How, const Layouts &Of);
Type biasTypeOf(const Layouts &Of);

Outcome matmul(Call &C, const Operation &How, const Layouts &Of, const void *Alpha, const void *A,
               const void *B, const void *Beta, const void *Addend, void *D);
/// A or B is null if it has no layout.
Outcome transform(Call &C, const Transform &How, const void *Alpha, const void *A,
                  const Layout *OfA, const void *Beta, const void *B, const Layout *OfB,
                  void *Result, const Layout &OfResult);

} // namespace waste::blas::lt
