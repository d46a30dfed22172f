// `tcgen05`. abi/TensorCoreABI.h has what the runtime is told, and exec/TensorCore.h what it does.
#include "devrt/base/abi/TensorCoreABI.h"
#include "devrt/ptx/instructions/Instructions.h"

#include <numeric>

namespace waste::ptx {
namespace {

using abi::AsyncOp, abi::ProductKind;
using Form = syntax::Operand::Form;

Value readTensorAddress(Expansion &E, size_t Position) {
  const Address At = E.address(Position, Space::Shared);
  return At.Base.resized(32) + static_cast<uint64_t>(At.Mode.Offset);
}

/// Only shared memory will do, so a GPU also takes a shared address where a generic one is due.
Value readSharedAddress(Expansion &E) {
  const Space Where = E.space();
  const Value Given = readAddress(E, 0, Where);
  return Where == Space::Shared
             ? Given
             : E.select(Given <= UINT32_MAX, E.service(Service::SharedBase) + Given, Given);
}

uint8_t takeGroup(Expansion &E) {
  return E.needOneOf({"cta_group::1", "cta_group::2"}) ? abi::InPairs : 0;
}

Value everyone(Expansion &E) { return E.constant(32, UINT32_MAX); }

void meet(Expansion &E) {
  E.ignore({"sync", "aligned"});
  E.ballot(everyone(E), E.constant(32, 0));
}

/// The first lane acts for the warp. Each block of a pair keeps its own account.
void expandForWarp(Expansion &E, const std::function<void()> &Action) {
  takeGroup(E);
  E.ignore({"b32"});
  meet(E);
  E.when(equals(E.lane(), 0), Action);
  meet(E);
}

void allocate(Expansion &E) {
  const AsyncArguments Given{{abi::To, readSharedAddress(E)}, {abi::Amount, E.read(1, U32)}};
  E.repeat([&] {
    const Value MustWait = equals(callAsync(E, {AsyncOp::AllocateColumns}, Given), 0);
    E.when(MustWait, [&] { E.service(Service::Yield); });
    return MustWait;
  });
}

/// Where the registers of `tcgen05.ld` and `tcgen05.st` lie.
class ColumnMove {
public:
  ColumnMove(Expansion &E, bool Stores)
      : E(E), Stores(Stores),
        Shape(
            static_cast<Kind>(E.needOneOf({"32x32b", "16x32bx2", "16x64b", "16x128b", "16x256b"}))),
        Spread(E.take(Stores ? "unpack::16b" : "pack::16b") ? 2 : 1) {
    const unsigned Repeats =
        1 << E.needOneOf({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
    Count = Repeats << (Shape > By64 ? Shape - By64 : 0);
    Columns = Spread * Repeats << (Shape > InHalves ? Shape - InHalves : 0);
    if (Count > 128)
      E.fail("'tcgen05' moves at most 128 registers");
  }

  void load() {
    const bool Reduces = E.take("red");
    const Type Of = E.type();
    const Address First = begin(1 + Reduces);
    Values Registers;
    for (unsigned Index = 0; Index < Count; ++Index) {
      const Address Cell = First + offsetOf(Index);
      const Value Low = E.load(Cell, 32);
      Registers.push_back(
          Spread == 1 ? Low : (Low & UINT16_MAX) | E.load(Cell + abi::ColumnBytes, 32) << 16);
    }
    end();
    E.writeAll(E.operand(0), Registers);
    if (Reduces)
      E.write(1, std::accumulate(
                     Registers.begin() + 1, Registers.end(), Registers[0],
                     takeReduction(E, E.needOneOf({"min", "max"}) ? Op::Max : Op::Min, Of)));
  }

  void store() {
    E.ignore({"b32"});
    const Values Registers = E.readAll(Shape == InHalves ? 2 : 1, U32, Count);
    const Address First = begin(0);
    for (unsigned Index = 0; Index < Count; ++Index) {
      const Address Cell = First + offsetOf(Index);
      E.store(Cell, {Spread == 1 ? Registers[Index] : Registers[Index] & UINT16_MAX});
      if (Spread == 2)
        E.store(Cell + abi::ColumnBytes, {Registers[Index] >> 16});
    }
    end();
  }

private:
  enum Kind : uint8_t { ByLanes, InHalves, By64, By128, By256 };

  /// Returns the address of the thread's first cell.
  Address begin(size_t Position) {
    const Value Named = E.shuffle(everyone(E), readTensorAddress(E, Position), 0), Lane = E.lane();
    auto Locate = [&](Value At) {
      return callAsync(E,
                       {Stores ? AsyncOp::StoreColumns : AsyncOp::LoadColumns,
                        static_cast<uint8_t>(Shape == ByLanes ? 32 : 16)},
                       {{abi::From, At}, {abi::Amount, E.constant(32, Columns)}})
          .resized(32);
    };
    Value Corner = Locate(Named), Row = Lane, Column = E.constant(32, 0);
    if (Shape == InHalves) {
      Corner = E.select(Lane < 16, Corner, Locate(Named + E.read(Position + 1, U32)));
      Row = Lane & 15;
    } else if (Shape == By64) {
      Row = Lane / 4 + (Lane & 1) * 8;
      Column = Lane >> 1 & 1;
    } else if (Shape != ByLanes) {
      Row = Lane / 4;
      Column = (Lane & 3) * (Shape == By256 ? 2 : 1);
    }
    return {Corner + (Row * abi::CellBytes + Column * (uint64_t{Spread} * abi::ColumnBytes)),
            {0, Space::Shared}};
  }

  void end() {
    callAsync(E, {AsyncOp::EndAccess});
    meet(E);
  }

  /// From the thread's first cell.
  int64_t offsetOf(unsigned Register) const {
    const unsigned Row = Shape == By128 ? Register % 2 : Shape == By256 ? Register / 2 % 2 : 0;
    const unsigned Column = Shape == By64    ? 2 * Register
                            : Shape == By128 ? Register / 2 * 4
                            : Shape == By256 ? Register / 4 * 8 + Register % 2
                                             : Register;
    return Row * 8 * abi::CellBytes + Column * Spread * abi::ColumnBytes;
  }

  Expansion &E;
  const bool Stores;
  const Kind Shape;
  const unsigned Spread; ///< The cells of one register.
  unsigned Count, Columns;
};

ProductKind takeKind(Expansion &E) {
  const size_t Named = E.needOneOf({"kind::f16", "kind::tf32", "kind::f8f6f4", "kind::i8",
                                    "kind::mxf8f6f4", "kind::mxf4", "kind::mxf4nvf4"});
  constexpr auto FirstScaled = static_cast<size_t>(ProductKind::ScaledF8f6f4);
  if (Named < FirstScaled)
    return static_cast<ProductKind>(Named);
  return static_cast<ProductKind>(FirstScaled + takeScaleCount(E, Named - FirstScaled));
}

void multiply(Expansion &E) {
  const ProductKind Kind = takeKind(E);
  const bool AIsInColumns = E.operand(1).Kind == Form::Brackets, IsSparse = E.take("sp");
  const bool KeepsWeights = E.take("ws"), IsScaled = Kind >= ProductKind::ScaledF8f6f4;
  const uint8_t Flags = takeGroup(E) | flagIf(AIsInColumns, abi::AIsInColumns) |
                        flagIf(IsSparse, abi::AIsSparse) | flagIf(KeepsWeights, abi::KeepsWeights) |
                        flagIf(AIsInColumns && E.take("ashift"), abi::ShiftsA);
  if (KeepsWeights && (IsScaled || (Flags & abi::InPairs)))
    E.fail("'tcgen05.mma.ws' takes neither scales nor a pair of blocks");
  E.ignore({"collector::*"});

  size_t Next = 3;
  const Value Metadata = IsSparse ? readTensorAddress(E, Next++) : E.constant(32, 0);
  AsyncArguments Given{{abi::SumsAndShape, E.pack({readTensorAddress(E, 0), E.read(Next++, U32)})},
                       {abi::FirstFactor, AIsInColumns ? readTensorAddress(E, 1) : E.read(1, U64)},
                       {abi::SecondFactor, E.read(2, U64)}};
  Values Extras;
  if (IsScaled) {
    Extras = {readTensorAddress(E, Next), readTensorAddress(E, Next + 1)};
    Next += 2;
  } else if (!KeepsWeights && E.operand(Next).Kind == Form::Braces) {
    Extras = E.readAll(Next++, U32, Flags & abi::InPairs ? 8 : 4);
  }
  Value Input = E.read(Next++, Pred).resized(32);
  if (Next < E.operandCount() && KeepsWeights)
    Extras = E.unpack(E.read(Next, U64), 32);
  else if (Next < E.operandCount() && Kind <= ProductKind::Tf32)
    Input = Input * ((E.read(Next, U32) & 15) + 1);
  Given.emplace_back(abi::MetadataAndInput, E.pack({Metadata, Input}));
  for (size_t Word = 0; Word < Extras.size(); Word += 2)
    Given.emplace_back(abi::ProductExtras + Word / 2, E.pack({Extras[Word], Extras[Word + 1]}));
  callAsync(E, {AsyncOp::MultiplyIntoColumns, static_cast<uint8_t>(Kind), Flags}, Given);
}

void copy(Expansion &E) {
  using enum abi::CopyShape;
  constexpr abi::CopyShape Shapes[] = {Wide128, Wide4, Narrow128, Narrow64Apart, Narrow32};
  abi::CopyShape Shape =
      Shapes[E.needOneOf({"128x256b", "4x256b", "128x128b", "64x128b", "32x128b"})];
  if (Shape == Narrow32)
    E.needOneOf({"warpx4"});
  if (Shape == Narrow64Apart && E.needOneOf({"warpx2::02_13", "warpx2::01_23"}))
    Shape = Narrow64Together;
  callAsync(E, {AsyncOp::CopyToColumns, static_cast<uint8_t>(Shape), takeGroup(E)},
            {{abi::To, readTensorAddress(E, 0)},
             {abi::From, E.read(1, U64)},
             {abi::Amount, E.constant(32, takePackedBits(E))}});
}

void commit(Expansion &E) {
  takeGroup(E);
  E.needOneOf({"mbarrier::arrive::one"});
  E.ignore({"b64"});
  const bool Multicasts = E.take("multicast::cluster");
  callAsync(E, {AsyncOp::ArriveAfterProducts, 0, flagIf(Multicasts, abi::Multicasts)},
            {{abi::Mbarrier, readSharedAddress(E)},
             {abi::Ranks, Multicasts ? E.read(1, U16) : E.constant(16, 0)}});
}

void wait(Expansion &E, abi::Groups Kind) {
  callAsync(E, {AsyncOp::Commit, Kind});
  callAsync(E, {AsyncOp::WaitForGroups, Kind});
  meet(E);
}

} // namespace

void expandTensorCore(Expansion &E) {
  // All that the fences order is in order here.
  if (E.takeOneOf({"fence::before_thread_sync", "fence::after_thread_sync"}))
    return;
  if (const std::optional<size_t> Stores = E.takeOneOf({"wait::ld", "wait::st"}))
    return wait(E, *Stores ? abi::ColumnStores : abi::ColumnLoads);
  if (E.take("ld"))
    return ColumnMove(E, false).load();
  if (E.take("st"))
    return ColumnMove(E, true).store();
  if (E.take("alloc"))
    return expandForWarp(E, [&] { allocate(E); });
  if (E.take("dealloc"))
    return expandForWarp(E, [&] {
      callAsync(E, {AsyncOp::FreeColumns},
                {{abi::From, E.read(0, U32)}, {abi::Amount, E.read(1, U32)}});
    });
  if (E.take("relinquish_alloc_permit"))
    return expandForWarp(E, [&] { callAsync(E, {AsyncOp::GiveUpAllocating}); });
  if (E.take("commit"))
    return commit(E);
  if (E.take("cp"))
    return copy(E);
  if (!E.needOneOf({"mma", "shift"}))
    return multiply(E);
  E.needOneOf({"down"});
  callAsync(E, {AsyncOp::ShiftColumns, 0, takeGroup(E)}, {{abi::To, readTensorAddress(E, 0)}});
}

} // namespace waste::ptx
