// What one rank sends to another.
#pragma once

#include "devrt/libraries/collectives/Routines.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace waste::collectives {

/// Those of one topic keep their order. From Stalled on they are notices, of which only the latest
/// is kept.
enum class Topic : uint8_t { Collective, Sent, Wanted, Split, Stalled, Disagreed, Left };

struct Envelope {
  uint64_t Tag; ///< Of the communicator.
  Topic About;
  Signature Call{};
  uint64_t Size = 0;
};

/// Ranks of one process share the bytes.
struct Message : Envelope {
  std::shared_ptr<char[]> Bytes{};

  static Message holding(Envelope Head, const void *Data, size_t Size) {
    Head.Size = Size;
    Message Made{Head, std::make_shared_for_overwrite<char[]>(Size)};
    std::copy_n(static_cast<const char *>(Data), Size, Made.Bytes.get());
    return Made;
  }
  Message part(size_t Offset, size_t Length) const {
    return {{Tag, About, Call, Length}, {Bytes, Bytes.get() + Offset}};
  }
  template <class Element> std::vector<Element> as() const {
    std::vector<Element> Elements(Size / sizeof(Element));
    std::copy_n(Bytes.get(), Elements.size() * sizeof(Element),
                reinterpret_cast<char *>(Elements.data()));
    return Elements;
  }
};

} // namespace waste::collectives
