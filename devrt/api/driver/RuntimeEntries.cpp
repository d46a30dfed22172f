// The entry points of the runtime API that lead to the driver API.
#include "devrt/api/driver/Exports.h"
#include "devrt/api/runtime/Call.h"

using namespace waste;
using namespace waste::api;

cudaError_t cudaGetDriverEntryPoint(const char *Name, void **Function, unsigned long long Flags,
                                    cudaDriverEntryPointQueryResult *Status) {
  return cudaGetDriverEntryPointByVersion(Name, Function, CUDART_VERSION, Flags, Status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *Name, void **Function, unsigned Version,
                                             unsigned long long Flags,
                                             cudaDriverEntryPointQueryResult *Status) {
  return callOnDevice([&] {
    return driver::getProcAddress(Name, Function, static_cast<int>(Version), Flags, Status);
  });
}
