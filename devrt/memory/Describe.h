// Addresses in the user's terms, for reports.
#pragma once

#include "devrt/memory/Allocation.h"

#include <string>
#include <vector>

namespace waste::memory {

/// Such as "a freed 4000-byte allocation" or "the 16-byte constant 'weights'".
std::string describe(const Allocation &Known);

/// Finds "table" in a line such as `cudaMalloc((void **)&table, size);`. Empty unless the line
/// has exactly one such call.
std::string pointerNameIn(std::string_view Line);

/// Such as "at offset 8 of a 32-byte allocation" or "at 0x7ffd5a3c, which is host memory".
std::string describePlace(uint64_t Address);
std::string describePlace(uint64_t Address, const Allocation &Near);

/// Such as "cudaFreeHost releases it".
std::string howToRelease(const Allocation &Known);

/// How to mend code that gave the device this host address, if it is one.
std::vector<report::Note> adviseOnHostAddress(uint64_t Address);

/// What explainStray gives, without the words, which cost far more.
Stray judgeStray(uint64_t Address, const Allocation &Near);

} // namespace waste::memory
