// What the program has said about the pages of a managed allocation.
#pragma once

#include "devrt/base/options/Options.h"

#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

namespace waste::memory {

/// A place is a device's number, Host or Nowhere, with CUDA's values.
struct Hints {
  static constexpr int8_t Host = -1, Nowhere = -2;
  static uint32_t bitOf(int Place) { return 1U << (Place == Host ? MostDevices : Place); }

  uint32_t AccessedBy = 0;
  int8_t Preferred = Nowhere, LastPrefetch = Nowhere;
  bool IsReadMostly = false;
};

/// Safe from many threads. A range is not empty, and stands for all the pages that it touches.
class PageHints {
public:
  void change(uint64_t Offset, uint64_t Size, const std::function<void(Hints &)> &Edit);
  /// What holds for every page of the range.
  Hints common(uint64_t Offset, uint64_t Size);

private:
  std::mutex Lock;
  std::vector<Hints> Pages; ///< Grows as pages are mentioned.
};

} // namespace waste::memory
