// Works out who met whom at barriers and warp functions.
//
// Threads arrive a few at a time, and so do they leave. The first to leave shows that the meeting
// has taken place, among all who had arrived by then.
#pragma once

#include "devrt/exec/Observer.h"

#include <array>
#include <vector>

namespace waste::check {

constexpr uint32_t MaxWarps = 32;

/// A T for each block that is alive.
template <class T> class PerBlock {
public:
  T &operator[](const exec::Worker &Block) {
    if (Block.seat() >= Seats.size()) [[unlikely]]
      addSeats(Block.seat());
    return *Seats[Block.seat()];
  }

  const std::vector<std::unique_ptr<T>> &all() const { return Seats; }

private:
  [[gnu::noinline]] void addSeats(size_t Last) {
    while (Last >= Seats.size())
      Seats.push_back(std::make_unique<T>());
  }

  std::vector<std::unique_ptr<T>> Seats;
};

uint32_t warpCountOf(const exec::Worker &Block);
/// The lanes of a warp that have a thread.
uint32_t lanesOf(const exec::Worker &Block, uint32_t Warp);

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

  const Waiting &waitingIn(const exec::Worker &Block, uint32_t Warp) { return Blocks[Block][Warp]; }

private:
  PerBlock<std::array<Waiting, MaxWarps>> Blocks;
};

} // namespace waste::check
