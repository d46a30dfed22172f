// What a running kernel tells those who watch it. Every engine raises these same events, a warp or
// a part of one at a time, and all events of a launch come from one thread in the order they occur.
#pragma once

#include "devrt/engine/exec/KernelMemory.h"

#include <bit>
#include <span>

namespace waste::exec {

inline bool isAccess(const abi::EventSite &Site) { return Site.Kind <= abi::Event::Update; }

struct Event {
  BlockRunner &Block;
  const abi::EventSite &Site;
  uint32_t Warp, Lanes;
  const uint64_t *First, *Second; ///< The operands, by lane.
  bool IsScalar = false;          ///< The warp's other lanes raise theirs separately.

  unsigned firstLane() const { return std::countr_zero(Lanes); }
  uint32_t threadOf(unsigned Lane) const { return Warp * abi::WarpSize + Lane; }
};

/// Neighbouring lanes that access neighbouring elements of one region, or all read the same one.
struct Run {
  const KernelRegion *Region;
  uint64_t Offset; ///< In the region.
  uint32_t Size;   ///< For each lane.
  uint8_t FirstLane, LaneCount;
  bool Repeats;

  uint64_t address() const { return Region->Begin + Offset; }
  uint64_t bytes() const { return Repeats ? Size : uint64_t{Size} * LaneCount; }
  /// The first lane that accesses the byte at this offset in the region.
  unsigned laneAt(uint64_t Byte) const { return FirstLane + (Byte - Offset) / Size; }
};

class Observer {
public:
  virtual ~Observer() = default;

  /// Asked once for each site. It gets no event from a site that it does not heed.
  virtual bool heeds(const abi::EventSite &) const { return true; }

  virtual void onBlockStart(BlockRunner & /*Block*/) {}
  /// Runs leaves out what is not valid, and the thread's own memory.
  virtual void onAccess(const Event &, std::span<const Run> /*Runs*/) {}
  virtual void onBranch(const Event &) {}
  /// Any other abi::Event.
  virtual void onOrder(const Event &) {}
  /// Whether it can do without this site's further accesses within Region: until the next block
  /// starts if that is shared memory, and otherwise for the rest of the launch. It is asked only of
  /// sites that are alone, as their traits say.
  virtual bool overlooks(const Event &, const KernelRegion &) { return false; }
  /// All blocks have been waiting for a while. Other launches and copies may go on meanwhile.
  virtual void onPause() {}
};

} // namespace waste::exec
