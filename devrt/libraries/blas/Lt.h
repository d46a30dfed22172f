// What lies in the descriptors of cuBLASLt, and the product that they describe.
#pragma once

#include "devrt/libraries/algebra/Call.h"
#include "headers/cublasLt.h"

namespace waste::blas::lt {

using algebra::Type;

struct Layout {
  Type Element;
  cublasLtOrder_t Order;
  uint64_t Rows, Columns;
  int64_t Ld;
  int32_t Count = 1;
  uint32_t ListsAddresses = 0;
  int64_t Stride = 0, PlaneOffset = 0;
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
};

struct Layouts {
  Layout A, B, C, D;
};

/// Leaves the call's outcome as that of a product with these descriptors, whatever its addresses.
void checkProduct(algebra::Call &C, const Operation &How, const Layouts &Of);

algebra::Outcome matmul(algebra::Call &C, const Operation &How, const Layouts &Of,
                        const void *Alpha, const void *A, const void *B, const void *Beta,
                        const void *Addend, void *D);

} // namespace waste::blas::lt
