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

} // namespace waste::blas
