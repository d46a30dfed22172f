// How much memory there is to give out.
#pragma once

#include <cstdint>

namespace waste::memory {

/// The machine's memory, or the container's limit if that is less.
uint64_t machineMemory();

/// The part of it that each device claims. The rest is left for host code.
uint64_t deviceMemory();

} // namespace waste::memory
