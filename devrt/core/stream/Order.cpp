#include "devrt/core/stream/Order.h"

#include "devrt/base/options/Devices.h"
#include "devrt/core/stream/HostWatch.h"
#include "devrt/core/stream/Scheduler.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <set>
#include <utility>

namespace waste::stream {

uint64_t tick() {
  static std::atomic<uint64_t> Now = 0;
  return ++Now;
}

/// The steps that the host does not know to have ended. Holds their lock while it lives.
class Timelines {
public:
  Timelines() : Guard(state().Lock), Devices(state().Devices) { learnFromPolling(); }

  void append(const StepRef &Step, const Stream &Target, std::span<const Milestone> After) {
    Step->Device = Target.Device;
    Step->Family = Target.family();
    Step->Past = Clock({Target.Id, tick()});
    Step->Predecessors = lastStepsFor(Target);
    for (const Milestone &Earlier : After)
      if (Earlier.Step && !Earlier.Step->isKnown())
        Step->Predecessors.push_back(Earlier.Step);
    for (const StepRef &Earlier : Step->Predecessors)
      Step->Past.join(Earlier->Past);

    Lines &Own = Devices[Target.Device];
    Own.Last[Target.Id] = Step;
    if (Target.Ordering == Stream::Mode::Legacy)
      Own.Unjoined.erase(Own.Unjoined.lower_bound({Target.Id, 0}),
                         Own.Unjoined.lower_bound({Target.Id + 1, 0}));
    else if (Target.Ordering == Stream::Mode::Blocking)
      Own.Unjoined.emplace(Target.family(), Target.Id);
  }

  void begin(OrderedStep &Step) const {
    Step.BegunAt = tick();
    for (const StepRef &Earlier : Step.Predecessors)
      Step.SawFlagAt = std::max<uint64_t>(Step.SawFlagAt, Earlier->SawFlagAt);
  }

  void beginEarly(OrderedStep &Step) const {
    // A chain of kernels that all signal at once and never wait could be endless.
    constexpr size_t LongestChain = 4;
    auto &Unfinished = Step.Early.Unfinished;
    for (const StepRef &Earlier : Step.Predecessors) {
      const check::Step::Overlap &Theirs = Earlier->Early;
      if (!Theirs.LaunchesDependents || Earlier->StreamName != Step.StreamName)
        continue;
      Unfinished.push_back(Earlier);
      if (!Theirs.WaitsFirst)
        std::ranges::copy(Theirs.Unfinished | std::views::take(LongestChain),
                          std::back_inserter(Unfinished));
    }
  }

  /// Target's own comes first.
  std::vector<StepRef> lastStepsFor(const Stream &Target) const {
    const Lines &Own = Devices[Target.Device];
    std::vector<StepRef> Steps;
    const auto Add = [&](uint64_t Timeline) {
      if (const auto Found = Own.Last.find(Timeline); Found != Own.Last.end())
        Steps.push_back(Found->second);
    };
    Add(Target.Id);
    for (auto Each = Own.Unjoined.lower_bound({Target.Id, 0});
         Each != Own.Unjoined.end() && Each->first == Target.Id; ++Each)
      Add(Each->second);
    if (Target.Ordering == Stream::Mode::Blocking)
      Add(Target.family());
    return Steps;
  }

  std::vector<StepRef> lastStepsOfDevice(int Device, std::optional<uint64_t> OnlyFamily) const {
    std::vector<StepRef> Steps;
    for (const StepRef &Each : std::views::values(Devices[Device].Last))
      if (!OnlyFamily || Each->Family == OnlyFamily)
        Steps.push_back(Each);
    return Steps;
  }

  void learn(const StepRef &Last, uint64_t When) {
    std::vector<StepRef> Ended;
    for (std::vector<StepRef> Unvisited{Last}; !Unvisited.empty();) {
      StepRef Step = std::move(Unvisited.back());
      Unvisited.pop_back();
      if (Step->isKnown())
        continue;
      Step->KnownAt = std::max(When, Step->queuedAt());
      std::ranges::move(std::exchange(Step->Predecessors, {}), std::back_inserter(Unvisited));
      Lines &Own = Devices[Step->Device];
      if (const auto Found = Own.Last.find(Step->Past.own().Timeline);
          Found != Own.Last.end() && Found->second == Step) {
        Own.Unjoined.erase({Step->Family, Found->first});
        Own.Last.erase(Found);
      }
      Ended.push_back(std::move(Step));
    }
    stopWatching(Ended, When);
  }

private:
  /// The timelines of one device.
  struct Lines {
    std::map<uint64_t, StepRef> Last;
    /// The blocking streams whose last step is newer than their legacy stream's, after its Id.
    std::set<std::pair<uint64_t, uint64_t>> Unjoined;
  };
  struct State {
    std::mutex Lock;
    std::vector<Lines> Devices = std::vector<Lines>(device::count());
  };
  static State &state() {
    static State &TheState = *new State;
    return TheState;
  }

  void learnFromPolling() {
    for (const PolledStep &Each : findPolledSteps())
      learn(Each.Step, Each.Since);
  }

  std::lock_guard<std::mutex> Guard;
  std::vector<Lines> &Devices;
};

static StepRef runningStep() {
  return std::const_pointer_cast<OrderedStep>(
      std::static_pointer_cast<const OrderedStep>(check::Step::running()));
}

bool OrderedStep::precedes(const check::Step &Later) const {
  const OrderedStep &First = whole();
  const OrderedStep &Second = static_cast<const OrderedStep &>(Later).whole();
  return First.KnownAt < Second.queuedAt() || First.BegunAt < Second.SawFlagAt ||
         Second.Past.knows(First.Past.own());
}

void OrderedStep::noteHostMemory(uint64_t Address, uint64_t Size, bool IsWrite,
                                 const abi::EventSite &Site) const {
  if (!whole().Signals)
    footprint().addKernelAccess(Address, Size, IsWrite, Site);
}

void OrderedStep::noteSignalToHost() const {
  if (!whole().Signals && !whole().Signals.exchange(true))
    Timelines().learn(wholeOf(runningStep()), tick());
}

bool OrderedStep::mayGetHelp(const std::atomic<exec::Pace> *Own) const {
  return Scheduler::get().isOtherWorkMoving(Own);
}

StepRef OrderedStep::queue(const Operation &Work, const Stream &Target,
                           std::span<const Milestone> After) {
  auto Step = std::make_shared<OrderedStep>(Work);
  Step->StreamName = Target.Name;
  Timelines All;
  All.append(Step, Target, After);
  watchFor(Step, Work);
  return Step;
}

StepRef OrderedStep::partOfRunning(const Operation &Work) {
  auto Part = std::make_shared<OrderedStep>(Work);
  Part->Whole = wholeOf(runningStep());
  Part->StreamName = Part->Whole->StreamName;
  return Part;
}

Operation::Result OrderedStep::run(Operation &Work, const StepRef &Step) {
  if (!Step)
    return Work.run();
  Timelines().begin(*Step);
  // A host function can tell the rest of the host how far the stream has come.
  if (Work.Kind == Operation::Nature::HostFunction)
    learnEnded({&Step, 1});
  std::shared_ptr<const check::Step> Outer = std::exchange(running(), Step);
  const Operation::Result Outcome = Work.run();
  running() = std::move(Outer);
  Step->HasRun = true;
  if (Step->Accessed.hasKernelAccesses()) {
    if (const Timelines All; !Step->isKnown())
      watchWhatRan(Step);
    else
      Step->Accessed.clear();
  }
  return Outcome;
}

std::vector<StepRef> lastStepsFor(const Stream &Target) { return Timelines().lastStepsFor(Target); }

std::vector<StepRef> lastStepsOfDevice(int Device, std::optional<uint64_t> OnlyFamily) {
  return Timelines().lastStepsOfDevice(Device, OnlyFamily);
}

void announceProgress() {
  if (const StepRef Step = runningStep())
    Timelines().learn(OrderedStep::wholeOf(Step), 0);
}

void noteFlagSeen() {
  if (const StepRef Step = runningStep())
    OrderedStep::wholeOf(Step)->SawFlagAt = tick();
}

void noteEarlyStart() {
  if (const StepRef Step = runningStep())
    Timelines().beginEarly(*Step);
}

void learnEnded(std::span<const StepRef> Steps) {
  Timelines All;
  for (const StepRef &Step : Steps)
    All.learn(OrderedStep::wholeOf(Step), tick());
}

} // namespace waste::stream
