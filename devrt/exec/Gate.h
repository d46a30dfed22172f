// A barrier between blocks, which does not wait for those that have finished.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace waste::exec {

class Gate {
public:
  /// Not while any block uses it.
  void expect(uint64_t Blocks) { Expected = Blocks; }

  /// Returns what to ask hasOpened.
  uint64_t arrive() {
    std::scoped_lock Guard(Lock);
    uint64_t Ticket = Openings;
    ++Arrived;
    openIfComplete();
    return Ticket;
  }

  void leaveForGood() {
    std::scoped_lock Guard(Lock);
    --Expected;
    openIfComplete();
  }

  uint64_t openings() const { return Openings; }
  bool hasOpened(uint64_t Ticket) const { return Openings != Ticket; }

private:
  void openIfComplete() {
    if (Arrived != Expected)
      return;
    Arrived = 0;
    ++Openings;
  }

  std::mutex Lock;
  uint64_t Expected = 0, Arrived = 0;
  std::atomic<uint64_t> Openings = 0;
};

} // namespace waste::exec
