// The driver API's results. Where both APIs have an error, it has one number.
#include "devrt/api/driver/Implementations.h"

#include <algorithm>

namespace waste::driver {
namespace {

struct Named {
  CUresult Code;
  const char *Name;
};

constexpr Named Results[] = {
#define WASTE_RESULT(Name, Value) {Name, #Name},
#include "headers/waste/driver/results.def"
#undef WASTE_RESULT
};

const char *nameOf(unsigned Code) {
  const Named *Found = std::ranges::find(Results, Code, &Named::Code);
  return Found == std::end(Results) ? nullptr : Found->Name;
}

} // namespace

CUresult toResult(cudaError_t Error) {
  if (Error == cudaErrorInvalidDeviceFunction)
    return CUDA_ERROR_INVALID_HANDLE;
  return nameOf(Error) ? static_cast<CUresult>(Error) : CUDA_ERROR_INVALID_VALUE;
}

cudaError_t getErrorName(unsigned Code, const char **Name) {
  return api::require(give(Name, nameOf(Code)) == cudaSuccess && *Name);
}

cudaError_t getErrorString(unsigned Code, const char **Text) {
  const char *Known = nameOf(Code) ? cudaGetErrorString(static_cast<cudaError_t>(Code)) : nullptr;
  return api::require(give(Text, Known) == cudaSuccess && Known);
}

} // namespace waste::driver
