// Makes an image of what nvcc wrote: PTX text, or fat binaries that hold it.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "headers/driver_types.h"

#include <memory>
#include <span>
#include <string>

namespace waste::binary {

struct Loaded {
  std::shared_ptr<const abi::Image> Image; ///< Null on failure. It has no host shadows.
  cudaError_t Error = cudaSuccess;
  std::string Log;
  std::string Targets{}; ///< Of machine code that comes without PTX.
};

/// When a function that is not valid PTX is an error. One that is valid but beyond wastecc never
/// is until it is launched.
enum class Strictness : uint8_t { AtLoad, AtLaunch };

/// Links the inputs, and keeps no pointer to them. They may also be wastecc's own module files.
Loaded load(std::span<const std::string_view> Inputs, Strictness When = Strictness::AtLoad);

/// For an input that comes without a size.
std::string_view extentOf(const void *Input);

} // namespace waste::binary
