#include "devrt/ptx/WidenedLoads.h"

#include <algorithm>

namespace waste::ptx {

void trimWidenedLoads(Function &Built) {
  std::vector<uint32_t> Uses(Built.Registers.size());
  for (const Step &Each : Built.Steps)
    for (const Register Read : Each.Arguments)
      ++Uses[Read];
  auto IsUnused = [&](Register Result) { return Uses[Result] == 0; };

  // A load gives temporaries, which the steps after it copy to the instruction's registers.
  std::vector<Step> Kept;
  Kept.reserve(Built.Steps.size());
  for (size_t Index = 0; Index < Built.Steps.size();) {
    Step &Load = Kept.emplace_back(std::move(Built.Steps[Index++]));
    if (Load.What != Action::Load || Load.Mode.Ordering != Order::Weak || Load.Results.size() < 3)
      continue;
    const size_t FirstCopy = Index;
    auto IsCopy = [&](const Step &Each) {
      return (Each.What == Action::Resize || Each.What == Action::SignExtend) &&
             std::ranges::count(Load.Results, Each.Arguments[0]);
    };
    for (; Index < Built.Steps.size() && IsCopy(Built.Steps[Index]); ++Index)
      Uses[Built.Steps[Index].Arguments[0]] -= IsUnused(Built.Steps[Index].Results[0]);
    // With more than half of them, it is still aligned as the whole.
    for (const size_t Half = Load.Results.size() / 2;
         Load.Results.size() > Half + 1 && IsUnused(Load.Results.back());)
      Load.Results.pop_back();
    for (size_t Copy = FirstCopy; Copy < Index; ++Copy)
      if (!IsUnused(Built.Steps[Copy].Results[0]))
        Kept.push_back(std::move(Built.Steps[Copy]));
  }
  Built.Steps = std::move(Kept);
}

} // namespace waste::ptx
