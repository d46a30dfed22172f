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

/// Links the inputs, and keeps no pointer to them. They may also be wastecc's own module files.
///
/// A function that is not valid PTX is an error here if it comes as text. One in a fat binary,
/// which a compiler made, is not read until a kernel needs it. One that is valid but beyond wastecc
/// is no error until it is launched.
Loaded load(std::span<const std::string_view> Inputs);

/// For an input that comes without a size.
std::string_view extentOf(const void *Input);

} // namespace waste::binary
