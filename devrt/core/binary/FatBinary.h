// Reads the containers in which nvcc keeps a module's PTX and machine code for each architecture.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace waste::binary {

bool isFatBinary(std::string_view Bytes);
/// Reads only as far as a container's header, which must be there.
size_t sizeOfFatBinary(const void *Start);

struct FatBinaryContents {
  /// For the newest architecture up to 9.0, else for the oldest.
  std::optional<std::string> Ptx;
  /// All of them, in the form of abi::Image::Architectures.
  std::string Targets;
};

struct Damage {
  std::string What;
};

/// Capability is the device's, such as 90.
std::variant<FatBinaryContents, Damage> readFatBinary(std::string_view Bytes, int Capability);

constexpr size_t WrapperSize = 24;

/// What a program registers. It leads to one container or, after a device link, to one for each
/// object. Empty if Data is no wrapper.
std::vector<std::string_view> containersOfWrapper(const void *Data);

} // namespace waste::binary
