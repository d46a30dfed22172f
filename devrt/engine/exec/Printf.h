// printf in a kernel.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <string>

namespace waste::exec {

/// The text at a device address, of at most Limit characters. One that runs out of its memory is
/// reported against Site and cut short.
std::string readDeviceString(const abi::Site &Site, uint64_t Address, size_t Limit = SIZE_MAX);

/// PTX's printf, whose arguments lie at a device address, each aligned to its size.
extern "C" [[gnu::visibility("default")]] int __wasteVprintf(const abi::Site *Site, uint64_t Format,
                                                             uint64_t Arguments);

} // namespace waste::exec
