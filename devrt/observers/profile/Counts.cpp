#include "devrt/observers/profile/Counts.h"

#include <mutex>

namespace waste::profile {
namespace {

struct Profile {
  std::mutex Lock;
  std::vector<KernelCounts> Kernels;
  std::map<std::string, size_t> Indices;
};

Profile &theProfile() {
  static Profile &TheProfile = *new Profile;
  return TheProfile;
}

void add(LineCounts &Sum, const LineCounts &More) {
  for (size_t I = 0; I < Sum.size(); ++I)
    Sum[I] += More[I];
}

} // namespace

Count &Count::operator+=(const Count &More) {
  if (Requests == 0 || More.Worst.Paid.Excess > Worst.Paid.Excess)
    Worst = More.Worst;
  Requests += More.Requests;
  Lanes += More.Lanes;
  Total += More.Total;
  Excess += More.Excess;
  return *this;
}

LineCounts KernelCounts::totals() const {
  LineCounts Sum;
  for (const auto &[Place, Counts] : Lines)
    add(Sum, Counts);
  return Sum;
}

void addToProfile(const KernelCounts &Launch) {
  Profile &All = theProfile();
  const std::lock_guard Guard(All.Lock);
  const auto [Index, IsNew] = All.Indices.try_emplace(Launch.Symbol, All.Kernels.size());
  if (IsNew)
    All.Kernels.push_back({Launch.Symbol, Launch.Name});
  KernelCounts &Sum = All.Kernels[Index->second];
  Sum.Launches += Launch.Launches;
  Sum.Blocks += Launch.Blocks;
  Sum.Threads += Launch.Threads;
  Sum.IsApproximate |= Launch.IsApproximate;
  for (const auto &[Place, Counts] : Launch.Lines)
    add(Sum.Lines[Place], Counts);
}

std::vector<KernelCounts> profileSoFar() {
  const std::lock_guard Guard(theProfile().Lock);
  return theProfile().Kernels;
}

} // namespace waste::profile
