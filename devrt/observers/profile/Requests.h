// Two steps that turn events into the instructions that a GPU's warp would issue.
#pragma once

#include "devrt/observers/profile/Costs.h"

#include <functional>
#include <map>
#include <vector>

namespace waste::profile {

/// A request, with where it comes from.
struct Issue : Request {
  const abi::EventSite *Site = nullptr;
  uint32_t SharedLanes = 0; ///< The others of an access are in global memory.
  abi::Dim3 Block{};
  uint32_t Warp = 0;
  uint64_t WarpInGrid = 0;
};

using IssueSink = std::function<void(const Issue &)>;

/// Puts the threads of one warp together again after scalar code has run them one by one: each
/// lane's Nth visit to a site goes with the Nth of the others. That is exact unless a lane skips a
/// site in some turns of a loop.
class LaneGatherer {
public:
  /// Returns false if it holds too much already.
  bool add(const Issue &OfOneLane);
  void flush(const IssueSink &Into);

private:
  struct Visits {
    std::array<uint32_t, abi::WarpSize> ByLane{};
    std::vector<uint32_t> Issues;
  };

  std::vector<Issue> Held;
  std::map<const abi::EventSite *, Visits> Sites;
};

/// Joins accesses that a GPU's compiler would make one, such as the reads of the x, y, z and w of a
/// float4: they follow each other, and one of them is known to be aligned for all.
class FieldJoiner {
public:
  explicit FieldJoiner(IssueSink Into) : Into(std::move(Into)) {}

  void add(const Issue &Next);
  void flush();

private:
  void join(Issue &First);

  IssueSink Into;
  std::vector<Issue> Held;
};

/// The most that a GPU could move at once at this site.
uint32_t alignmentOf(const abi::EventSite &Site);

} // namespace waste::profile
