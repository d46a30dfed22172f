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
  auto IsFp8 = [](Type Element) { return Element == CUDA_R_8F_E4M3 || Element == CUDA_R_8F_E5M2; };
  auto If = [](bool Exists, Type OfScalars, Type Work) {
    return Exists ? std::optional(Arithmetic{OfScalars, Work}) : std::nullopt;
  };
  if (IsFp8(OfA) && IsFp8(OfB))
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
  const bool IsNarrow = OfA == CUDA_R_8I || sizeOf(OfA) == 2;
  return If(Scalar == CUDA_R_32F && IsNarrow && (OfResult == Scalar || OfResult == OfA), Scalar,
            Scalar);
}

} // namespace waste::blas
