#include "devrt/memory/DeviceHeap.h"

#include "devrt/base/options/Options.h"
#include "devrt/base/platform/PerWorker.h"
#include "devrt/memory/Capacity.h"
#include "devrt/memory/Owner.h"
#include "devrt/memory/WrittenBytes.h"

#include <algorithm>
#include <utility>

namespace waste::memory {

constexpr uint64_t CreditStep = uint64_t{32} << 10;
constexpr uint64_t Alignment = 16;

static bool hasWrittenBytes() { return (runOptions().Checks & CheckInit) != 0; }

/// A block's WrittenBytes follow it.
static uint64_t realSizeFor(uint64_t Size) {
  return roundUp(Size, Alignment) + (hasWrittenBytes() ? WrittenBytes::roomFor(Size) : 0);
}

uint64_t DeviceHeap::Part::allocate(uint64_t Size) {
  Region Range{0, Size, Real.obtain(realSizeFor(Size)), false};
  if (!Range.Memory)
    return 0;
  if (hasWrittenBytes())
    Range.Written = reinterpret_cast<uint64_t *>(Range.Memory + roundUp(Size, Alignment));
  const uint64_t Begin = Addresses.add(
      {.Range = Range, .From = Origin::Heap, .OwnedBy = Lender, .Device = Lender->Device});
  if (Begin == 0)
    Real.giveBack(Range.Memory, realSizeFor(Size));
  else
    Credit -= Size;
  return Begin;
}

void DeviceHeap::Part::repay() {
  if (Owner *Old = std::exchange(Lender, nullptr))
    Old->HeapUsed -= std::exchange(Credit, 0);
}

std::optional<Allocation> DeviceHeap::findNearest(uint64_t Address) const {
  const Part *Home = partAt(Address);
  return Home ? Home->Addresses.findNearest(Address) : std::nullopt;
}

std::vector<Allocation> DeviceHeap::listLive() const {
  std::vector<Allocation> Live;
  for (Part *Each : Parts) {
    if (!Each)
      continue;
    const std::lock_guard Guard(Each->Lock);
    for (const uint64_t Begin : Each->Addresses.listLive())
      Live.push_back(*Each->Addresses.findNearest(Begin));
  }
  return Live;
}

uint64_t DeviceHeap::allocate(Owner &Own, uint64_t Size) {
  const unsigned Number = platform::WorkerNumber % MostParts;
  if (Part *Home = Parts[Number]) {
    const std::lock_guard Guard(Home->Lock);
    if (Home->Lender == &Own && Home->Credit >= Size)
      return Home->allocate(Size);
  }
  return Size > machineMemory() ? 0 : borrowAndAllocate(Number, Own, Size);
}

uint64_t DeviceHeap::borrowAndAllocate(unsigned Number, Owner &Own, uint64_t Size) {
  std::unique_lock Common(CommonLock);
  const auto Left = [&] { return Own.HeapLimit - Own.HeapUsed; };
  if (Left() < Size)
    callInCredit(Own);
  if (Left() < Size)
    return 0;
  try {
    if (!Parts[Number])
      Parts[Number] = new Part(Base + (uint64_t{Number} << (SlotSizeLog2 + SlotCountLog2)),
                               std::min(workerCount(), MostParts));
  } catch (const std::bad_alloc &) {
    return 0;
  }
  Part &Home = *Parts[Number];
  const std::lock_guard Guard(Home.Lock);
  Home.repay();
  Home.Lender = &Own;
  Home.Credit = std::min(Left(), Size + CreditStep);
  Own.HeapUsed += Home.Credit;
  Common.unlock();
  return Home.allocate(Size);
}

void DeviceHeap::callInCredit(Owner &Own) {
  for (Part *Each : Parts) {
    if (!Each)
      continue;
    const std::lock_guard Guard(Each->Lock);
    if (Each->Lender == &Own)
      Each->repay();
  }
}

std::optional<Region> DeviceHeap::release(uint64_t Begin) {
  Part *Home = partAt(Begin);
  if (!Home)
    return std::nullopt;
  std::unique_lock Guard(Home->Lock);
  const std::optional<Allocation> Old = Home->Addresses.findNearest(Begin);
  if (!Old || Old->IsFreed || Old->Range.Begin != Begin)
    return std::nullopt;
  Home->Addresses.markFreed(Begin);
  Home->Real.giveBack(Old->Range.Memory, realSizeFor(Old->Range.Size));
  if (Home->Lender == Old->OwnedBy) {
    Home->Credit += Old->Range.Size;
    return Old->Range;
  }
  Guard.unlock();
  const std::lock_guard Common(CommonLock);
  Old->OwnedBy->HeapUsed -= Old->Range.Size;
  return Old->Range;
}

void DeviceHeap::releaseAll(Owner &Own) {
  if (setLimit(Own, Owner::DefaultHeapLimit))
    return;
  for (const Allocation &Block : listLive())
    if (Block.OwnedBy == &Own)
      release(Block.Range.Begin);
  setLimit(Own, Owner::DefaultHeapLimit);
}

uint64_t DeviceHeap::limit(const Owner &Own) {
  const std::lock_guard Common(CommonLock);
  return Own.HeapLimit;
}

bool DeviceHeap::setLimit(Owner &Own, uint64_t Bytes) {
  const std::lock_guard Common(CommonLock);
  callInCredit(Own);
  if (Own.HeapUsed != 0)
    return false;
  Own.HeapLimit = Bytes;
  return true;
}

} // namespace waste::memory
