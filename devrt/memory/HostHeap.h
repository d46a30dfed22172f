// The library that `waste` preloads to learn the sizes of the host's heap blocks.
#pragma once

#include <cstdint>

namespace waste::memory {

struct HostBlock {
  uint64_t Begin, Size;
  uint64_t Serial; ///< Counts the blocks from 1, so it tells one from a later one in its place.
};

} // namespace waste::memory

/// Finds the live block that holds Address.
extern "C" [[gnu::visibility("default")]] bool
__wasteFindHostBlock(uint64_t Address, waste::memory::HostBlock *Found);
