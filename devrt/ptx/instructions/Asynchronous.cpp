// Asynchronous copies, which here are complete as soon as they are issued, and mbarrier objects.
//
// An mbarrier is one 64-bit word of shared memory, which only atomic additions change:
//
//   63                 43   42   41               21 20                0
//   | bytes still to come | phase | arrivals a phase | arrivals to come |
//
// Whoever leaves both counts at zero adds the next phase's arrivals and flips the phase. The bytes
// are on top because they may be negative for a while. A token is the word before the arrival.
#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {
namespace {

constexpr unsigned ExpectedShift = 21, PhaseShift = 42, BytesShift = 43;
constexpr uint64_t CountMask = (uint64_t{1} << ExpectedShift) - 1;
constexpr uint64_t PhaseBit = uint64_t{1} << PhaseShift;
constexpr uint64_t OutstandingMask = CountMask | UINT64_MAX << BytesShift;

/// Returns the word as it was.
Value advance(Expansion &E, Address Barrier, Value Change) {
  Barrier.Mode.Ordering = Order::Both;
  Value Old = E.atomic(Update::Add, Barrier, {Change}), New = Old + Change;
  E.when(equals(New & OutstandingMask, 0), [&] {
    Value Flip = E.constant(64, PhaseBit) - (New & PhaseBit) * 2;
    E.atomic(Update::Add, Barrier, {Flip + (New >> ExpectedShift & CountMask)});
  });
  return Old;
}

Value readCount(Expansion &E, size_t Position) { return E.read(Position, U32).resized(64); }

void expandArrive(Expansion &E, const Address &Barrier, bool Drops) {
  E.ignore({"noComplete"});
  bool Expects = E.take("expect_tx");
  Value Count = !Expects && E.operandCount() > 2 ? readCount(E, 2) : E.constant(64, 1);
  Value Change = -(Drops ? Count + (Count << ExpectedShift) : Count);
  E.write(0, advance(E, Barrier, Expects ? Change + (readCount(E, 2) << BytesShift) : Change));
}

void expandWait(Expansion &E, Address Barrier) {
  Barrier.Mode.Ordering = Order::Acquire;
  Value Awaited = E.take("parity") ? readCount(E, 2) << PhaseShift : E.read(2, U64);
  auto Test = [&] { return differs((E.load(Barrier, 64) ^ Awaited) & PhaseBit, 0); };
  if (E.operandCount() <= 3)
    return E.write(0, Test());
  // The clock counts nanoseconds, as the time limit does.
  Value Deadline = E.service(Service::Clock) + readCount(E, 3), IsOver = E.variable(1);
  E.repeat([&] {
    E.assign(IsOver, Test());
    return ~IsOver & (E.service(Service::Clock) < Deadline);
  });
  E.write(0, IsOver);
}

/// Copies 4, 8 or 16 bytes, of which those past a given number are zeros and are not read.
void expandSmallCopy(Expansion &E) {
  E.ignore({"ca", "cg", "L2::64B", "L2::128B", "L2::256B"});
  Address To = E.address(0, E.space()), From = E.address(1, E.space());
  uint64_t Size = E.read(2, U32).constant().value_or(0);
  if (Size != 4 && Size != 8 && Size != 16)
    E.fail("'cp.async' copies 4, 8 or 16 bytes");
  bool HasPolicy = E.take("L2::cache_hint");
  if (HasPolicy)
    E.read(E.operandCount() - 1, U64);
  auto CopyAll = [&] { E.store(To, E.load(From, 32, Size / 4)); };
  if (E.operandCount() - HasPolicy <= 3)
    return CopyAll();

  std::optional<Symbol> Named = E.Known.find(E.operand(3).Name);
  Value Wanted = Named && Named->Element == Pred
                     ? E.select(E.read(3, Pred), E.constant(32, 0), Size)
                     : E.read(3, U32);
  Value IsPartial = Wanted < Size;
  E.when(~IsPartial, CopyAll);
  E.when(IsPartial, [&] {
    E.store(To, Values(Size / 4, E.constant(32, 0)));
    Value Done = E.variable(E.constant(32, 0));
    E.when(differs(Wanted, 0), [&] {
      E.repeat([&] {
        E.store(To + Done, {E.load(From + Done, 8)});
        E.assign(Done, Done + 1);
        return Done < Wanted;
      });
    });
  });
}

void expandBulkCopy(Expansion &E, bool Reduces) {
  if (E.take("tensor") || E.take("multicast::cluster"))
    E.refuse("tensor and multicast copies");
  Space ToSpace = E.space();
  Address To = E.address(0, ToSpace), From = E.address(1, E.space());
  Value Size = E.read(2, U32);
  Type Element = Reduces ? E.type() : U32.resized(128);
  auto Reduce = Reduces ? takeAtomicUpdate(E, Element) : nullptr;
  To.Mode.Ordering = Reduces ? Order::Relaxed : Order::Weak;

  Value Done = E.variable(E.constant(32, 0));
  E.when(differs(Size, 0), [&] {
    E.repeat([&] {
      if (Reduces)
        Reduce(To + Done, E.load(From + Done, Element.bits()));
      else
        E.store(To + Done, E.load(From + Done, 32, 4));
      E.assign(Done, Done + Element.bits() / 8);
      return Done < Size;
    });
  });
  if (E.needOneOf({"bulk_group", "mbarrier::complete_tx::bytes"}))
    completeTransfer(E, E.address(3, ToSpace), Size);
  if (E.take("L2::cache_hint"))
    E.read(E.operandCount() - 1, U64);
}

} // namespace

void completeTransfer(Expansion &E, Address Barrier, Value Bytes) {
  advance(E, Barrier, -(Bytes.resized(64) << BytesShift));
}

void expandCopy(Expansion &E) {
  E.needOneOf({"async"});
  if (E.takeOneOf({"commit_group", "wait_group", "wait_all", "prefetch"}))
    return expandHint(E);
  if (E.take("bulk"))
    return expandBulkCopy(E, E.take("reduce"));
  if (!E.take("mbarrier"))
    return expandSmallCopy(E);
  // Without `.noinc`, the arrival is one that the instruction itself adds to those expected.
  E.ignore({"arrive", "b64"});
  Address Barrier = E.address(0, E.space());
  if (E.take("noinc"))
    advance(E, Barrier, E.constant(64, UINT64_MAX));
}

void expandMemoryBarrier(Expansion &E) {
  enum Kind : uint8_t { Arrive, Drop, Test, Try, Pending, Init, Invalidate, Expect, Complete };
  size_t Wanted = E.needOneOf({"arrive", "arrive_drop", "test_wait", "try_wait", "pending_count",
                               "init", "inval", "expect_tx", "complete_tx"});
  E.ignore({"b64", "relaxed", "acquire", "release", "cta", "cluster"});
  if (Wanted == Pending)
    return E.write(0, E.read(1, U64) & CountMask);
  Address Barrier = E.address(Wanted < Pending, E.space());
  if (Wanted <= Drop)
    expandArrive(E, Barrier, Wanted == Drop);
  else if (Wanted <= Try)
    expandWait(E, Barrier);
  else if (Wanted == Init)
    E.store(Barrier, {readCount(E, 1) * (1 + (uint64_t{1} << ExpectedShift))});
  else if (Wanted == Expect)
    advance(E, Barrier, readCount(E, 1) << BytesShift);
  else if (Wanted == Complete)
    completeTransfer(E, Barrier, E.read(1, U32));
}

} // namespace waste::ptx
