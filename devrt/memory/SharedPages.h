// Pages that appear at more than one address.
#pragma once

#include <cstddef>
#include <cstdint>

namespace waste::memory {

/// The host's view can be protected while the device goes on using its own.
struct TwoViews {
  char *ForHost, *ForDevice;
};

/// Zeroed memory, or nulls. It has pages of its own unless it is small and thousands are live.
/// Size is a multiple of the alignment that it then needs. Not thread-safe, nor is retire.
TwoViews mapTwice(size_t Size);
/// Gives the pages back. The addresses stay valid, and are not used again.
void retire(TwoViews Views, size_t Size);

/// False for most addresses that are in no host's view. Safe in a signal handler.
bool mayBeMappedTwice(uint64_t Address);

} // namespace waste::memory
