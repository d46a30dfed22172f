#include "devrt/engine/interpreter/Work.h"

#include <algorithm>

namespace waste::interpreter {

using ptx::Action;

uint16_t workOf(const Instruction &Each) {
  switch (Each.What) {
  case Action::Label:
    return 1;
  case Action::Load:
  case Action::Store:
  case Action::Atomic:
    return 16;
  case Action::Call:
  case Action::Return:
    return 20;
  case Action::Service: {
    const auto Id = static_cast<ptx::Service>(Each.Index);
    if (Id == ptx::Service::Product)
      return 60 + 3 * Each.Arguments.size();
    const bool Meets = Id == ptx::Service::Shuffle || Id == ptx::Service::Ballot ||
                       (Id >= ptx::Service::Barrier && Id <= ptx::Service::ClusterWait);
    return Meets ? 60 : 8;
  }
  default:
    return 5;
  }
}

uint64_t guessWork(const Kernel &Code) {
  constexpr uint64_t TurnsByDepth[] = {1, 32, 1024};
  uint64_t Total = 0;
  for (const Function &Each : Code.Functions) {
    std::vector<int> LoopsOpened(Each.Instructions.size() + 1);
    for (size_t At = 0; At < Each.Instructions.size(); ++At)
      if (const Instruction &Jump = Each.Instructions[At];
          Jump.What == Action::Jump && Jump.Index <= At) {
        ++LoopsOpened[Jump.Index];
        --LoopsOpened[At + 1];
      }
    size_t Depth = 0;
    for (size_t At = 0; At < Each.Instructions.size(); ++At) {
      Depth += LoopsOpened[At];
      Total +=
          Each.Instructions[At].Work * TurnsByDepth[std::min(Depth, std::size(TurnsByDepth) - 1)];
    }
  }
  return Total;
}

} // namespace waste::interpreter
