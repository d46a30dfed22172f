#include "devrt/core/stream/Clock.h"

#include <array>

namespace waste::stream {

constexpr unsigned DigitBits = 2, Radix = 1 << DigitBits;

static unsigned digitOf(uint64_t Timeline, unsigned Shift) { return (Timeline >> Shift) % Radix; }

struct Clock::Node {
  Moment Stamp; ///< Of a leaf, the latest step of its timeline.
  bool IsLeaf;
  std::array<NodeRef, Radix> Children{};

  /// A leaf stands for a branch that has only that leaf.
  static std::array<NodeRef, Radix> childrenOf(const NodeRef &Parent, unsigned Shift) {
    std::array<NodeRef, Radix> Result = Parent->Children;
    if (Parent->IsLeaf)
      Result[digitOf(Parent->Stamp.Timeline, Shift)] = Parent;
    return Result;
  }
};

bool Clock::knows(Moment Other) const {
  if (Other.Timeline == Own.Timeline)
    return Other.Time <= Own.Time;
  const Node *At = Root.get();
  for (unsigned Shift = 0; At && !At->IsLeaf; Shift += DigitBits)
    At = At->Children[digitOf(Other.Timeline, Shift)].get();
  return At && At->Stamp.Timeline == Other.Timeline && At->Stamp.Time >= Other.Time;
}

void Clock::join(const Clock &Earlier) {
  if (Earlier.Own.Timeline == Own.Timeline && !Root)
    Root = Earlier.Root;
  else if (!knows(Earlier.Own))
    Root = merge(Root, Earlier.rootWithOwn(), Earlier, 0);
}

/// The many steps that follow a fork share the result.
Clock::NodeRef Clock::rootWithOwn() const {
  NodeRef Result = LatestWithOwn.lock();
  if (!Result)
    LatestWithOwn = Result = with(Root, Own, 0);
  return Result;
}

Clock::NodeRef Clock::merge(const NodeRef &Mine, const NodeRef &Theirs, const Clock &Other,
                            unsigned Shift) const {
  if (!Theirs || Mine == Theirs || knows(Theirs->Stamp))
    return Mine;
  if (!Mine || Other.knows(Mine->Stamp))
    return Theirs;
  std::array<NodeRef, Radix> Children = Node::childrenOf(Mine, Shift);
  const std::array<NodeRef, Radix> Others = Node::childrenOf(Theirs, Shift);
  for (unsigned Digit = 0; Digit < Radix; ++Digit)
    Children[Digit] = merge(Children[Digit], Others[Digit], Other, Shift + DigitBits);
  return std::make_shared<Node>(Own, /*IsLeaf=*/false, std::move(Children));
}

Clock::NodeRef Clock::with(const NodeRef &Within, Moment New, unsigned Shift) const {
  if (!Within || (Within->IsLeaf && Within->Stamp.Timeline == New.Timeline))
    return std::make_shared<Node>(New, /*IsLeaf=*/true);
  std::array<NodeRef, Radix> Children = Node::childrenOf(Within, Shift);
  NodeRef &Changed = Children[digitOf(New.Timeline, Shift)];
  Changed = with(Changed, New, Shift + DigitBits);
  return std::make_shared<Node>(Own, /*IsLeaf=*/false, std::move(Children));
}

} // namespace waste::stream
