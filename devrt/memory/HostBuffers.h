// Checks of a copy's operands that a GPU does not make.
#pragma once

#include <cstdint>
#include <string>

namespace waste::memory {

/// Reports a copy that leaves its heap block, its static variable or its mapped pages, and returns
/// how many of the bytes are safe to copy. Verb is "reads" or "writes".
uint64_t checkHostBuffer(uint64_t Address, uint64_t Size, const std::string &Verb);

/// False, with a report, if --standard-ptr refuses this address in an allocation.
bool checkStandardPointer(uint64_t Address);

} // namespace waste::memory
