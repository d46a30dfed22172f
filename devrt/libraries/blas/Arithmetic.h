// The types in which a general product is worked out, for cuBLAS and cuBLASLt alike.
#pragma once

#include "devrt/libraries/algebra/Fortran.h"
#include "headers/cublas_api.h"

#include <optional>

namespace waste::blas {

using algebra::Type;

struct Arithmetic {
  Type Scalar; ///< Of alpha and beta.
  Type Work;   ///< A native type that holds the operands and their sums as well as a GPU does.
};

/// Nothing if a GPU has no such product. Compute may be a data type, as it was before CUDA 11.
std::optional<Arithmetic> arithmeticFor(cublasComputeType_t Compute, Type OfA, Type OfB,
                                        Type OfResult);

/// A GPU sums bytes in 32-bit integers only if it can load four at a time.
bool suitsIntegerUnits(cublasOperation_t TransA, cublasOperation_t TransB,
                       std::array<int64_t, 3> Sizes, int64_t Lda, int64_t Ldb);

} // namespace waste::blas
