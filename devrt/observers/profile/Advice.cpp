#include "devrt/observers/profile/Advice.h"

#include "devrt/engine/exec/Lanes.h"

#include <algorithm>
#include <charconv>

namespace waste::profile {
namespace {

/// The distance that most neighbouring lanes have between their addresses, or 0 if there is none.
uint64_t strideOf(const Request &Access) {
  std::map<uint64_t, int> Votes;
  const uint32_t Neighbours = Access.Lanes & Access.Lanes >> 1;
  exec::forEachLane(Neighbours, [&](unsigned Lane) {
    const auto [Low, High] = std::minmax(Access.Values[Lane], Access.Values[Lane + 1]);
    ++Votes[High - Low];
  });
  for (const auto &[Stride, Count] : Votes)
    if (2 * Count > std::popcount(Neighbours))
      return Stride;
  return 0;
}

std::string remedyFor(Activity What, const Request &Worst) {
  if (What == Atomic)
    return "combine the values within the warp or the block first, and let one thread do the "
           "atomic";
  if (What == Branch)
    return "give neighbouring threads the same work, so that whole warps go one way";
  const uint64_t Stride = strideOf(Worst);
  const std::string Apart = "neighbouring lanes are " + std::to_string(Stride) + " bytes apart; ";
  if (What == SharedLoad || What == SharedStore) {
    if (Stride <= Worst.Size)
      return "arrange the data so that a warp's lanes use different banks";
    return Apart + "pad each row of the array by one element, or use consecutive elements";
  }
  if (Stride > Worst.Size)
    return Apart + "let threadIdx.x choose consecutive elements, if need be through a tile in "
                   "shared memory or an array for each field";
  if (Stride == Worst.Size)
    return "let each warp take a longer run of elements, from a multiple of 32 bytes";
  return "the lanes' addresses are scattered; order the data or the threads so that a warp's are "
         "neighbours";
}

std::string describeProblem(Activity What, const Count &Sum) {
  if (What == Branch)
    return std::to_string(Sum.Excess) + " of " + std::to_string(Sum.Requests) +
           " branches split their warp";
  std::string Text = std::string(Activities[What].Words) + " take " +
                     decimal(Sum.perRequest(Sum.Total)) + " " + Activities[What].TotalKey +
                     " a request";
  if (What == Atomic)
    return Text + ", since lanes update the same address";
  if (What == SharedLoad || What == SharedStore)
    Text = "bank conflicts: " + Text;
  return Text + ", where " + decimal(Sum.perRequest(Sum.Total - Sum.Excess)) + " would do";
}

/// A quarter of the branches, or half as much again as is needed.
bool isWasteful(Activity What, const Count &Sum) {
  return Sum.Excess != 0 &&
         (What == Branch ? 4 * Sum.Excess >= Sum.Requests : 3 * Sum.Excess >= Sum.Total);
}

} // namespace

std::string decimal(double Value) {
  // printf would obey the program's locale.
  std::array<char, 32> Text{};
  return {Text.begin(),
          std::to_chars(Text.begin(), Text.end(), Value, std::chars_format::fixed, 1).ptr};
}

std::vector<Advice> adviceOn(std::span<const KernelCounts> Kernels) {
  std::vector<Advice> All;
  for (size_t Kernel = 0; Kernel < Kernels.size(); ++Kernel)
    for (const auto &[Place, Counts] : Kernels[Kernel].Lines)
      for (size_t Index = 0; Index < Counts.size(); ++Index) {
        const auto What = static_cast<Activity>(Index);
        if (const Count &Sum = Counts[What]; isWasteful(What, Sum))
          All.push_back({Kernel, Place, What, Sum.Excess, describeProblem(What, Sum),
                         remedyFor(What, Sum.Worst.Made)});
      }
  std::ranges::sort(All, {}, [](const Advice &Each) {
    return std::tuple(~Each.Excess, Each.Kernel, Each.Place, Each.What);
  });
  return All;
}

} // namespace waste::profile
