#include "devrt/core/module/Family.h"

#include <algorithm>
#include <future>
#include <utility>

namespace waste::module {

Result Family::run(KernelLaunch &Root) {
  std::vector<Child> Work;
  const Result Own = runGrid(Root, Work);
  return Own.Error != cudaSuccess || Work.empty() ? Own : runAll(std::move(Work));
}

Result Family::runGrid(KernelLaunch &Grid, std::vector<Child> &Work) {
  Family Members(Grid);
  const Result Own = Grid.runBlocks(Members);
  for (std::vector<Child> *Group : {&Members.Tails, &Members.Children})
    std::move(Group->rbegin(), Group->rend(), std::back_inserter(Work));
  return Own.Error != cudaSuccess ? Own : Members.EarlyFailure;
}

Result Family::runAll(std::vector<Child> Work) {
  while (!Work.empty()) {
    const Child Next = std::move(Work.back());
    Work.pop_back();
    if (!Next.Launch)
      Next.Transfer();
    else if (const Result Ending = runGrid(*Next.Launch, Work); Ending.Error != cudaSuccess)
      return Ending;
  }
  return {};
}

void Family::add(Child Work, bool IsTail) {
  const std::lock_guard Guard(Lock);
  (IsTail ? Tails : Children).push_back(std::move(Work));
}

cudaError_t Family::runChildrenOf(uint64_t Block) {
  std::unique_lock Guard(Lock);
  std::vector<Child> Work;
  for (Child &Launched : std::exchange(Children, {}))
    (Launched.ParentBlock == Block ? Work : Children).push_back(std::move(Launched));
  std::ranges::reverse(Work);
  if (Work.empty())
    return EarlyFailure.Error;
  Guard.unlock();

  // The calling thread's workers and stacks are taken up by the parent.
  const Result Ending =
      std::async(std::launch::async, [&] { return runAll(std::move(Work)); }).get();

  Guard.lock();
  if (EarlyFailure.Error == cudaSuccess)
    EarlyFailure = Ending;
  return EarlyFailure.Error;
}

ThreadState &Family::stateOf(uint64_t Block, uint32_t Thread) {
  const std::lock_guard Guard(Lock);
  return Threads[{Block, Thread}];
}

cudaError_t Family::lastErrorOf(uint64_t Block, uint32_t Thread) {
  const std::lock_guard Guard(Lock);
  const auto Found = Threads.find({Block, Thread});
  return Found == Threads.end() ? cudaSuccess : Found->second.LastError;
}

} // namespace waste::module
