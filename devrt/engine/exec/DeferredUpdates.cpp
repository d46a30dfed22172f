#include "devrt/engine/exec/DeferredUpdates.h"

#include "devrt/engine/exec/BlockRunner.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace waste::exec {
namespace {

using abi::Update;

/// Enough for the bins of most histograms, and half of a first-level cache.
constexpr size_t TableSize = 1024;

template <class Word> Word joined(Update Operation, Word X, Word Y) {
  using Signed = std::make_signed_t<Word>;
  switch (Operation) {
  case Update::Add:
    return X + Y;
  case Update::And:
    return X & Y;
  case Update::Or:
    return X | Y;
  case Update::Xor:
    return X ^ Y;
  case Update::Min:
    return std::min<Signed>(X, Y);
  case Update::Max:
    return std::max<Signed>(X, Y);
  case Update::UnsignedMin:
    return std::min(X, Y);
  case Update::UnsignedMax:
    return std::max(X, Y);
  }
  __builtin_unreachable();
}

template <class Word> void update(Word &Place, Update Operation, Word Operand) {
  const std::atomic_ref Shared(Place);
  if (Operation == Update::Add) {
    Shared.fetch_add(Operand, std::memory_order_relaxed);
    return;
  }
  Word Old = Shared.load(std::memory_order_relaxed);
  while (joined(Operation, Old, Operand) != Old &&
         !Shared.compare_exchange_weak(Old, joined(Operation, Old, Operand),
                                       std::memory_order_relaxed)) {
  }
}

} // namespace

void DeferredUpdates::Pending::make() const {
  if (Size == sizeof(uint32_t))
    update<uint32_t>(*reinterpret_cast<uint32_t *>(Real), Operation, Operand);
  else
    update(*reinterpret_cast<uint64_t *>(Real), Operation, Operand);
}

void DeferredUpdates::add(char *Real, uint64_t Operand, Update Operation, uint32_t Size) {
  Table.resize(TableSize);
  // The higher bits keep apart the same element of arrays that are aligned alike.
  const uintptr_t Element = std::bit_cast<uintptr_t>(Real) >> std::countr_zero(Size);
  const size_t Index = (Element + Element / TableSize * 0x9e3779b1 / 0x400000) % TableSize;
  Pending &Held = Table[Index];
  if (Held.Real == Real && Held.Operation == Operation) {
    Held.Operand = joined(Operation, Held.Operand, Operand);
    return;
  }
  const Pending Next{Real, Operand, Operation, Size};
  if (isExcluded(Real))
    return Next.make();
  if (Held.Real)
    Held.make();
  else
    Used.push_back(Index);
  __builtin_prefetch(Real);
  Held = Next;
}

void DeferredUpdates::flush() {
  for (const uint32_t Index : Used)
    std::exchange(Table[Index], {}).make();
  Used.clear();
}

bool DeferredUpdates::isExcluded(const char *Real) const {
  return ExcludedCount > Excluded.size() ||
         std::ranges::any_of(std::span(Excluded).first(ExcludedCount), [&](auto Memory) {
           return std::bit_cast<uintptr_t>(Real) - std::bit_cast<uintptr_t>(Memory.data()) <
                  Memory.size();
         });
}

void DeferredUpdates::addExcluded(std::span<const char> Memory) {
  if (std::ranges::any_of(std::span(Excluded).first(ExcludedCount), [&](auto Known) {
        return Known.data() == Memory.data() && Known.size() == Memory.size();
      }))
    return;
  flush();
  if (ExcludedCount < Excluded.size())
    Excluded[ExcludedCount] = Memory;
  ++ExcludedCount;
}

extern "C" void __wasteDeferUpdate(char *Real, uint64_t Operand, uint32_t Operation,
                                   uint32_t Size) {
  BlockRunner::running()->Deferred.add(Real, Operand, static_cast<Update>(Operation), Size);
}

} // namespace waste::exec
