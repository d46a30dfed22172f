#include "devrt/stream/Order.h"

#include "devrt/stream/HostWatch.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

namespace waste::stream {

uint64_t tick() {
  static std::atomic<uint64_t> Now = 0;
  return ++Now;
}

/// The steps that the host does not know to have ended. Holds their lock while it lives.
class Timelines {
public:
  Timelines() : Guard(state().Lock), Lines(state().Lines) { learnFromPolling(); }

  void append(const StepRef &Step, const Stream &Target, std::span<const Milestone> After,
              uint64_t Lane) {
    Step->Timeline = Lane != 0 ? Lane : Target.Id;
    Step->QueuedAt = tick();
    if (Lane != 0)
      check::Step::MayBeUnordered = true;
    std::map<uint64_t, uint64_t> Clock{{Step->Timeline, Step->QueuedAt}};
    for (const Milestone &Earlier : After)
      if (Earlier.Step)
        join(Clock, *Earlier.Step);
    if (Lane == 0)
      for (const StepRef &Earlier : lastStepsFor(Target))
        join(Clock, *Earlier);
    Step->Clock.assign(Clock.begin(), Clock.end());

    Line &Own = Lines[Step->Timeline];
    Own.Ordering = Lane != 0 ? Stream::Mode::NonBlocking : Target.Ordering;
    Own.Device = Target.Device;
    Own.Steps.push_back(Step);
  }

  std::vector<StepRef> lastStepsFor(const Stream &Target) const {
    return lastStepsWhere([&](uint64_t Id, const Line &Each) {
      return Id == Target.Id || Target.follows(Each.Ordering, Each.Device);
    });
  }

  std::vector<StepRef> lastStepsOfDevice(int Device) const {
    return lastStepsWhere([&](uint64_t, const Line &Each) { return Each.Device == Device; });
  }

  void learn(const OrderedStep &Last, uint64_t When) {
    std::vector<StepRef> Ended;
    for (const auto &[Id, Latest] : Last.Clock) {
      const auto Found = Lines.find(Id);
      if (Found == Lines.end())
        continue;
      std::deque<StepRef> &Steps = Found->second.Steps;
      for (; !Steps.empty() && Steps.front()->QueuedAt <= Latest; Steps.pop_front()) {
        Steps.front()->KnownAt = std::max(When, Steps.front()->QueuedAt);
        Ended.push_back(std::move(Steps.front()));
      }
      if (Steps.empty())
        Lines.erase(Found);
    }
    stopWatching(Ended, When);
  }

private:
  struct Line {
    Stream::Mode Ordering;
    int Device;
    std::deque<StepRef> Steps; ///< Never empty.
  };
  struct State {
    std::mutex Lock;
    std::map<uint64_t, Line> Lines;
  };
  static State &state() {
    static State &TheState = *new State;
    return TheState;
  }

  template <class Predicate> std::vector<StepRef> lastStepsWhere(Predicate Wanted) const {
    std::vector<StepRef> Last;
    for (const auto &[Id, Each] : Lines)
      if (Wanted(Id, Each))
        Last.push_back(Each.Steps.back());
    return Last;
  }

  void join(std::map<uint64_t, uint64_t> &Clock, const OrderedStep &Earlier) const {
    for (const auto &[Id, Latest] : Earlier.Clock)
      if (const auto Found = Lines.find(Id);
          Found != Lines.end() && Found->second.Steps.front()->QueuedAt <= Latest)
        Clock[Id] = std::max(Clock[Id], Latest);
  }

  void learnFromPolling() {
    for (const PolledStep &Each : findPolledSteps())
      learn(*Each.Step, Each.Since);
  }

  std::lock_guard<std::mutex> Guard;
  std::map<uint64_t, Line> &Lines;
};

bool OrderedStep::precedes(const check::Step &Later) const {
  const OrderedStep &First = whole();
  const OrderedStep &Second = static_cast<const OrderedStep &>(Later).whole();
  if (First.KnownAt < Second.QueuedAt)
    return true;
  const auto Entry = std::ranges::lower_bound(Second.Clock, std::pair(First.Timeline, uint64_t{0}));
  return Entry != Second.Clock.end() && Entry->first == First.Timeline &&
         Entry->second >= First.QueuedAt;
}

void OrderedStep::noteHostMemory(uint64_t Address, uint64_t Size, bool IsWrite,
                                 const abi::EventSite &Site) const {
  if (!whole().Signals)
    footprint().addKernelAccess(Address, Size, IsWrite, Site);
}

void OrderedStep::noteSignalToHost() const {
  if (!whole().Signals && !whole().Signals.exchange(true))
    Timelines().learn(whole(), tick());
}

StepRef OrderedStep::queue(const Operation &Work, const Stream &Target,
                           std::span<const Milestone> After, uint64_t Lane) {
  auto Step = std::make_shared<OrderedStep>(Work);
  Step->StreamName = Lane != 0 ? "a graph in " + Target.Name : Target.Name;
  Timelines All;
  All.append(Step, Target, After, Lane);
  watchFor(Step, Work);
  return Step;
}

StepRef OrderedStep::partOfRunning(const Operation &Work) {
  if (!running())
    return nullptr;
  auto Part = std::make_shared<OrderedStep>(Work);
  Part->Whole = std::static_pointer_cast<const OrderedStep>(running());
  Part->StreamName = Part->Whole->StreamName;
  return Part;
}

Operation::Result OrderedStep::run(Operation &Work, const StepRef &Step) {
  if (!Step)
    return Work.run();
  // A host function can tell the rest of the host how far the stream has come.
  if (Work.Kind == Operation::Nature::HostFunction)
    learnEnded({&Step, 1});
  std::shared_ptr<const check::Step> Outer = std::exchange(running(), Step);
  const Operation::Result Outcome = Work.run();
  running() = std::move(Outer);
  Step->HasRun = true;
  if (Step->Accessed.hasKernelAccesses()) {
    if (const Timelines All; Step->KnownAt == UINT64_MAX)
      watchWhatRan(Step);
    else
      Step->Accessed.clear();
  }
  return Outcome;
}

std::vector<StepRef> lastStepsFor(const Stream &Target) { return Timelines().lastStepsFor(Target); }

std::vector<StepRef> lastStepsOfDevice(int Device) { return Timelines().lastStepsOfDevice(Device); }

void announceProgress() {
  if (const auto &Step = check::Step::running())
    Timelines().learn(static_cast<const OrderedStep &>(*Step), 0);
}

void learnEnded(std::span<const StepRef> Steps) {
  Timelines All;
  for (const StepRef &Step : Steps)
    All.learn(*Step, tick());
}

} // namespace waste::stream
