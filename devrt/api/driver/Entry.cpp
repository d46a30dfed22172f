#include "devrt/api/driver/Entry.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/Errors.h"
#include "devrt/base/platform/Libraries.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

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

// As on a GPU, a child that is forked after CUDA has started cannot use it.
cudaError_t admit(const char * /*Name*/, api::Needs Wanted) {
  if (Wanted != api::Needs::Nothing && (!api::isInitialized() || api::isForkOfUser()))
    return cudaErrorInitializationError;
  return Wanted == api::Needs::Context ? api::checkContext() : cudaSuccess;
}

cudaError_t initialize(unsigned Flags) {
  if (api::isForkOfUser())
    return cudaErrorInitializationError;
  return Flags == 0 ? api::initialize() : cudaErrorInvalidValue;
}

cudaError_t refuse(const char *Name, const void *Caller) {
  const char *Path = platform::fileHolding(Caller);
  if (!Path || std::strcmp(Name, "cuGetExportTable") != 0)
    return api::unsupported(Name);
  // NVIDIA's compilers ask for the driver's private tables, and work as well without them.
  const std::string File = std::filesystem::path(Path).filename();
  return File.starts_with("libnvrtc") || File.starts_with("libnvJitLink")
             ? cudaErrorNotSupported
             : api::unsupported(Name + (", which " + File + " needs,"));
}

// Where both APIs have an error, it has one number.
CUresult finish(cudaError_t Error) {
  if (Error == cudaErrorInvalidDeviceFunction)
    return CUDA_ERROR_INVALID_HANDLE;
  return nameOf(Error) ? static_cast<CUresult>(Error) : CUDA_ERROR_INVALID_VALUE;
}

cudaError_t getErrorName(unsigned Code, const char **Name) {
  return api::require(give(Name, nameOf(Code)) == cudaSuccess && *Name);
}

cudaError_t getErrorString(unsigned Code, const char **Text) {
  const char *Known =
      nameOf(Code) ? api::describeError(static_cast<cudaError_t>(Code)).Text : nullptr;
  return api::require(give(Text, Known) == cudaSuccess && Known);
}

cudaError_t getProcAddress11(const char *Name, void **Address, int Version, uint64_t Flags) {
  const cudaError_t Error = api::findDriverForm(Name, Address, Version, Flags, nullptr);
  return Error == cudaSuccess && !*Address ? cudaErrorSymbolNotFound : Error;
}

} // namespace waste::driver
