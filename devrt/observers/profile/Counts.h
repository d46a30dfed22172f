// The profile as data: for each kernel and line, how often warps did something and what it cost.
#pragma once

#include "devrt/observers/profile/Costs.h"

#include <map>
#include <string>
#include <vector>

namespace waste::profile {

enum Activity : uint8_t {
  GlobalLoad,
  GlobalStore,
  SharedLoad,
  SharedStore,
  Atomic,
  Branch,
  Barrier,
  ActivityCount
};

struct ActivityInfo {
  const char *Words;
  const char *Key, *TotalKey, *ExcessKey; ///< In JSON. A barrier has no cost.
};

constexpr ActivityInfo Activities[ActivityCount] = {
    {"global loads", "globalLoads", "sectors", "excessSectors"},
    {"global stores", "globalStores", "sectors", "excessSectors"},
    {"shared loads", "sharedLoads", "passes", "bankConflicts"},
    {"shared stores", "sharedStores", "passes", "bankConflicts"},
    {"atomics", "atomics", "turns", "collisions"},
    {"branches", "branches", "ways", "divergent"},
    {"barriers", "barriers", nullptr, nullptr}};

/// A request that stands for its line.
struct Example {
  Request Made;
  Cost Paid{};
  abi::Dim3 Block{};
  uint32_t Warp = 0;
};

struct Count {
  uint64_t Requests = 0, Lanes = 0, Total = 0, Excess = 0;
  Example Worst; ///< The first with the greatest excess.

  Count &operator+=(const Count &More);
  friend Count operator+(Count Sum, const Count &More) { return Sum += More; }
  double perRequest(uint64_t Amount) const {
    return static_cast<double>(Amount) / static_cast<double>(Requests);
  }
};

using LineCounts = std::array<Count, ActivityCount>;
using Line = std::pair<std::string, uint32_t>;

struct KernelCounts {
  std::string Symbol, Name;
  uint64_t Launches = 0, Blocks = 0, Threads = 0;
  /// Some of it ran a thread at a time, so which lanes were together is a guess.
  bool IsApproximate = false;
  std::map<Line, LineCounts> Lines{};

  LineCounts totals() const;
};

/// These two are safe from many threads. Kernels are in the order of their first launches.
void addToProfile(const KernelCounts &Launch);
std::vector<KernelCounts> profileSoFar();

} // namespace waste::profile
