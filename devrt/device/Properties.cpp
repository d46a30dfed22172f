#include "devrt/device/Properties.h"

#include "devrt/memory/Capacity.h"
#include "devrt/options/Options.h"

#include <algorithm>
#include <string_view>

namespace waste::device {
namespace {

/// Programs size their grids by this, so it must be enough to keep every worker busy.
int multiprocessorCount() { return static_cast<int>(std::max(4U, workerCount())); }

cudaDeviceProp gatherProperties() {
  cudaDeviceProp Result{};
#define PROPERTY(Name, Field, Value) Result.Field = Value;
#define ATTRIBUTE(Name, Value)
#include "devrt/device/Properties.def"
#undef PROPERTY
#undef ATTRIBUTE
  std::ranges::copy(std::string_view("wastecc CPU device"), Result.name);
  std::ranges::copy(std::string_view("wastecc-device-0"), Result.uuid.bytes);
  Result.totalGlobalMem = memory::deviceMemory();
  return Result;
}

} // namespace

const cudaDeviceProp &properties() {
  static const cudaDeviceProp Properties = gatherProperties();
  return Properties;
}

std::optional<int> attribute(cudaDeviceAttr Which) {
  switch (Which) {
#define ATTRIBUTE(Name, Value)                                                                     \
  case cudaDevAttr##Name:                                                                          \
    return Value;
#define PROPERTY(Name, Field, Value) ATTRIBUTE(Name, Value)
#include "devrt/device/Properties.def"
#undef PROPERTY
#undef ATTRIBUTE
  default:
    return std::nullopt;
  }
}

} // namespace waste::device
