#include "devrt/exec/Crew.h"

#include "devrt/exec/Events.h"
#include "devrt/exec/PerThread.h"

#include <chrono>
#include <csignal>
#include <thread>

namespace waste::exec {

/// Rounds of waiting before another team starts, and before other host threads get the CPU.
constexpr uint64_t Patience = 16;

Crew &Crew::ofThisThread() { return perThread<Crew>(); }

// A stack overflow can only be explained from another stack.
Crew::Crew() {
  constexpr size_t Size = size_t{256} << 10;
  stack_t Existing{};
  sigaltstack(nullptr, &Existing);
  if (!(Existing.ss_flags & SS_DISABLE))
    return;
  stack_t Ours{SignalStack.reserve(Size), 0, Size};
  OwnsSignalStack = Ours.ss_sp && sigaltstack(&Ours, nullptr) == 0;
}

Crew::~Crew() {
  stack_t None{nullptr, SS_DISABLE, 0};
  if (OwnsSignalStack)
    sigaltstack(&None, nullptr);
}

void Crew::addTeam(Grid &Whole) {
  if (TeamsUsed == Teams.size())
    Teams.emplace_back();
  if (Team &Added = Teams[TeamsUsed++]; Added.prepare(Whole))
    Busy.push_back(&Added);
  else
    Whole.fail(Outcome::OutOfResources);
}

bool Crew::shouldGrow(const Grid &Whole, uint64_t IdleRounds) const {
  if (Whole.hasFailed() || Whole.NextCluster >= Whole.ClusterCount ||
      Whole.TeamCount >= Whole.MaxTeams)
    return false;
  if (!Whole.Work.IsCooperative)
    return IdleRounds >= Patience && (Whole.Code.Flags & abi::HasWaits);
  // The blocks stay where they start, so the other crews must be left their share.
  constexpr uint64_t PatienceWithCrews = 1 << 14;
  return Busy.size() * Whole.CrewCount < Whole.ClusterCount || IdleRounds >= PatienceWithCrews;
}

void Crew::run(Grid &Whole) {
  TeamsUsed = 0;
  addTeam(Whole);
  const auto Start = std::chrono::steady_clock::now();
  for (uint64_t IdleRounds = 0;;) {
    uint64_t Taken = Whole.NextCluster.load(std::memory_order_relaxed);
    std::erase_if(Busy, [](Team *Each) { return !Each->resume(); });
    if (Busy.empty())
      break;
    IdleRounds = Whole.NextCluster == Taken ? IdleRounds + 1 : 0;
    if (shouldGrow(Whole, IdleRounds)) {
      addTeam(Whole);
    } else if (IdleRounds % Patience == Patience - 1) {
      if (Whole.Observed)
        Whole.Observed->pause();
      else
        std::this_thread::yield();
    }
  }
  const std::chrono::nanoseconds Spent = std::chrono::steady_clock::now() - Start;
  Whole.Nanoseconds.fetch_add(Spent.count(), std::memory_order_relaxed);
}

} // namespace waste::exec
