#include "devrt/libraries/blas/Arithmetic.h"

namespace waste::blas {

using namespace algebra;

static Type scalarOf(cublasComputeType_t Compute) {
  switch (Compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC:
    return CUDA_R_16F;
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC:
    return CUDA_R_64F;
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC:
    return CUDA_R_32I;
  default:
    return Compute < CUBLAS_COMPUTE_16F ? static_cast<Type>(Compute) : CUDA_R_32F;
  }
}

std::optional<Arithmetic> arithmeticFor(cublasComputeType_t Compute, Type OfA, Type OfB,
                                        Type OfResult) {
  const Type Scalar = scalarOf(Compute);
  auto If = [](bool Exists, Type OfScalars, Type Work) {
    return Exists ? std::optional(Arithmetic{OfScalars, Work}) : std::nullopt;
  };
  if (isFp8(OfA) && isFp8(OfB))
    return If(Scalar == CUDA_R_32F && sizeOf(OfResult) - 1 < 4, Scalar, Scalar);
  if (OfA != OfB)
    return std::nullopt;
  if (isNative(OfA))
    return If(OfResult == OfA && isNative(Scalar) && isDouble(Scalar) == isDouble(OfA), OfA, OfA);
  // A float would round sums of integers.
  if (Scalar == CUDA_R_32I)
    return If(OfA == CUDA_R_8I && (OfResult == Scalar || OfResult == OfA), Scalar, CUDA_R_64F);
  if (Scalar == CUDA_R_16F)
    return If(OfA == Scalar && OfResult == Scalar, Scalar, CUDA_R_32F);
  if (OfA == CUDA_R_8I)
    return If(Scalar == CUDA_R_32F && OfResult == Scalar, Scalar, Scalar);
  return If(Scalar == CUDA_R_32F && isHalf(OfA) && (OfResult == Scalar || OfResult == OfA), Scalar,
            Scalar);
}

bool suitsIntegerUnits(cublasOperation_t TransA, cublasOperation_t TransB,
                       std::array<int64_t, 3> Sizes, int64_t Lda, int64_t Ldb) {
  const int64_t OfTransposed = TransA != CUBLAS_OP_N ? Sizes[0] | Sizes[1] | Sizes[2] : Sizes[1];
  return (Lda | Ldb | (TransB != CUBLAS_OP_N ? OfTransposed : 0)) % 4 == 0;
}

} // namespace waste::blas
