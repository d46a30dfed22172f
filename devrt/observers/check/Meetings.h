// Works out who met whom at barriers and warp functions.
//
// Threads arrive a few at a time, and so do they leave. The first to leave shows that the meeting
// has taken place, among all who had arrived by then.
#pragma once

#include "devrt/engine/exec/Observer.h"

#include <array>
#include <vector>

namespace waste::check {

constexpr uint32_t MaxWarps = 32;

/// A T for each block that is alive.
template <class T> class PerBlock {
public:
  T &operator[](const exec::BlockRunner &Block) {
    if (Block.slot() >= Slots.size()) [[unlikely]]
      addSlots(Block.slot());
    return *Slots[Block.slot()];
  }

  const std::vector<std::unique_ptr<T>> &all() const { return Slots; }

private:
  [[gnu::noinline]] void addSlots(size_t Last) {
    while (Last >= Slots.size())
      Slots.push_back(std::make_unique<T>());
  }

  std::vector<std::unique_ptr<T>> Slots;
};

uint32_t warpCountOf(const exec::BlockRunner &Block);
/// The lanes of a warp that have a thread.
uint32_t lanesOf(const exec::BlockRunner &Block, uint32_t Warp);

class MeetingObserver : public exec::Observer {
public:
  void onOrder(const exec::Event &Raised) override;

protected:
  struct Waiting {
    uint32_t AtBarrier = 0, AtWarpFunction = 0;
    std::array<uint32_t, abi::WarpSize> Masks, Sources;
  };

  // Both are called while those who met still count as waiting, unless a whole warp came at once.
  virtual void onBarrierOpens(const exec::Event &FirstToLeave) = 0;
  virtual void onLanesMeet(const exec::Event &FirstToLeave, uint32_t Group, uint32_t Mask) = 0;

  const Waiting &waitingIn(const exec::BlockRunner &Block, uint32_t Warp) {
    return Blocks[Block][Warp];
  }

private:
  PerBlock<std::array<Waiting, MaxWarps>> Blocks;
};

} // namespace waste::check
