#include "devrt/ptx/Program.h"

#include <set>

namespace waste::ptx {

std::vector<uint32_t> Program::reachableFrom(uint32_t Root) const {
  std::vector<uint32_t> Reached{Root};
  std::set<uint32_t> Seen{Root};
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Step &Each : Functions[Reached[Next]].Steps)
      if (Each.What == Action::Call && Seen.insert(Each.Index).second)
        Reached.push_back(Each.Index);
  return Reached;
}

std::vector<uint32_t> Program::sharedVariablesOf(uint32_t Root) const {
  std::set<uint32_t> Named;
  for (uint32_t Index : reachableFrom(Root))
    for (const Step &Each : Functions[Index].Steps)
      if (Each.What == Action::VariableAddress && Variables[Each.Index].Where == Space::Shared)
        Named.insert(Each.Index);
  return {Named.begin(), Named.end()};
}

} // namespace waste::ptx
