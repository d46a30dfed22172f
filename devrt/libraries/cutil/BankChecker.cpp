// Finds the bank conflicts of the first GPUs, whose shared memory had 16 banks and served 16
// threads at a time. Threads run in any order here, so the n-th access of a thread at a place is
// compared with the n-th accesses that the others of its half-warp have made there so far.
#include "devrt/base/abi/KernelABI.h"
#include "devrt/libraries/cutil/Twins.h"

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

namespace {

constexpr unsigned Banks = 16;

using Place = std::tuple<std::string, int, std::string>;

struct HalfWarp {
  std::array<std::vector<int>, Banks> Indices; ///< Of each thread's accesses.
  std::set<size_t> Conflicts;                  ///< The accesses that have been counted.
};

/// One worker runs all the threads of a block.
struct BlockHistory {
  waste::abi::Dim3 Block{};
  std::map<std::pair<Place, unsigned>, HalfWarp> Accesses;
};

class Tally {
public:
  Tally(const Tally &) = delete;
  Tally &operator=(const Tally &) = delete;
  ~Tally() { printf("%zu bank conflict%s\n", Count, Count == 1 ? "" : "s"); }

  static Tally &get() {
    static Tally TheTally;
    return TheTally;
  }

  /// True for the first conflict at a place.
  bool add(const Place &Where) {
    const std::lock_guard Guard(Lock);
    ++Count;
    return Places.insert(Where).second;
  }

private:
  Tally() = default;

  std::mutex Lock;
  std::set<Place> Places;
  size_t Count = 0;
};

} // namespace

void cutCheckBankAccess(unsigned X, unsigned Y, unsigned Z, unsigned Width, unsigned Height,
                        unsigned /*Depth*/, const char *File, int Line, const char *Array,
                        int Index) {
  Tally &Total = Tally::get();
  static thread_local BlockHistory History;
  const waste::abi::Dim3 Block = __wasteBlock()->BlockIdx;
  if (std::tie(Block.X, Block.Y, Block.Z) !=
      std::tie(History.Block.X, History.Block.Y, History.Block.Z))
    History = {Block, {}};

  const unsigned Thread = X + Width * (Y + Height * Z), Lane = Thread % Banks;
  const Place Where{File, Line, Array};
  HalfWarp &Group = History.Accesses[{Where, Thread / Banks}];
  const size_t Turn = Group.Indices[Lane].size();
  Group.Indices[Lane].push_back(Index);
  for (unsigned Other = 0; Other < Banks; ++Other) {
    const int Rival = Turn < Group.Indices[Other].size() ? Group.Indices[Other][Turn] : Index;
    if (Rival != Index && (Rival - Index) % Banks == 0 && Group.Conflicts.insert(Turn).second &&
        Total.add(Where))
      fprintf(stderr,
              "%s:%d: warning: bank conflict: thread %u accesses %s[%d] and thread %u %s[%d], both "
              "in bank %u\n",
              File, Line, Thread - Lane + Other, Array, Rival, Thread, Array, Index, Index % Banks);
  }
}
