// What a running kernel tells those who watch it. Every engine raises these same events, a warp or
// a part of one at a time.
//
// Each worker has observers of its own, which get its events in the order that they occur. A
// cluster stays on one worker, so only what concerns global memory is shared between threads.
#pragma once

#include "devrt/engine/exec/Attendance.h"
#include "devrt/engine/exec/KernelMemory.h"

#include <bit>
#include <functional>
#include <span>

namespace waste::exec {

inline bool isAccess(const abi::EventSite &Site) { return Site.Kind <= abi::Event::Update; }

struct AsyncEvent;

struct Event {
  BlockRunner &Block;
  const abi::EventSite &Site;
  uint32_t Warp, Lanes;
  const uint64_t *First, *Second; ///< The operands, by lane.
  bool IsScalar = false;          ///< The warp's other lanes raise theirs separately.

  unsigned firstLane() const { return std::countr_zero(Lanes); }
  uint32_t threadOf(unsigned Lane) const { return Warp * abi::WarpSize + Lane; }
};

/// Neighbouring lanes that access evenly spaced elements of one region.
struct Run {
  const KernelRegion *Region;
  uint64_t Offset; ///< In the region.
  uint32_t Size;   ///< For each lane.
  /// At least Size, and the same in all of an event's runs of several lanes. Or else 0, if all
  /// lanes read or update one element.
  uint32_t Stride;
  uint8_t FirstLane, LaneCount;

  uint64_t address() const { return Region->Begin + Offset; }
  uint32_t lanes() const { return UINT32_MAX >> (abi::WarpSize - LaneCount) << FirstLane; }
  /// From its first to its last, with any gaps.
  uint64_t bytes() const { return uint64_t{Stride} * (LaneCount - 1) + Size; }
  /// The first lane that accesses the byte at this offset in the region.
  unsigned laneAt(uint64_t Byte) const {
    return FirstLane + (Stride ? (Byte - Offset) / Stride : 0);
  }
  Run ofLane(unsigned Index) const {
    return {Region, Offset + uint64_t{Index} * Stride,       Size,
            Size,   static_cast<uint8_t>(FirstLane + Index), 1};
  }
  /// Calls Visit with runs that have no gaps.
  template <class Visitor> void forEachRange(Visitor Visit) const {
    if (Stride <= Size)
      return Visit(*this);
    for (unsigned Index = 0; Index < LaneCount; ++Index)
      Visit(ofLane(Index));
  }
};

/// For a site that is abi::AloneInGlobal: whether the kernel has a pointer to write Region through.
bool mayBeWritten(const Event &Read, const KernelRegion &Region);

class Observer {
public:
  virtual ~Observer() = default;

  /// Asked once for each site. It gets no event from a site that it does not heed.
  virtual bool heeds(const abi::EventSite &) const { return true; }
  /// Whether it never needs this site's accesses within Region. The answer must be quick.
  virtual bool ignores(const Event &, const KernelRegion &) { return false; }
  /// Whether it can do without further ones: until the next block starts if that is shared memory,
  /// and otherwise for the rest of the launch. It is asked only of sites that are alone, as their
  /// traits say, and seldom enough that it may look at all of Region.
  virtual bool overlooks(const Event &, const KernelRegion &) { return false; }

  virtual void onBlockStart(BlockRunner & /*Block*/) {}
  /// Not for the blocks that are alive when a launch fails.
  virtual void onBlockEnd(BlockRunner & /*Block*/) {}
  /// Runs leaves out what is not valid, and the thread's own memory.
  virtual void onAccess(const Event &, std::span<const Run> /*Runs*/) {}
  /// abi::Event::Publish, whatever it heeds.
  virtual void onPublish(const Event &) {}
  /// Whatever it heeds.
  virtual void onAsync(const AsyncEvent &) {}
  virtual void onBranch(const Event &) {}
  /// Any other abi::Event. See abi::Attendance for those that may be left out.
  virtual void onOrder(const Event &) {}
  // Both come once for a meeting, while those who met still count as waiting, unless a whole warp
  // came at once.
  virtual void onBarrierOpens(const Event & /*FirstToLeave*/) {}
  virtual void onLanesMeet(const Event & /*FirstToLeave*/, uint32_t /*Group*/, uint32_t /*Mask*/) {}
  /// All the worker's blocks have been waiting for a while.
  virtual void onPause() {}
};

using Observers = std::vector<std::unique_ptr<Observer>>;

/// Makes the observers of one worker, on the thread that runs the launch. It owns what the workers
/// share, and is destroyed after their observers.
using Watch = std::function<Observers()>;

/// A T for each block or cluster that is alive on one worker, by the number of its runner.
template <class T> class PerRunner {
public:
  T &operator[](const BlockRunner &Block) { return (*this)[Block.slot()]; }
  T &operator[](unsigned Number) {
    if (Number >= Slots.size() || !Slots[Number]) [[unlikely]]
      add(Number);
    return *Slots[Number];
  }

  /// Some are null.
  const std::vector<std::unique_ptr<T>> &all() const { return Slots; }

private:
  [[gnu::noinline]] void add(size_t Number) {
    Slots.resize(std::max(Slots.size(), Number + 1));
    Slots[Number] = std::make_unique<T>();
  }

  std::vector<std::unique_ptr<T>> Slots;
};

} // namespace waste::exec
