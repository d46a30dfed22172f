// Reads the containers in which nvcc keeps a module's PTX and machine code for each architecture.
#pragma once

#include <cstdint>
#include <functional>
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
  /// For the newest architecture that suits the device, else for the nearest.
  std::optional<std::string> Ptx;
  /// All of them, in the form of abi::Image::Architectures.
  std::string Targets;
};

struct Damage {
  std::string What;
};

/// Capability is the device's, such as 90.
std::variant<FatBinaryContents, Damage> readFatBinary(std::string_view Bytes, int Capability);

/// A container's PTX or machine code for one architecture. It has views of the container.
struct ListedCode {
  bool IsPtx;
  std::string Architecture; ///< Such as "90a".
  unsigned Major, Minor;    ///< The version of its format.
  bool IsCompressed, HasDebugInformation;
  std::string_view Source, AssemblerOptions; ///< Either may be empty.
  /// Gives nothing if it is damaged.
  std::function<std::optional<std::string>()> Unpack;
};

/// Nothing if the container is damaged.
std::optional<std::vector<ListedCode>> listFatBinary(std::string_view Bytes);

/// A linker lays those of its objects end to end. A damaged one takes all that follows it.
std::vector<std::string_view> containersOfSection(std::string_view Bytes);

constexpr size_t WrapperSize = 24;

/// What a program registers. It leads to one container or, after a device link, to one for each
/// object. Empty if Data is no wrapper.
std::vector<std::string_view> containersOfWrapper(const void *Data);

} // namespace waste::binary
