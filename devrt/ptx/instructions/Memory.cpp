// Loads, stores, atomics, fences, and the conversions of addresses.
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <bit>

namespace waste::ptx {
namespace {

/// Takes the hints for caches, and the operand at Position that one of them adds.
void takeCacheHints(Expansion &E, size_t Position) {
  if (E.take("L2::cache_hint"))
    E.read(Position, U64);
  E.ignore({"L1::*", "L2::*", "ca", "cs", "lu", "wb", "wt", "nc", "mmio"});
}

/// Programs publish a value and its flag with one such access, so it must not be split.
bool isIndivisible(const AccessMode &Mode, Type Of, unsigned Count) {
  return Mode.Ordering != Order::Weak && Count > 1 && Of.bits() * Count <= 128;
}

/// Does any update by comparing and swapping.
Value updateInLoop(Expansion &E, const Address &At, unsigned Bits,
                   const std::function<Value(Value)> &Next) {
  // The first attempt is a guess, which serves as the load.
  Value Old = E.variable(E.constant(Bits, 0));
  E.repeat([&] {
    Value Found = E.atomic(Update::CompareExchange, At, {Old, Next(Old)});
    Value Failed = differs(Found, Old);
    E.assign(Old, Found);
    return Failed;
  });
  return Old;
}

Value combineSmallFloats(Expansion &E, Op Id, Type Of, Value X, Value Y) {
  Values Left = E.unpack(X, Of.ElementBits), Right = E.unpack(Y, Of.ElementBits);
  for (size_t I = 0; I < Left.size(); ++I)
    Left[I] = narrowFloat(
        E.compute(Id, F32, {widenFloat(Left[I], Of.element()), widenFloat(Right[I], Of.element())}),
        Of.element());
  return E.pack(Left);
}

Value toShared(Expansion &E, Value Generic) {
  return (Generic.resized(64) - E.service(Service::SharedBase)).resized(32);
}

Value fromShared(Expansion &E, Value Shared) {
  return E.service(Service::SharedBase) + Shared.resized(64);
}

void expandClear(Expansion &E, Space Where) {
  E.ignore({"weak"});
  if (E.read(2, U64).constant() != 0)
    E.fail("'st.bulk' stores only zeros");
  callAsync(E, {abi::AsyncOp::Clear},
            {{abi::To, readAddress(E, 0, Where)}, {abi::Amount, E.read(1, U64)}});
}

/// Sixteen times the stack that a GPU gives a thread unless it is asked for more.
constexpr uint32_t StackSize = 16 << 10, StackAlignment = 8;

const Expansion::DynamicStack &stackOf(Expansion &E) {
  if (!E.Stack)
    E.refuse("the instruction " + quoted(E.opcode()) + " outside whole modules");
  return *E.Stack;
}

} // namespace

void reserveStack(Expansion &E, const std::vector<syntax::Statement> &Body) {
  if (std::ranges::none_of(Body, [](const syntax::Statement &Each) {
        const auto *Written = std::get_if<syntax::Instruction>(&Each.Is);
        return Written && (Written->Opcode == "alloca" || Written->Opcode.starts_with("stack"));
      }))
    return;
  E.Stack = {static_cast<uint32_t>(E.function().Locals.size()), E.variable(E.constant(64, 0))};
  E.function().Locals.push_back({StackSize, StackAlignment, false});
}

void expandAllocate(Expansion &E) {
  auto [Local, Used] = stackOf(E);
  Value Size = E.read(1, E.type()).resized(64);
  uint64_t Alignment =
      E.operandCount() > 2 ? E.read(2, U32).constant().value_or(0) : StackAlignment;
  if (!std::has_single_bit(Alignment))
    E.fail("the alignment must be a constant power of two");
  Value Base = E.emitOne(Action::LocalAddress, Local, {}, 64);
  Value Start = Used + (-(Base + Used) & (Alignment - 1)), End = Start + Size;
  E.when(~((Size <= StackSize) & (End <= StackSize)), [&] { E.service(Service::Trap); });
  E.write(0, Base + Start);
  E.assign(Used, End);
}

void expandSaveStack(Expansion &E) { E.write(0, stackOf(E).Used.resized(E.type().bits())); }

void expandRestoreStack(Expansion &E) {
  E.assign(stackOf(E).Used, E.read(0, E.type()).resized(64));
}

void takeOrder(Expansion &E, AccessMode &Mode, Order Otherwise) {
  std::optional<size_t> Written =
      E.takeOneOf({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
  Mode.Ordering = Written ? static_cast<Order>(*Written) : Otherwise;
  Mode.HasBlockScope = E.takeOneOf({"cta", "cluster", "gpu", "sys", "gl"}) == 0;
}

void expandLoad(Expansion &E) {
  Address From = E.address(1, E.space());
  // Programs poll with the loads that bypass a cache, so those must not be hoisted out of a loop.
  takeOrder(E, From.Mode, E.takeOneOf({"cg", "cv"}) ? Order::Volatile : Order::Weak);
  From.Mode.IsReadOnly = E.take("nc");
  takeCacheHints(E, 2);
  unsigned Count = E.vectorLength();
  Type Of = E.type();
  E.writeAll(E.operand(0),
             isIndivisible(From.Mode, Of, Count)
                 ? E.unpack(E.load(From, Of.bits() * Count), Of.bits())
                 : E.load(From, Of.bits(), Count),
             Of);
}

void expandStore(Expansion &E) {
  bool IsAsynchronous = E.take("async"), Signals = E.take("mbarrier::complete_tx::bytes");
  Space Where = E.space();
  if (E.take("bulk"))
    return expandClear(E, Where);
  Address To = E.address(0, Where);
  // Such a store is the other half of a poll. Before sm_70, CUB hands a tile's sum over with one.
  takeOrder(E, To.Mode, E.take("cg") ? Order::Volatile : Order::Weak);
  takeCacheHints(E, 2);
  unsigned Count = E.vectorLength();
  Type Of = E.type();
  Values Data = E.readAll(1, Of, Count);
  // A store of 256 bits may leave elements out.
  const std::vector<syntax::Operand> &Parts = E.operand(1).Parts;
  if (Count > 1 && std::ranges::count(Parts, "_", &syntax::Operand::Name)) {
    for (unsigned I = 0; I < Count; ++I)
      if (Parts[I].Name != "_")
        E.store(To + I * Of.bits() / 8, {Data[I]});
    return;
  }
  E.store(To, isIndivisible(To.Mode, Of, Count) ? Values{E.pack(Data)} : Data);
  if (IsAsynchronous && Signals)
    completeTransfer(E, E.address(2, Where), E.constant(32, Count * Of.bits() / 8));
}

std::function<Value(const Address &, Value)> takeAtomicUpdate(Expansion &E, Type Of) {
  enum Kind : uint8_t { Add, Min, Max, Increment, Decrement, And, Or, Xor, Exchange };
  size_t Wanted = E.needOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch"});
  E.ignore({"noftz"});
  if (Of.bits() < 16 || (Of.bits() > 64 && Wanted != Exchange) || (Of.isFloat() && Wanted > Max))
    E.fail("the instruction does not take this type");
  return [&E, Of, Wanted](const Address &At, Value Operand) {
    if (Wanted == Increment || Wanted == Decrement)
      return updateInLoop(E, At, Of.bits(), [&](Value Old) {
        return E.compute(Wanted == Increment ? Op::WrappingIncrement : Op::WrappingDecrement, Of,
                         {Old, Operand});
      });
    if (Wanted == Add && (Of == F32 || Of == F64))
      return E.atomic(Update::FloatAdd, At, {Operand});
    if (Of.isFloat())
      return updateInLoop(E, At, Of.bits(), [&](Value Old) {
        constexpr Op Ids[] = {Op::Add, Op::Min, Op::Max};
        return combineSmallFloats(E, Ids[Wanted], Of, Old, Operand);
      });
    constexpr Update Bitwise[] = {Update::And, Update::Or, Update::Xor, Update::Exchange};
    Update How = Wanted == Min   ? (Of.isSigned() ? Update::SignedMin : Update::UnsignedMin)
                 : Wanted == Max ? (Of.isSigned() ? Update::SignedMax : Update::UnsignedMax)
                 : Wanted == Add ? Update::Add
                                 : Bitwise[Wanted - And];
    return E.atomic(How, At, {Operand});
  };
}

void expandAtomic(Expansion &E) {
  size_t First = E.opcode() == "atom";
  bool Signals = E.take("async") && E.take("mbarrier::complete_tx::bytes");
  Space Where = E.space();
  Address At = E.address(First, Where);
  takeOrder(E, At.Mode, Order::Relaxed);
  unsigned Count = E.vectorLength();
  Type Of = E.type();
  if (Of.bits() >= 16 && First && E.take("cas"))
    return E.write(0, E.atomic(Update::CompareExchange, At, {E.read(2, Of), E.read(3, Of)}));

  takeCacheHints(E, First + 2);
  auto Apply = takeAtomicUpdate(E, Of);
  Values Data = E.readAll(First + 1, Of, Count);
  for (unsigned I = 0; I < Count; ++I)
    Data[I] = Apply(At + I * Of.bits() / 8, Data[I]);
  if (First)
    E.writeAll(E.operand(0), Data, Of);
  if (Signals)
    completeTransfer(E, E.address(2, Where), E.constant(32, Of.bits() / 8));
}

void expandFence(Expansion &E) {
  // All that a proxy fence orders is in order here, but the checks miss one for shared memory.
  if (E.take("proxy")) {
    if (E.takeOneOf({"async", "async::generic"}) && !E.take("global"))
      callAsync(E, {abi::AsyncOp::ProxyFence});
    return expandHint(E);
  }
  AccessMode Mode;
  takeOrder(E, Mode, E.opcode() == "membar" ? Order::Sequential : Order::Both);
  E.ignore({"mbarrier_init", "sync_restrict::*"});
  if (Mode.Ordering < Order::Acquire)
    E.fail("a fence cannot have this order");
  E.emit(Action::Fence, 0, {}, {}, Mode);
}

void expandHint(Expansion &E) {
  E.ignore({"*"});
  if (E.operandCount())
    E.operand(E.operandCount() - 1);
}

void expandCreatePolicy(Expansion &E) {
  E.write(0, E.constant(64, 0));
  expandHint(E);
}

void expandConvertAddress(Expansion &E) {
  bool IsToSpace = E.take("to");
  Space Where = E.space();
  Type Of = E.type();
  if (Of.bits() < 64 && !(IsToSpace && Where == Space::Shared))
    E.refuse("32-bit generic addresses");
  Value X = E.read(1, U64);
  if (Where == Space::Shared)
    X = IsToSpace ? toShared(E, X) : fromShared(E, X);
  E.write(0, X);
}

void expandIsInSpace(Expansion &E) {
  // As Service::AddressSpace numbers them.
  constexpr Space Spaces[] = {Space::Global, Space::Shared, Space::Constant, Space::Local,
                              Space::Parameter};
  size_t Wanted = std::ranges::find(Spaces, E.space()) - Spaces;
  E.write(0, equals(E.service(Service::AddressSpace, {E.read(1, U64)}), Wanted));
}

/// The shared memories of a cluster's blocks lie one after another, in the order of their ranks.
void expandClusterAddress(Expansion &E) {
  bool IsGeneric = E.space() == Space::Generic;
  Value Given = E.read(1, E.type());
  Value Shared = IsGeneric ? toShared(E, Given) : Given.resized(32);
  Value Stride = E.fact(abi::SharedStride);
  if (E.opcode() == "getctarank")
    return E.write(0, Shared / Stride);
  Value Within = Shared % Stride, Mapped = Within + E.read(2, U32) * Stride;
  E.write(0, IsGeneric ? fromShared(E, Mapped) : Mapped);
}

} // namespace waste::ptx
