#include "devrt/engine/interpreter/WaitingLoops.h"

#include <algorithm>
#include <set>

namespace waste::interpreter {
namespace {

using ptx::Action, ptx::Service, ptx::Step;

using Predecessors = std::vector<std::vector<size_t>>;

/// The steps from which Head is reached again. None if it heads no loop.
std::set<size_t> bodyOf(size_t Head, const Flow &Facts, const Predecessors &Before) {
  std::set<size_t> Body;
  for (std::vector<size_t> Work = Before[Head]; !Work.empty();) {
    size_t Next = Work.back();
    Work.pop_back();
    if (Facts.rankOf(Next) > Facts.rankOf(Head) && Body.insert(Next).second)
      Work.insert(Work.end(), Before[Next].begin(), Before[Next].end());
  }
  return Body;
}

/// Whether a branch depends on what the body reads again and again from one place.
bool rereads(const ptx::Function &Source, const Flow &Facts, const std::set<size_t> &Body) {
  std::set<ptx::Register> Changing;
  for (size_t Index : Body)
    for (ptx::Register Result : Source.Steps[Index].Results)
      Changing.insert(Result);
  auto IsChanging = [&](ptx::Register Id) { return Changing.contains(Id); };
  for (size_t Index : Body) {
    const Step &Each = Source.Steps[Index];
    if (Each.Results.empty() || std::ranges::any_of(Each.Arguments, IsChanging))
      continue;
    const ptx::Space Where = Each.Mode.Where;
    if (Each.What == Action::Load && Facts.decidesBranch(Each.Results[0]) &&
        (Where == ptx::Space::Generic || Where == ptx::Space::Global ||
         Where == ptx::Space::Shared))
      return true;
    // An address is often made in temporaries, of what does not change.
    if (Each.What != Action::Load &&
        Source.Registers[Each.Results[0]].Kind == ptx::RegisterInfo::Role::Temporary)
      Changing.erase(Each.Results[0]);
  }
  return false;
}

/// The variables that the body sets, and that its branches or its writes depend on.
std::vector<ptx::Register> stateOf(const ptx::Function &Source, const std::set<size_t> &Body) {
  std::multimap<ptx::Register, const Step *> Writers;
  std::vector<ptx::Register> Work, State;
  for (size_t Index : Body) {
    const Step &Each = Source.Steps[Index];
    for (ptx::Register Result : Each.Results)
      Writers.emplace(Result, &Each);
    if (Each.What == Action::Jump || Each.What == Action::Store || Each.What == Action::Atomic ||
        Each.What == Action::Call ||
        (Each.What == Action::Service && static_cast<Service>(Each.Index) == Service::Async))
      Work.insert(Work.end(), Each.Arguments.begin(), Each.Arguments.end());
  }
  while (!Work.empty()) {
    ptx::Register Next = Work.back();
    Work.pop_back();
    auto [First, End] = Writers.equal_range(Next);
    if (First != End && Source.Registers[Next].Kind == ptx::RegisterInfo::Role::Variable)
      State.push_back(Next);
    for (const auto &[Written, Writer] : std::ranges::subrange(First, End))
      Work.insert(Work.end(), Writer->Arguments.begin(), Writer->Arguments.end());
    Writers.erase(First, End);
  }
  return State;
}

} // namespace

bool synchronizes(const Step &Each) {
  if (Each.What == Action::Load || Each.What == Action::Atomic)
    return Each.Mode.Ordering != ptx::Order::Weak && !Each.Results.empty();
  auto Id = static_cast<Service>(Each.Index);
  return Each.What == Action::Fence ||
         (Each.What == Action::Service &&
          ((Id >= Service::Barrier && Id <= Service::ClusterWait) || Id == Service::Ballot ||
           Id == Service::Yield || Id == Service::Async));
}

WaitingLoops findWaitingLoops(const ptx::Function &Source, const Flow &Facts,
                              bool CallsSynchronize) {
  Predecessors Before(Source.Steps.size());
  for (size_t Index = 0; Index < Source.Steps.size(); ++Index)
    if (Facts.isReached(Index))
      for (size_t Next : Facts.successorsOf(Index))
        Before[Next].push_back(Index);

  auto Synchronizes = [&](size_t Index) {
    const Step &Each = Source.Steps[Index];
    return Each.What == Action::Call ? CallsSynchronize : synchronizes(Each);
  };
  WaitingLoops Found;
  for (size_t Head = 0; Head < Source.Steps.size(); ++Head) {
    if (Source.Steps[Head].What != Action::Label)
      continue;
    std::set<size_t> Body = bodyOf(Head, Facts, Before);
    bool HasExit = std::ranges::any_of(Body, [&](size_t Index) {
      return std::ranges::any_of(Facts.successorsOf(Index),
                                 [&](size_t Next) { return Next != Head && !Body.contains(Next); });
    });
    if (!Body.empty() &&
        (!HasExit || std::ranges::any_of(Body, Synchronizes) || rereads(Source, Facts, Body)))
      Found.emplace(Head, stateOf(Source, Body));
  }
  return Found;
}

} // namespace waste::interpreter
