// A vector clock that stays cheap when there are many timelines.
//
// A clock is an immutable trie over the timelines' numbers, and shares its nodes with the clocks
// that it was joined from. Each node is stamped with a step that knew all that is under it. So a
// join skips the nodes whose stamp it knows already, takes over whole those that the other side
// knows more of, and costs only as much as it learns.
#pragma once

#include <cstdint>
#include <memory>

namespace waste::stream {

/// Names a step. Times grow along a timeline.
struct Moment {
  uint64_t Timeline = 0, Time = 0;
};

/// The steps that precede one step. Only one thread at a time may join clocks.
class Clock {
public:
  Clock() = default;
  explicit Clock(Moment Own) : Own(Own) {}

  Moment own() const { return Own; }
  /// A step precedes itself.
  bool knows(Moment Other) const;
  /// The step before this one on its timeline must be joined first, if at all.
  void join(const Clock &Earlier);

private:
  struct Node;
  using NodeRef = std::shared_ptr<const Node>;

  NodeRef merge(const NodeRef &Mine, const NodeRef &Theirs, const Clock &Other,
                unsigned Shift) const;
  NodeRef rootWithOwn() const;
  NodeRef with(const NodeRef &Within, Moment New, unsigned Shift) const;

  Moment Own;
  NodeRef Root; ///< It may lack Own.
  mutable std::weak_ptr<const Node> LatestWithOwn;
};

} // namespace waste::stream
