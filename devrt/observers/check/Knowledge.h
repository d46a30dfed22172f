// What a thread has learnt of other threads' accesses through fences, flags and barriers.
//
// It is a vector clock: for each thread of the grid, the time before which its accesses are known.
// That is far too long to copy, so it is kept as a trie over the threads' numbers:
//
//   block 7 ─ before 10 ─┬─ warp 0 ─ before 12
//                        └─ warp 3 ─ lane 5 ─ before 14
//
// A node's time holds for all the threads below it. Nodes never change, so clocks share them, also
// between workers, and a join visits only those in which two clocks differ.
#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <array>
#include <cstdint>

namespace waste::check {

/// Each cluster has a clock of its own.
using Time = uint32_t;

/// One thread, at one time.
struct Stamp {
  uint32_t Block, Thread;
  Time When;
};

class Knowledge {
public:
  /// A thread that reads a flag has seen the writes to it, although they came after their fence.
  enum Subject : uint8_t { Accesses, Flags };

  Knowledge() = default;
  static Knowledge ofBlock(uint32_t Block, Time Before);
  static Knowledge ofLanes(uint32_t Block, uint32_t Warp, uint32_t Lanes, Time Before,
                           Subject What = Accesses);

  bool covers(Stamp Access, Subject What = Accesses) const;
  /// Whether it plainly does so for every thread in the warp of Access.
  bool coversWarp(Stamp Access) const;

  Knowledge operator|(const Knowledge &Other) const { return Knowledge(join(Root, Other.Root)); }
  Knowledge &operator|=(const Knowledge &Other) {
    if (Other.Root && Other.Root != Root)
      Root = join(Root, Other.Root);
    return *this;
  }
  explicit operator bool() const { return Root != nullptr; }
  /// Clocks that compare unequal may still hold the same.
  bool operator==(const Knowledge &) const = default;

private:
  static constexpr unsigned DigitBits = 3;

  struct Node;
  using Link = boost::intrusive_ptr<const Node>;
  struct Node : boost::intrusive_ref_counter<Node> {
    Node(uint64_t Prefix, unsigned Shift, Time Floor)
        : Shift(Shift), Floor(Floor), Latest(Floor), Prefix(Prefix) {}

    bool spans(uint64_t Key) const { return Key >> Shift == Prefix >> Shift; }
    size_t childFor(uint64_t Key) const { return (Key >> (Shift - DigitBits)) % Children.size(); }

    uint32_t Shift; ///< The bits of a key that its children tell apart.
    Time Floor, Latest;
    uint64_t Prefix;
    std::array<Link, 1 << DigitBits> Children;
  };

  explicit Knowledge(Link Root) : Root(std::move(Root)) {}
  static Link join(const Link &First, const Link &Second);
  static Link joinAlike(const Link &First, const Link &Second);
  bool covers(uint64_t Key, unsigned LeastShift, Time When) const;

  Link Root;
};

} // namespace waste::check
