// The cards that --device can name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace waste {

struct Card {
  std::string_view Name, Product;
  int Capability; ///< Such as 90.
  int MemoryMiB, Multiprocessors, ClockMHz, MemoryClockMHz, BusBits, L2KiB;
  // Of one multiprocessor.
  int Threads, Blocks, Registers, SharedKiB;
  int SharedKiBPerBlock; ///< With the opt-in, where there is one.
  int DoubleSlowdown;    ///< Against float.

  /// Such as "9.0".
  std::string capabilityText() const;
};

std::span<const Card> cards();
/// Null if there is none. Case does not matter.
const Card *findCard(std::string_view Name);

/// A table for `waste --list-devices`.
std::string describeCards();

} // namespace waste
