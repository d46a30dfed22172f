#include "devrt/observers/check/Knowledge.h"

#include "devrt/base/abi/KernelABI.h"

#include <algorithm>
#include <bit>

namespace waste::check {
namespace {

// A key has the block, the subject, the warp and the lane, each in whole digits.
constexpr unsigned WarpShift = 6, SubjectShift = 12, BlockShift = 15;

uint64_t keyOf(uint32_t Block, Knowledge::Subject What, uint32_t Warp, uint32_t Lane) {
  return uint64_t{Block} << BlockShift | uint64_t{What} << SubjectShift | Warp << WarpShift | Lane;
}

uint64_t keyOf(Stamp Access, Knowledge::Subject What) {
  return keyOf(Access.Block, What, Access.Thread / abi::WarpSize, Access.Thread % abi::WarpSize);
}

} // namespace

Knowledge Knowledge::ofBlock(uint32_t Block, Time Before) {
  return Knowledge(Before ? new Node(keyOf(Block, Accesses, 0, 0), SubjectShift, Before) : nullptr);
}

Knowledge Knowledge::ofLanes(uint32_t Block, uint32_t Warp, uint32_t Lanes, Time Before,
                             Subject What) {
  if (Before == 0)
    return {};
  if (Lanes == UINT32_MAX)
    return Knowledge(new Node(keyOf(Block, What, Warp, 0), WarpShift, Before));
  Knowledge Result;
  while (Lanes) {
    constexpr uint32_t Digit = 0xff;
    const unsigned Lane = std::countr_zero(Lanes);
    const bool FillsDigit = Lane % (1 << DigitBits) == 0 && (Lanes >> Lane & Digit) == Digit;
    Result |=
        Knowledge(new Node(keyOf(Block, What, Warp, Lane), FillsDigit ? DigitBits : 0, Before));
    Lanes &= ~((FillsDigit ? Digit : 1) << Lane);
  }
  return Result;
}

bool Knowledge::covers(uint64_t Key, unsigned LeastShift, Time When) const {
  for (const Node *At = Root.get(); At && At->Shift >= LeastShift && At->spans(Key);
       At = At->Children[At->childFor(Key)].get()) {
    if (When < At->Floor)
      return true;
    if (When >= At->Latest)
      break;
  }
  return false;
}

bool Knowledge::covers(Stamp Access, Subject What) const {
  return covers(keyOf(Access, What), 0, Access.When);
}

bool Knowledge::coversWarp(Stamp Access) const {
  return covers(keyOf(Access, Accesses), WarpShift, Access.When);
}

/// Returns one of the two if it holds all that the other does.
Knowledge::Link Knowledge::join(const Link &First, const Link &Second) {
  if (!First || !Second || First == Second)
    return First ? First : Second;
  const Link &Wide = First->Shift >= Second->Shift ? First : Second;
  const Link &Narrow = First->Shift >= Second->Shift ? Second : First;

  Node *Joined = nullptr;
  if (!Wide->spans(Narrow->Prefix)) {
    const unsigned Differing = std::bit_width(Wide->Prefix ^ Narrow->Prefix);
    Joined = new Node(Wide->Prefix, (Differing + DigitBits - 1) / DigitBits * DigitBits, 0);
    Joined->Children[Joined->childFor(Wide->Prefix)] = Wide;
    Joined->Children[Joined->childFor(Narrow->Prefix)] = Narrow;
  } else if (Wide->Shift == Narrow->Shift) {
    return joinAlike(First, Second);
  } else {
    const size_t Index = Wide->childFor(Narrow->Prefix);
    if (Narrow->Latest <= Wide->Floor)
      return Wide;
    Link Child = join(Wide->Children[Index], Narrow);
    if (Child == Wide->Children[Index])
      return Wide;
    Joined = new Node(*Wide);
    Joined->Children[Index] = std::move(Child);
  }
  Joined->Latest = std::max(First->Latest, Second->Latest);
  return Joined;
}

/// For two nodes over the same threads.
Knowledge::Link Knowledge::joinAlike(const Link &First, const Link &Second) {
  Node Joined(First->Prefix, First->Shift, std::max(First->Floor, Second->Floor));
  Joined.Latest = std::max(First->Latest, Second->Latest);
  for (size_t Index = 0; Index < Joined.Children.size(); ++Index)
    if (Link Child = join(First->Children[Index], Second->Children[Index]);
        Child && Child->Latest > Joined.Floor)
      Joined.Children[Index] = std::move(Child);
  // Of two that hold the same, always the same one is taken, so that clocks come to share it.
  for (const Link *Each : {&std::min(First, Second), &std::max(First, Second)})
    if ((*Each)->Floor == Joined.Floor && (*Each)->Children == Joined.Children)
      return *Each;
  return new Node(std::move(Joined));
}

} // namespace waste::check
