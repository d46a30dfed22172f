// What a sleeping warp waits for: a change in some bits of a word.
#pragma once

#include <atomic>
#include <cstdint>

namespace waste::exec {

struct Alarm {
  uint64_t *Word = nullptr; ///< Null for one that always rings.
  uint64_t Mask = UINT64_MAX, Seen = 0;

  bool rings() const {
    return !Word || (std::atomic_ref(*Word).load(std::memory_order_relaxed) & Mask) != Seen;
  }
};

} // namespace waste::exec
