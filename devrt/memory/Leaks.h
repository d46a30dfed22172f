// Memory that the program never freed.
#pragma once

#include <cstdint>
#include <set>

namespace waste::memory {

/// Submits a finding for each line that allocated what is still live.
/// It passes over those that begin at the addresses in Spare.
void reportLeaks(const std::set<uint64_t> &Spare);

} // namespace waste::memory
