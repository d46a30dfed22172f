// Addresses in the user's terms, for reports.
#pragma once

#include "devrt/memory/Allocation.h"

#include <string>
#include <vector>

namespace waste::memory {

/// Such as "a freed 4000-byte allocation" or "the 16-byte constant 'weights'".
std::string describe(const Allocation &Known);

/// Such as "at offset 8 of a 32-byte allocation" or "at 0x7ffd5a3c, which is host memory".
std::string describePlace(uint64_t Address);

/// How to mend code that gave the device this host address, if it is one.
std::vector<report::Note> adviseOnHostAddress(uint64_t Address);

} // namespace waste::memory
