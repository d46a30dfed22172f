// Counts the claims on each page, and gives pages the protection that those ask for.
#pragma once

#include "devrt/base/platform/Pages.h"

#include <cstdint>
#include <map>

namespace waste::stream {

/// Ranges are of whole pages. Not thread-safe.
class PageClaims {
public:
  /// False, and nothing is changed, if Linux might run out of mappings for the process. It protects
  /// again any of the pages that were opened.
  bool add(uint64_t Begin, uint64_t End, bool IsWritten);
  void remove(uint64_t Begin, uint64_t End, bool IsWritten);

  platform::Protection protectionOf(uint64_t Page) const;
  /// Page is claimed. It is open until the next claim on it, or close. Returns how many times it
  /// has been opened since a claim.
  unsigned open(uint64_t Page);
  void close(uint64_t Page) const;

private:
  struct Counts {
    unsigned Reads = 0, Writes = 0;

    platform::Protection protection() const;
    bool operator==(const Counts &) const = default;
  };
  using Runs = std::map<uint64_t, Counts>;

  Runs::iterator splitAt(uint64_t Page);
  void change(uint64_t Begin, uint64_t End, bool IsWritten, int Amount);

  Runs Claims{{0, {}}}; ///< Each lasts until the next, which has other counts.
  std::map<uint64_t, unsigned> Openings;
};

} // namespace waste::stream
