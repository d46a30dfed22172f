// The last error, and the names of errors.
#include "devrt/api/runtime/Call.h"

#include "devrt/api/runtime/RuntimeUse.h"
#include "devrt/api/runtime/SegfaultHandler.h"
#include "devrt/core/stream/HostFunction.h"
#include "devrt/core/stream/Scheduler.h"

#include <algorithm>
#include <utility>

using namespace waste;

namespace {

struct ErrorInfo {
  cudaError_t Code;
  const char *Name, *Text;
};

constexpr ErrorInfo Errors[] = {
#define WASTE_ERROR(Name, Value, Text) {Name, #Name, Text},
#include "headers/waste/runtime/errors.def"
#undef WASTE_ERROR
};

const ErrorInfo &lookUp(cudaError_t Code) {
  static constexpr ErrorInfo Unknown{cudaErrorUnknown, "unrecognized error code",
                                     "unrecognized error code"};
  const ErrorInfo *Found = std::ranges::find(Errors, Code, &ErrorInfo::Code);
  return Found == std::end(Errors) ? Unknown : *Found;
}

thread_local cudaError_t LastError = cudaSuccess;

} // namespace

cudaError_t api::remember(cudaError_t Error) {
  // A host function may be running on the thread that synchronizes, whose error this is not.
  if (Error != cudaSuccess && Error != cudaErrorNotReady && !stream::isInHostFunction())
    LastError = Error;
  return Error;
}

cudaError_t api::checkDevice() {
  installSegfaultHandler();
  noteRuntimeUse();
  return stream::isInHostFunction() ? cudaErrorNotPermitted : stream::Scheduler::get().fault();
}

cudaError_t cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return LastError; }
const char *cudaGetErrorName(cudaError_t Error) { return lookUp(Error).Name; }
const char *cudaGetErrorString(cudaError_t Error) { return lookUp(Error).Text; }
