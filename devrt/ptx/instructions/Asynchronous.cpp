// Asynchronous copies, mbarriers and tensor maps. All but the last are calls of the runtime, which
// exec/InFlight.h explains.
#include "devrt/base/abi/TensorMap.h"
#include "devrt/ptx/instructions/Instructions.h"

#include <bit>

namespace waste::ptx {
namespace {

using abi::AsyncForm, abi::AsyncOp, abi::DataType, abi::TensorMap;
using Form = syntax::Operand::Form;

Value genericOf(Expansion &E, const Address &At) {
  const Value Sum = At.Base + static_cast<uint64_t>(At.Mode.Offset);
  return At.Mode.Where == Space::Shared ? E.service(Service::SharedBase) + Sum.resized(64) : Sum;
}

/// Returns the token.
Value arrive(Expansion &E, Value Barrier, Value Arrivals, Value Bytes, uint8_t Flags) {
  return callAsync(E, {AsyncOp::Arrive, 0, Flags},
                   {{abi::Mbarrier, Barrier}, {abi::Amount, E.pack({Arrivals, Bytes})}});
}

void expandArrive(Expansion &E, Value Barrier, uint8_t Flags) {
  E.ignore({"noComplete"});
  const bool Expects = E.take("expect_tx");
  const Value Count = !Expects && E.operandCount() > 2 ? E.read(2, U32) : E.constant(32, 1);
  E.write(0, arrive(E, Barrier, Count, Expects ? E.read(2, U32) : E.constant(32, 0), Flags));
}

void expandWait(Expansion &E, Value Barrier, uint8_t Flags) {
  const bool ByParity = E.take("parity");
  const Value Awaited = E.read(2, ByParity ? U32 : U64);
  Flags |= flagIf(ByParity, abi::ByParity);
  auto Test = [&] {
    return differs(
        callAsync(E, {AsyncOp::Test, 0, Flags}, {{abi::Mbarrier, Barrier}, {abi::Amount, Awaited}}),
        0);
  };
  if (E.operandCount() <= 3)
    return E.write(0, Test());
  // The clock counts nanoseconds, as the time limit does.
  Value Deadline = E.service(Service::Clock) + E.read(3, U32).resized(64), IsOver = E.variable(1);
  E.repeat([&] {
    E.assign(IsOver, Test());
    return ~IsOver & (E.service(Service::Clock) < Deadline);
  });
  E.write(0, IsOver);
}

/// NVIDIA's libraries count on a relaxed arrival to pass this on, with no `fence.mbarrier_init`.
void initialize(Expansion &E, Value Barrier) {
  callAsync(E, {AsyncOp::Initialize}, {{abi::Mbarrier, Barrier}, {abi::Amount, E.read(1, U32)}});
  E.emit(Action::Fence, 0, {}, {}, {.Ordering = Order::Release});
}

void expandSmallCopy(Expansion &E) {
  E.ignore({"ca", "cg", "L2::64B", "L2::128B", "L2::256B"});
  const Value To = readAddress(E, 0, E.space()), From = readAddress(E, 1, E.space());
  Value Wanted = E.read(2, U32);
  const uint64_t Size = Wanted.constant().value_or(0);
  if (Size != 4 && Size != 8 && Size != 16)
    E.fail("'cp.async' copies 4, 8 or 16 bytes");
  const bool HasPolicy = E.take("L2::cache_hint");
  if (HasPolicy)
    E.read(E.operandCount() - 1, U64);
  if (E.operandCount() - HasPolicy > 3) {
    std::optional<Symbol> Named = E.Known.find(E.operand(3).Name);
    Wanted = Named && Named->Element == Pred ? E.select(E.read(3, Pred), E.constant(32, 0), Size)
                                             : E.read(3, U32);
  }
  callAsync(E, {AsyncOp::SmallCopy, static_cast<uint8_t>(Size)},
            {{abi::To, To}, {abi::From, From}, {abi::Amount, Wanted}});
}

DataType takeElement(Expansion &E) {
  constexpr DataType Types[] = {DataType::U32, DataType::U32, DataType::S32, DataType::U64,
                                DataType::U64, DataType::S64, DataType::F16, DataType::Bf16,
                                DataType::F32, DataType::F64};
  E.ignore({"noftz"});
  return Types[E.needOneOf(
      {"b32", "u32", "s32", "b64", "u64", "s64", "f16", "bf16", "f32", "f64"})];
}

/// Reads `[map, {x, y}]` into the operands.
void readTensor(Expansion &E, size_t Position, unsigned Rank, abi::AsyncOperand Side,
                AsyncArguments &Given) {
  const syntax::Operand &Written = E.operand(Position);
  if (Written.Kind != Form::Brackets || Written.Parts.size() != 2)
    E.fail("expected a tensor map and its coordinates in brackets");
  Given.emplace_back(Side, E.read(Written.Parts[0], U64));
  Values Coordinates = E.readAll(Written.Parts[1], U32);
  if (Coordinates.size() != Rank)
    E.fail("expected " + std::to_string(Rank) + " coordinates");
  Coordinates.push_back(E.constant(32, 0));
  for (unsigned Dimension = 0; Dimension < Rank; Dimension += 2)
    Given.emplace_back(abi::Coordinates + Dimension / 2,
                       E.pack({Coordinates[Dimension], Coordinates[Dimension + 1]}));
}

void expandBulkCopy(Expansion &E) {
  const bool IsTensor = E.take("tensor");
  AsyncForm Copy{IsTensor ? AsyncOp::TensorCopy : AsyncOp::BulkCopy};
  const Space ToSpace = E.space(), FromSpace = E.space();
  const bool Loads = FromSpace != Space::Shared;
  if (E.take("reduce"))
    Copy.Reduces = static_cast<abi::Reduction>(
        1 + E.needOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor"}));
  const bool Signals = E.needOneOf({"bulk_group", "mbarrier::complete_tx::bytes"});
  if (Signals != (ToSpace == Space::Shared) ||
      (Loads && (!Signals || Copy.Reduces != abi::Reduction::None)) ||
      (IsTensor && Loads != Signals))
    E.fail("there is no such copy between these state spaces");

  AsyncArguments Given;
  size_t Next = 2;
  if (IsTensor) {
    Copy.Detail = 1 + E.needOneOf({"1d", "2d", "3d", "4d", "5d"});
    if (E.takeOneOf({"im2col::w", "im2col::w::128"}))
      E.refuse("the wide modes of im2col");
    const std::optional<size_t> Mode = E.takeOneOf(
        {"tile", Loads ? "im2col" : "im2col_no_offs", Loads ? "tile::gather4" : "tile::scatter4"});
    if (Mode == 2 && Copy.Detail != 2)
      E.fail("a copy of four rows needs 2 dimensions");
    Copy.Flags |= flagIf(Mode == 1, abi::Im2col) | flagIf(Mode == 2, abi::FourRows) |
                  flagIf(E.takeOneOf({"cta_group::1", "cta_group::2"}) == 1, abi::InPairs);
    readTensor(E, Loads, Mode == 2 ? 5 : Copy.Detail, Loads ? abi::From : abi::To, Given);
    Given.emplace_back(Loads ? abi::To : abi::From, readAddress(E, !Loads, Space::Shared));
  } else {
    if (Copy.Reduces != abi::Reduction::None)
      Copy.Detail = static_cast<uint8_t>(takeElement(E));
    Given = {{abi::To, readAddress(E, 0, ToSpace)},
             {abi::From, readAddress(E, 1, FromSpace)},
             {abi::Amount, E.read(Next++, U32)}};
  }
  if (Signals)
    Given.emplace_back(abi::Mbarrier, readAddress(E, Next++, Space::Shared));
  if (Copy.Flags & abi::Im2col && Copy.Detail < 3)
    E.fail("im2col needs 3 dimensions or more");
  if (Copy.Flags & abi::Im2col && Loads) {
    Values Offsets = E.readAll(Next++, U16, Copy.Detail - 2);
    Offsets.resize(4, E.constant(16, 0));
    Given.emplace_back(abi::Amount, E.pack(Offsets));
  }
  if (Loads && E.take("multicast::cluster")) {
    Copy.Flags |= abi::Multicasts;
    Given.emplace_back(abi::Ranks, E.read(Next++, U16));
  }
  if (E.take("L2::cache_hint"))
    E.read(Next++, U64);
  if (!IsTensor && !Signals && Copy.Reduces == abi::Reduction::None && E.take("cp_mask")) {
    Copy.Flags |= abi::Masked;
    Given.emplace_back(abi::Ranks, E.read(Next, U16));
  }
  Copy.Flags |= flagIf(Loads, abi::Loads) | flagIf(Signals, abi::Signals);
  callAsync(E, Copy, Given);
}

/// A field of a map that `tensormap.replace` can set.
struct Field {
  size_t Offset;
  unsigned Bits, Count;
};

void expandReplace(Expansion &E) {
  constexpr Field Fields[] = {{offsetof(TensorMap, Address), 64, 1},
                              {offsetof(TensorMap, LastDimension), 8, 1},
                              {offsetof(TensorMap, Box), 16, TensorMap::MaxRank},
                              {offsetof(TensorMap, LastIndices), 32, TensorMap::MaxRank},
                              {offsetof(TensorMap, Pitches), 64, TensorMap::MaxRank - 1},
                              {offsetof(TensorMap, Steps), 8, TensorMap::MaxRank},
                              {offsetof(TensorMap, Type), 8, 1},
                              {offsetof(TensorMap, Interleave), 8, 1},
                              {offsetof(TensorMap, Swizzle), 8, 1},
                              {offsetof(TensorMap, Atom), 8, 1},
                              {offsetof(TensorMap, FillsWithNan), 8, 1}};
  const Field &Named = Fields[E.needOneOf(
      {"global_address", "rank", "box_dim", "global_dim", "global_stride", "element_stride",
       "elemtype", "interleave_layout", "swizzle_mode", "swizzle_atomicity", "fill_mode"})];
  E.ignore({"tile", "b1024"});
  const Address Map = E.address(0, E.space());
  const uint64_t Index = Named.Count > 1 ? E.read(1, U32).constant().value_or(UINT64_MAX) : 0;
  if (Index >= TensorMap::MaxRank)
    E.fail("the dimension must be a constant below 5");
  Value New = E.read(1 + (Named.Count > 1), E.type());
  if (Named.Offset == offsetof(TensorMap, LastIndices))
    New = New - 1;
  // Libraries set a fifth stride, which no tensor has.
  if (Index < Named.Count)
    E.store(Map + static_cast<int64_t>(Named.Offset + Index * Named.Bits / 8),
            {New.resized(Named.Bits)});
}

/// A warp copies a map from shared to global memory, a word for each lane.
void expandPublish(Expansion &E) {
  E.ignore({"tensormap::generic", "sync", "aligned"});
  const Address To = E.address(0, E.space()), From = E.address(1, E.space());
  if (E.read(2, U32).constant() != sizeof(TensorMap))
    E.fail("a tensor map has 128 bytes");
  AccessMode Mode;
  takeOrder(E, Mode, Order::Release);
  const Value All = E.constant(32, UINT32_MAX), Zero = E.constant(32, 0);
  const Value Offset = E.lane() * sizeof(uint32_t);
  E.ballot(All, Zero);
  E.store(To + Offset, {E.load(From + Offset, 32)});
  E.ballot(All, Zero);
  E.emit(Action::Fence, 0, {}, {}, Mode);
}

} // namespace

Value readAddress(Expansion &E, size_t Position, Space Where) {
  return genericOf(E, E.address(Position, Where));
}

Value callAsync(Builder &B, AsyncForm Wanted, const AsyncArguments &Given) {
  Values Arguments(abi::AsyncOperandCount, B.constant(64, 0));
  for (const auto &[Which, Operand] : Given)
    Arguments[Which] = Operand.resized(64);
  Arguments.insert(Arguments.begin(),
                   {B.constant(32, std::bit_cast<uint32_t>(Wanted)), B.constant(32, UINT32_MAX)});
  return B.service(Service::Async, Arguments);
}

void waitForGroups(Expansion &E, abi::Groups Kind) {
  callAsync(E, {AsyncOp::WaitForGroups, Kind, flagIf(E.take("read"), abi::ReadsOnly)},
            {{abi::Amount, E.read(0, U32)}});
}

void completeTransfer(Expansion &E, const Address &Barrier, Value Bytes) {
  arrive(E, genericOf(E, Barrier), E.constant(32, 0), -Bytes, 0);
}

void expandCopy(Expansion &E) {
  E.needOneOf({"async"});
  if (E.take("prefetch"))
    return expandHint(E);
  const bool IsBulk = E.take("bulk");
  const abi::Groups Kind = IsBulk ? abi::BulkGroups : abi::SmallGroups;
  if (E.take("wait_group"))
    return waitForGroups(E, Kind);
  if (const std::optional<size_t> Waits = E.takeOneOf({"commit_group", "wait_all"})) {
    callAsync(E, {AsyncOp::Commit, Kind});
    if (*Waits)
      callAsync(E, {AsyncOp::WaitForGroups, Kind});
    return;
  }
  if (IsBulk)
    return expandBulkCopy(E);
  if (!E.take("mbarrier"))
    return expandSmallCopy(E);
  E.ignore({"arrive", "b64"});
  callAsync(E, {AsyncOp::ArriveAfterCopies, 0, flagIf(!E.take("noinc"), abi::KeepsCount)},
            {{abi::Mbarrier, readAddress(E, 0, E.space())}});
}

void expandMemoryBarrier(Expansion &E) {
  enum Kind : uint8_t { Arrive, Drop, Test, Try, Pending, Init, Invalidate, Expect, Complete };
  size_t Wanted = E.needOneOf({"arrive", "arrive_drop", "test_wait", "try_wait", "pending_count",
                               "init", "inval", "expect_tx", "complete_tx"});
  const uint8_t Flags = flagIf(E.take("relaxed"), abi::Relaxed);
  E.ignore({"b64", "acquire", "release", "cta", "cluster"});
  if (Wanted == Pending)
    return E.write(0, E.read(1, U64) & ((1U << abi::ArrivalBits) - 1));
  const Value Barrier = readAddress(E, Wanted < Pending, E.space()), None = E.constant(32, 0);
  if (Wanted <= Drop)
    expandArrive(E, Barrier, Flags | flagIf(Wanted == Drop, abi::Drops));
  else if (Wanted <= Try)
    expandWait(E, Barrier, Flags);
  else if (Wanted == Init)
    initialize(E, Barrier);
  else if (Wanted != Invalidate)
    arrive(E, Barrier, None, Wanted == Expect ? E.read(1, U32) : -E.read(1, U32), abi::Relaxed);
}

void expandLaunchControl(Expansion &E) {
  E.ignore({"b128"});
  if (!E.needOneOf({"try_cancel", "query_cancel"})) {
    E.ignore({"async"});
    E.needOneOf({"mbarrier::complete_tx::bytes"});
    const uint8_t Flags =
        abi::Loads | abi::Signals | flagIf(E.take("multicast::cluster::all"), abi::Multicasts);
    const Space Where = E.space();
    callAsync(E, {AsyncOp::CancelCluster, 0, Flags},
              {{abi::To, readAddress(E, 0, Where)}, {abi::Mbarrier, readAddress(E, 1, Where)}});
    return;
  }
  // The words of an abi::ClusterAnswer.
  const Values Answer = E.unpack(E.read(1, U32.resized(128)), 32);
  const size_t Asked = E.needOneOf({"get_first_ctaid::x", "get_first_ctaid::y",
                                    "get_first_ctaid::z", "is_canceled", "get_first_ctaid"});
  E.ignore({"pred", "b32", "v4"});
  if (Asked == Answer.size())
    E.writeAll(E.operand(0), Answer);
  else
    E.write(0, Asked == 3 ? differs(Answer[Asked], 0) : Answer[Asked]);
}

void expandTensorMap(Expansion &E) {
  E.needOneOf({"replace", "cp_fenceproxy"}) ? expandPublish(E) : expandReplace(E);
}

} // namespace waste::ptx
