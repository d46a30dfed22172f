// Makes what a launch reports independent of how its blocks fall to the workers.
//
// Only the first finding of a kind at a source line is printed, and here the first is that of the
// lowest block. So findings wait for the end of the launch, except for those of block 0.
#pragma once

#include "devrt/base/report/Finding.h"

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string_view>

namespace waste::exec {

/// Safe from many threads.
class HeldFindings {
public:
  ~HeldFindings() { release(); }

  /// Like the functions in report, for a finding about a thread of Block.
  void submit(report::Finding Found, uint64_t Block);
  bool countIfRepeat(report::Kind What, const char *File, uint32_t Line, bool IsWarning,
                     uint64_t Block);

  /// A launch that goes on and on, or never ends, must not keep its findings to itself.
  void releaseIfOld() {
    if (HoldsAny.load(std::memory_order_relaxed) && Clock::now() - Since.load() > Patience)
      release();
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto Patience = std::chrono::seconds(2);

  struct Held {
    report::Finding Found;
    uint64_t Block, Sequence, Count;
  };

  void release();

  std::mutex Lock;
  std::map<std::tuple<uint32_t, report::Kind, bool, std::string>, Held, std::less<>> ByLine;
  uint64_t Sequence = 0;
  std::atomic<bool> HoldsAny = false;
  std::atomic<Clock::time_point> Since;
};

} // namespace waste::exec
