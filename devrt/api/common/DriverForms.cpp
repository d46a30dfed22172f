#include "devrt/api/common/DriverForms.h"

#include "devrt/api/common/Call.h"

#include <algorithm>

namespace waste::api {

cudaError_t findDriverForm(const char *Name, void **Address, int Version, uint64_t Flags,
                           cudaDriverEntryPointQueryResult *Status) {
  if (!Name || !Address || Flags > cudaEnablePerThreadDefaultStream)
    return cudaErrorInvalidValue;
  const std::span Forms = driverForms();
  const auto Found = std::ranges::find_if(Forms, [&](const DriverForm &Each) {
    return Each.Name == Name && Version < Each.ReplacedIn;
  });
  const bool IsPerThread = Flags == cudaEnablePerThreadDefaultStream ||
                           (Flags == cudaEnableDefault && usesThreadsStream());
  *Address = nullptr;
  if (Found != Forms.end())
    *Address = IsPerThread && Found->PerThread ? Found->PerThread : Found->Plain;
  give(Status, *Address ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
  return cudaSuccess;
}

} // namespace waste::api
