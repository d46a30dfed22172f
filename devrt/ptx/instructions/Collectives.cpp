// Barriers, and what the lanes of a warp do together. All lanes take one path through each of
// these, so they add no divergence.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

/// The old forms without `.sync` act on the lanes that are active.
Value takeMask(Expansion &E, size_t Position) {
  return E.take("sync") ? E.read(Position, U32) : E.service(Service::ActiveMask);
}

/// The lanes of the mask that exist and have not finished.
Value membersOf(Expansion &E, Value Mask) { return E.ballot(Mask, E.constant(1, 1)); }

/// 32 if there is none.
Value firstLaneOf(Expansion &E, Value Lanes) {
  return E.compute(Op::CountOnes, U32, {~Lanes & (Lanes - 1)});
}

void expandClusterBarrier(Expansion &E) {
  E.ignore({"release", "acquire"});
  const Service Id =
      E.needOneOf({"arrive", "wait"}) ? Service::ClusterWait : Service::ClusterArrive;
  // To the race check, a relaxed arrival is one that is promised only to the block.
  E.emit(Action::Service, static_cast<uint32_t>(Id), {}, {},
         {.Ordering = Order::Relaxed, .HasBlockScope = E.take("relaxed")});
}

} // namespace

void expandBarrier(Expansion &E) {
  E.ignore({"cta", "aligned"});
  if (E.take("cluster"))
    return expandClusterBarrier(E);
  enum Kind : uint8_t { Sync, Arrive, Reduce };
  size_t Wanted = E.needOneOf({"sync", "arrive", "red"});
  Value Zero = E.constant(32, 0);
  if (E.take("warp")) {
    E.ballot(E.read(0, U32), Zero);
    return;
  }

  size_t First = Wanted == Reduce;
  Value Id = E.read(First, U32);
  bool HasCount = E.operandCount() > 1 + 2 * First;
  Value Count = HasCount ? E.read(First + 1, U32) : Zero;
  bool IsPlain = !HasCount && Id.constant() == 0;
  if (Wanted == Arrive) {
    E.service(Service::NamedArrive, {Id, Count});
  } else if (Wanted == Sync) {
    IsPlain ? E.service(Service::Barrier) : E.service(Service::NamedBarrier, {Id, Count, Zero});
  } else {
    enum Reduction : uint8_t { Sum, All, Any };
    size_t How = E.needOneOf({"popc", "and", "or"});
    E.type();
    Value Vote = E.read(2 + HasCount, Pred);
    Vote = (How == All ? ~Vote : Vote).resized(32);
    Value Votes = IsPlain ? E.service(Service::BarrierCount, {Vote})
                          : E.service(Service::NamedBarrier, {Id, Count, Vote});
    E.write(0, How == Sum ? Votes : How == All ? equals(Votes, 0) : differs(Votes, 0));
  }
}

void expandActiveMask(Expansion &E) {
  E.type();
  E.write(0, E.service(Service::ActiveMask));
}

void expandShuffle(Expansion &E) {
  enum Mode : uint8_t { Up, Down, Butterfly, Indexed };
  size_t How = E.needOneOf({"up", "down", "bfly", "idx"});
  E.type();
  Value Lane = E.lane(), Operand = E.read(2, U32) & 31, Control = E.read(3, U32);
  Value SegmentBits = Control >> 8 & 31, PlaceBits = SegmentBits ^ 31, Segment = Lane & SegmentBits;
  Value Bound = Segment | (Control & PlaceBits);
  Value Source = How == Up          ? Lane - Operand
                 : How == Down      ? Lane + Operand
                 : How == Butterfly ? Lane ^ Operand
                                    : Segment | (Operand & PlaceBits);
  Value IsInRange = How == Up ? E.compute(Op::LessOrEqual, S32, {Bound, Source}) : Source <= Bound;
  Value Mask = takeMask(E, 4), Offered = E.read(1, U32);
  E.writePair(E.shuffle(Mask, Offered, E.select(IsInRange, Source, Lane)),
              [&] { return IsInRange; });
}

void expandVote(Expansion &E) {
  enum Mode : uint8_t { Ballot, Any, All, Uniform };
  size_t How = E.needOneOf({"ballot", "any", "all", "uni"});
  E.type();
  Value Vote = E.read(1, Pred), Mask = takeMask(E, 2);
  Value Votes = E.ballot(Mask, How == All ? ~Vote : Vote);
  if (How == Uniform)
    E.write(0, equals(Votes, 0) | equals(Votes, membersOf(E, Mask)));
  else
    E.write(0, How == Ballot ? Votes : How == Any ? differs(Votes, 0) : equals(Votes, 0));
}

void expandMatch(Expansion &E) {
  bool WantsAll = E.needOneOf({"any", "all"});
  Value X = E.read(1, E.type()), Mask = takeMask(E, 2), Members = membersOf(E, Mask);
  if (WantsAll) {
    Value Agree =
        equals(E.ballot(Mask, differs(X, E.shuffle(Mask, X, firstLaneOf(E, Members)))), 0);
    return E.writePair(E.select(Agree, Members, 0), [&] { return Agree; });
  }
  // Bit by bit, drop the lanes that differ from this one.
  Value Peers = E.variable(Members), Position = E.variable(E.constant(32, 0));
  E.repeat([&] {
    Value Bit = (X >> Position).resized(32) & 1;
    E.assign(Peers, Peers & (E.ballot(Mask, Bit) ^ (Bit - 1)));
    E.assign(Position, Position + 1);
    return Position < X.bits();
  });
  E.write(0, Peers);
}

/// A mask may have holes, so the members form a linked list. In each round a lane takes in what
/// its successor has gathered and skips to that lane's successor, until the first has everything.
void expandReduce(Expansion &E) {
  constexpr Op Ids[] = {Op::Add, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor};
  Op Id = Ids[E.needOneOf({"add", "min", "max", "and", "or", "xor"})];
  Type Of = E.type();
  const auto Join = takeReduction(E, Id, Of);
  Value X = E.read(1, Of), Mask = takeMask(E, 2), Lane = E.lane(), Members = membersOf(E, Mask);
  // A lane that is alone has its modifiers applied too.
  X = Of.isFloat() ? Join(X, X) : X;
  Value Successor = firstLaneOf(E, Members & E.constant(32, ~1U) << Lane);
  for (unsigned Gathered = 1; Gathered < abi::WarpSize; Gathered *= 2) {
    Value IsLast = equals(Successor, abi::WarpSize), Source = E.select(IsLast, Lane, Successor);
    X = E.select(IsLast, X, Join(X, E.shuffle(Mask, X, Source)));
    Successor = E.shuffle(Mask, Successor, Source);
  }
  E.write(0, E.shuffle(Mask, X, firstLaneOf(E, Members)));
}

void expandElect(Expansion &E) {
  Value Leader = firstLaneOf(E, membersOf(E, takeMask(E, 1)));
  E.writePair(Leader, [&] { return equals(E.lane(), Leader); });
}

} // namespace waste::ptx
