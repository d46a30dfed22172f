#include "devrt/core/stream/Pool.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Order.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/stream/Submit.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Interprocess.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Contents.h"

#include <cstring>
#include <set>

namespace waste::stream {
namespace {

using memory::Origin;

struct Books {
  std::mutex Lock;
  std::map<uint64_t, std::shared_ptr<Pool>> Owners;
  std::set<uint64_t> BeingFreed;
};

Books &books() {
  static Books &TheBooks = *new Books;
  return TheBooks;
}

Origin originFor(const cudaMemPoolProps &Properties) {
  if (Properties.allocType == cudaMemAllocationTypeManaged)
    return Origin::Managed;
  return Properties.location.type == cudaMemLocationTypeDevice ? Origin::Pool : Origin::Pinned;
}

cudaError_t refuseFree(uint64_t Address, const std::string &Why) {
  report::submitFromHost(report::Kind::InvalidFree, "cudaFreeAsync is given a pointer " +
                                                        memory::describePlace(Address) + Why);
  return cudaErrorInvalidValue;
}

template <class Value> cudaError_t store(void *To, Value From) {
  std::memcpy(To, &From, sizeof From);
  return cudaSuccess;
}

/// Gives an allocation its place in a stream, for the checks.
class Acquisition final : public Operation {
public:
  Acquisition(uint64_t Address, uint64_t Size)
      : Operation(Nature::Instant), Address(Address), Size(Size) {}

  Result run() override { return {}; }
  std::string name() const override { return "cudaMallocAsync"; }
  void onQueued(const StreamRef &, uint64_t, const StepRef &Step) override {
    check::noteAllocation(Step, Address, Size);
  }

private:
  const uint64_t Address, Size;
};

} // namespace

/// Takes an allocation off its pool's books at once, and releases its memory when it runs.
class Release final : public Operation {
public:
  Release(const memory::Allocation &Old, bool IsInStream)
      : Operation(Nature::Instant), Address(Old.Range.Begin), Size(Old.Range.Size), From(Old.From),
        IsInStream(IsInStream) {
    const std::lock_guard Guard(books().Lock);
    books().BeingFreed.insert(Address);
    if (auto Entry = books().Owners.extract(Address)) {
      Owner = std::move(Entry.mapped());
      Owner->unreserve(Old.Range.Size);
    }
  }

  Result run() override {
    if (IsInStream)
      check::noteRelease(Address, Size);
    if (From == memory::Origin::Imported)
      memory::closeImport(Address);
    else
      memory::release(Address, From);
    if (Owner)
      Owner->trimToThreshold();
    const std::lock_guard Guard(books().Lock);
    books().BeingFreed.erase(Address);
    return {};
  }

  void skip(cudaError_t /*Fault*/) override { run(); }
  std::string name() const override { return "cudaFreeAsync"; }

private:
  const uint64_t Address, Size;
  const memory::Origin From;
  const bool IsInStream;
  std::shared_ptr<Pool> Owner;
};

bool Pool::isValid(const cudaMemPoolProps &Properties) {
  const cudaMemLocation &Where = Properties.location;
  const bool IsManaged = Properties.allocType == cudaMemAllocationTypeManaged;
  if (!IsManaged && Properties.allocType != cudaMemAllocationTypePinned)
    return false;
  if (Where.type == cudaMemLocationTypeDevice)
    return device::exists(Where.id);
  return Where.type == cudaMemLocationTypeHost || Where.type == cudaMemLocationTypeHostNuma ||
         (IsManaged && Where.type == cudaMemLocationTypeNone);
}

bool Pool::reserve(size_t Size) {
  const std::lock_guard Guard(Lock);
  if (Properties.maxSize != 0 &&
      Used + Size >
          std::max(Properties.maxSize, memory::roundUp(Properties.maxSize, ReservationStep)))
    return false;
  Used += Size;
  Reserved = std::max(Reserved, memory::roundUp(Used, ReservationStep));
  MostUsed = std::max(MostUsed, Used);
  MostReserved = std::max(MostReserved, Reserved);
  return true;
}

void Pool::unreserve(size_t Size) {
  const std::lock_guard Guard(Lock);
  Used -= Size;
}

cudaError_t Pool::allocate(size_t Size, const StreamRef &Target, void *&Result) {
  const bool IsOnDevice = Properties.location.type == cudaMemLocationTypeDevice;
  // It has no owner, since it outlives contexts on a GPU too.
  const memory::Allocation Wanted{.Range = {0, Size, nullptr, false},
                                  .From = originFor(Properties),
                                  .Device =
                                      IsOnDevice ? Properties.location.id : device::current()};
  uint64_t Address = memory::allocate(Wanted);
  if (Address == 0) {
    // A GPU would have used the memory of the frees that are queued.
    if (const cudaError_t Error = Scheduler::get().waitForAll(Wanted.Device))
      return Error;
    Address = memory::allocate(Wanted);
  }
  if (Address == 0 || !reserve(Size)) {
    memory::release(Address, Wanted.From);
    return cudaErrorMemoryAllocation;
  }
  if ((runOptions().Checks & CheckSync) && check::Step::MayBeUnordered &&
      memory::isDeviceAddress(Address))
    Scheduler::get().enqueue(Target, std::make_shared<Acquisition>(Address, Size));
  const std::lock_guard Guard(books().Lock);
  books().Owners[Address] = shared_from_this();
  Result = memory::pointerTo(Address);
  return cudaSuccess;
}

void Pool::trimTo(uint64_t BytesToKeep) {
  const std::lock_guard Guard(Lock);
  Reserved = memory::roundUp(std::max(Used, std::min(Reserved, BytesToKeep)), ReservationStep);
}

void Pool::trimToThreshold() {
  uint64_t BytesToKeep = 0;
  getAttribute(cudaMemPoolAttrReleaseThreshold, &BytesToKeep);
  trimTo(BytesToKeep);
}

cudaError_t Pool::getAttribute(cudaMemPoolAttr Which, void *Value) const {
  const std::lock_guard Guard(Lock);
  switch (Which) {
  case cudaMemPoolReuseFollowEventDependencies:
  case cudaMemPoolReuseAllowOpportunistic:
  case cudaMemPoolReuseAllowInternalDependencies:
    return store(Value, ReusePolicies[Which - 1]);
  case cudaMemPoolAttrReleaseThreshold:
    return store(Value, Threshold);
  case cudaMemPoolAttrReservedMemCurrent:
    return store(Value, Reserved);
  case cudaMemPoolAttrReservedMemHigh:
    return store(Value, MostReserved);
  case cudaMemPoolAttrUsedMemCurrent:
    return store(Value, Used);
  case cudaMemPoolAttrUsedMemHigh:
    return store(Value, MostUsed);
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t Pool::setAttribute(cudaMemPoolAttr Which, const void *Value) {
  const std::lock_guard Guard(Lock);
  switch (Which) {
  case cudaMemPoolReuseFollowEventDependencies:
  case cudaMemPoolReuseAllowOpportunistic:
  case cudaMemPoolReuseAllowInternalDependencies:
    return store(&ReusePolicies[Which - 1], *static_cast<const int *>(Value));
  case cudaMemPoolAttrReleaseThreshold:
    return store(&Threshold, *static_cast<const uint64_t *>(Value));
  case cudaMemPoolAttrReservedMemHigh:
  case cudaMemPoolAttrUsedMemHigh:
    if (*static_cast<const uint64_t *>(Value) != 0)
      return cudaErrorInvalidValue;
    return Which == cudaMemPoolAttrUsedMemHigh ? store(&MostUsed, Used)
                                               : store(&MostReserved, Reserved);
  default:
    return cudaErrorInvalidValue;
  }
}

bool Pool::isAtHome(int Device) const {
  return Properties.location.type == cudaMemLocationTypeDevice && Properties.location.id == Device;
}

cudaMemAccessFlags Pool::accessOf(int Device) const {
  const std::lock_guard Guard(Lock);
  if (const auto Entry = PeerAccess.find(Device); Entry != PeerAccess.end())
    return Entry->second;
  return isAtHome(Device) ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
}

cudaError_t Pool::setAccess(const cudaMemAccessDesc &Access) {
  const bool IsFull = Access.flags == cudaMemAccessFlagsProtReadWrite;
  if (Access.location.type != cudaMemLocationTypeDevice ||
      (!IsFull && Access.flags != cudaMemAccessFlagsProtNone &&
       Access.flags != cudaMemAccessFlagsProtRead))
    return cudaErrorInvalidValue;
  if (!device::exists(Access.location.id) || (isAtHome(Access.location.id) && !IsFull))
    return cudaErrorInvalidDevice;
  const std::lock_guard Guard(Lock);
  PeerAccess[Access.location.id] = Access.flags;
  return cudaSuccess;
}

std::shared_ptr<Pool> poolOf(const void *Pointer) {
  const std::lock_guard Guard(books().Lock);
  const auto Entry = books().Owners.find(memory::addressOf(Pointer));
  return Entry == books().Owners.end() ? nullptr : Entry->second;
}

cudaError_t freeInOrder(void *Pointer, const StreamRef &Target) {
  const uint64_t Address = memory::addressOf(Pointer);
  const std::optional<memory::Allocation> Old = memory::findAllocation(Address);
  if (!Old || Old->Range.Begin != Address || Old->isVariable())
    return refuseFree(Address, "");
  if (const std::lock_guard Guard(books().Lock); books().BeingFreed.contains(Address))
    return refuseFree(Address, ", which it has been given before");
  if (!poolOf(Pointer) && Old->From != Origin::Device && Old->From != Origin::Imported)
    return Old->isManaged() ? cudaErrorNotSupported : refuseFree(Address, "");
  return submit(Target, std::make_shared<Release>(*Old, /*IsInStream=*/true));
}

bool freeToPool(const void *Pointer) {
  const std::optional<memory::Allocation> Old = memory::findAllocation(memory::addressOf(Pointer));
  if (!Old || Old->Range.Begin != memory::addressOf(Pointer) ||
      (!poolOf(Pointer) && Old->From != Origin::Imported))
    return false;
  if (const std::lock_guard Guard(books().Lock); books().BeingFreed.contains(Old->Range.Begin))
    return false;
  Scheduler::get().afterQueuedWork(Old->Device,
                                   std::make_shared<Release>(*Old, /*IsInStream=*/false));
  return true;
}

} // namespace waste::stream
