// The names of errors.
#pragma once

#include "headers/driver_types.h"

namespace waste::api {

struct ErrorInfo {
  cudaError_t Code;
  const char *Name, *Text;
};

const ErrorInfo &describeError(cudaError_t Code);

} // namespace waste::api
