// Pages that appear at more than one address.
#pragma once

#include <cstddef>

namespace waste::memory {

/// The host's view can be protected while the device goes on using its own.
struct TwoViews {
  char *ForHost, *ForDevice;
};

/// Zeroed pages, or nulls.
TwoViews mapTwice(size_t Size);
/// Gives the pages back. The addresses stay valid, and are not used again.
void retire(TwoViews Views, size_t Size);

} // namespace waste::memory
