// The device code in a program, a library, an object or a fat binary's own file.
#pragma once

#include <string_view>
#include <vector>

namespace waste {

struct DeviceCode {
  /// Fat binaries: what is linked already, and what a device link needs.
  std::vector<std::string_view> Whole, Relocatable;
  bool HasOurs = false; ///< Some kernels were compiled by wastecc, and so are in neither.
};

/// Bytes must be aligned as for any number, and the result has views of them.
DeviceCode findDeviceCode(std::string_view Bytes);

} // namespace waste
