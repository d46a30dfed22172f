#include "devrt/core/graph/GraphMemory.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Pool.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Memory.h"

#include <map>
#include <mutex>
#include <utility>

namespace waste::graph {
namespace {

struct Usage {
  uint64_t Allocated = 0;
  MemoryUse Counted;
};

struct State {
  std::recursive_mutex Lock; ///< A block's destructor takes it too.
  std::map<const void *, std::weak_ptr<Block>> Blocks;
  std::map<const void *, BlockRef> Allocated;
  std::map<int, Usage> Devices;

  void allocate(const BlockRef &New) {
    if (!Allocated.emplace(New->Pointer, New).second)
      return;
    auto &[Bytes, Counted] = Devices[New->Device];
    Bytes += New->Size;
    Counted.Current = std::max(Counted.Current, memory::roundUp(Bytes, stream::ReservationStep));
    Counted.MostUsed = std::max(Counted.MostUsed, Counted.Current);
    Counted.MostReserved = std::max(Counted.MostReserved, Counted.Current);
  }

  bool free(const BlockRef &Old) {
    const bool WasAllocated = Allocated.erase(Old->Pointer) != 0;
    if (WasAllocated)
      Devices[Old->Device].Allocated -= Old->Size;
    return WasAllocated;
  }
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

} // namespace

std::shared_ptr<Slab> Slab::create(size_t Size, int Device) {
  const uint64_t Address = memory::allocate(
      {.Range = {0, Size, nullptr, false}, .From = memory::Origin::Pool, .Device = Device});
  return Address == 0 ? nullptr : std::make_shared<Slab>(Address, Device);
}

Slab::~Slab() { memory::release(Address, memory::Origin::Pool); }

BlockRef Block::create(Piece Place, size_t Size) {
  char *Real = memory::findRegion(Place.Within->Address)->Memory + Place.Offset;
  void *Pointer = memory::pointerTo(memory::adopt({.Range = {0, Size, Real, false},
                                                   .From = memory::Origin::Pool,
                                                   .Device = Place.Within->Device,
                                                   .IsView = true}));
  if (!Pointer)
    return nullptr;
  auto New = std::make_shared<Block>(Pointer, Size, std::move(Place));
  const std::lock_guard Guard(state().Lock);
  state().Blocks[Pointer] = New;
  return New;
}

BlockRef Block::find(const void *Pointer) {
  const std::lock_guard Guard(state().Lock);
  const auto Entry = state().Blocks.find(Pointer);
  return Entry == state().Blocks.end() ? nullptr : Entry->second.lock();
}

Block::~Block() {
  const std::lock_guard Guard(state().Lock);
  state().Blocks.erase(Pointer);
  memory::release(memory::addressOf(Pointer), memory::Origin::Pool);
}

bool applyChanges(std::span<const MemoryChange> Changes, bool FreesFirst) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  std::map<const void *, bool> IsAllocated;
  for (const auto &[Subject, Allocates] : Changes) {
    const bool WasAllocated =
        All.Allocated.contains(Subject->Pointer) && !(Allocates && FreesFirst);
    bool &Now = IsAllocated.try_emplace(Subject->Pointer, WasAllocated).first->second;
    if (std::exchange(Now, Allocates) == Allocates)
      return false;
  }
  for (const auto &[Subject, Allocates] : Changes)
    if (Allocates)
      All.allocate(Subject);
    else
      All.free(Subject);
  return true;
}

std::optional<cudaError_t> freeBlock(const void *Pointer, const stream::StreamRef &Target) {
  const BlockRef Old = Block::find(Pointer);
  if (!Old)
    return std::nullopt;
  if (const std::lock_guard Guard(state().Lock); !state().free(Old))
    return cudaErrorInvalidValue;
  if (!Target)
    return cudaSuccess;
  return stream::submit(Target,
                        std::make_shared<Keeper>(std::vector<std::shared_ptr<const void>>{Old}));
}

std::set<uint64_t> idleSlabs() {
  const std::lock_guard Guard(state().Lock);
  std::set<uint64_t> Idle;
  for (const auto &[Pointer, Known] : state().Blocks)
    if (const BlockRef Each = Known.lock())
      Idle.insert(Each->Place.Within->Address);
  for (const auto &[Pointer, Each] : state().Allocated)
    Idle.erase(Each->Place.Within->Address);
  return Idle;
}

MemoryUse memoryUseOn(int Device) {
  const std::lock_guard Guard(state().Lock);
  return state().Devices[Device].Counted;
}

void trim(int Device) {
  const std::lock_guard Guard(state().Lock);
  Usage &Own = state().Devices[Device];
  Own.Counted.Current = memory::roundUp(Own.Allocated, stream::ReservationStep);
}

void resetHighMark(int Device, uint64_t MemoryUse::*Mark) {
  const std::lock_guard Guard(state().Lock);
  MemoryUse &Counted = state().Devices[Device].Counted;
  Counted.*Mark = Counted.Current;
}

} // namespace waste::graph
