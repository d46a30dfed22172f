#include "devrt/graph/Schedule.h"

#include "devrt/stream/Order.h"

#include <algorithm>

namespace waste::graph {
namespace {

using stream::Operation;
using stream::OperationRef;
using Sequence = std::vector<OperationRef>;
using Conditions = std::vector<std::shared_ptr<Condition>>;

class SetDefaults final : public Operation {
public:
  explicit SetDefaults(Conditions All) : Operation(Nature::Instant), All(std::move(All)) {}

  Result run() override {
    for (const auto &Each : All)
      Each->Value = Each->Default.value_or(Each->Value);
    return {};
  }

private:
  Conditions All;
};

/// A conditional node. How much work it does is known only as it runs, so it runs that itself.
class Branch final : public Operation {
public:
  Branch(const Content &What, std::vector<Sequence> Bodies)
      : Operation(Nature::MaySpin), Type(What.Params.conditional.type), Test(What.Test),
        Bodies(std::move(Bodies)) {}

  Result run() override {
    if (Type == cudaGraphCondTypeIf)
      return runBody(Test->Value != 0 ? 0 : 1);
    if (Type == cudaGraphCondTypeSwitch)
      return runBody(Test->Value);
    Result Outcome;
    while (Test->Value != 0 && Outcome.Error == cudaSuccess)
      Outcome = runBody(0);
    return Outcome;
  }

  std::string name() const override { return "a conditional node"; }

private:
  Result runBody(size_t Index) const {
    if (Index < Bodies.size())
      for (const OperationRef &Work : Bodies[Index])
        if (const Result Outcome =
                stream::OrderedStep::run(*Work, stream::OrderedStep::partOfRunning(*Work));
            Outcome.Error != cudaSuccess)
          return Outcome;
    return {};
  }

  cudaGraphConditionalNodeType Type;
  std::shared_ptr<Condition> Test;
  std::vector<Sequence> Bodies;
};

/// Null if the part does nothing itself.
OperationRef workOf(const Plan::Part &Part);

void appendWork(const Plan &Body, Sequence &Into) {
  for (const size_t Index : Body.Order) {
    const Plan::Part &Part = Body.Parts[Index];
    if (Part.What.type() == cudaGraphNodeTypeGraph)
      appendWork(Part.Bodies.front(), Into);
    else if (OperationRef Work = workOf(Part))
      Into.push_back(std::move(Work));
  }
}

OperationRef workOf(const Plan::Part &Part) {
  if (!Part.What.Test)
    return Part.IsEnabled ? Part.What.Work : nullptr;
  std::vector<Sequence> Bodies;
  for (const Plan &Body : Part.Bodies)
    appendWork(Body, Bodies.emplace_back());
  return std::make_shared<Branch>(Part.What, std::move(Bodies));
}

void collect(const Plan &Whole, Conditions &Tests, std::vector<std::shared_ptr<const void>> &Kept) {
  Tests.insert(Tests.end(), Whole.Conditions.begin(), Whole.Conditions.end());
  Kept.insert(Kept.end(), Whole.Conditions.begin(), Whole.Conditions.end());
  Kept.insert(Kept.end(), Whole.UserObjects.begin(), Whole.UserObjects.end());
  for (const Plan::Part &Part : Whole.Parts) {
    if (Part.What.Memory)
      Kept.push_back(Part.What.Memory);
    for (const Plan &Body : Part.Bodies)
      collect(Body, Tests, Kept);
  }
}

class Flattener {
public:
  explicit Flattener(Schedule &Result) : Result(Result) {}

  /// Returns the entries after which all of Part has ended.
  std::vector<size_t> add(const Plan &Part, const std::vector<size_t> &Start) {
    std::vector<std::vector<size_t>> Ends(Part.Parts.size());
    std::vector<bool> HasFollower(Part.Parts.size());
    for (const size_t Index : Part.Order) {
      const Plan::Part &Each = Part.Parts[Index];
      std::vector<size_t> After = Each.After.empty() ? Start : std::vector<size_t>();
      for (const size_t Earlier : Each.After) {
        After.insert(After.end(), Ends[Earlier].begin(), Ends[Earlier].end());
        HasFollower[Earlier] = true;
      }
      Ends[Index] = add(Each, std::move(After));
    }
    std::vector<size_t> Last = Part.Parts.empty() ? Start : std::vector<size_t>();
    for (size_t Index = 0; Index < Ends.size(); ++Index)
      if (!HasFollower[Index])
        Last.insert(Last.end(), Ends[Index].begin(), Ends[Index].end());
    return Last;
  }

private:
  std::vector<size_t> add(const Plan::Part &Each, std::vector<size_t> After) {
    std::ranges::sort(After);
    After.erase(std::ranges::unique(After).begin(), After.end());
    if (Each.What.type() == cudaGraphNodeTypeGraph)
      return add(Each.Bodies.front(), After);
    if (Each.What.Memory)
      Result.MemoryChanges.push_back(
          {Each.What.Memory, Each.What.type() == cudaGraphNodeTypeMemAlloc});
    OperationRef Work = workOf(Each);
    if (!Work)
      return After;
    const size_t Lane = takeLane(After);
    Result.Entries.push_back({std::move(Work), std::move(After), Lane});
    EndsLane.push_back(true);
    return {Result.Entries.size() - 1};
  }

  size_t takeLane(const std::vector<size_t> &After) {
    for (const size_t Earlier : After)
      if (EndsLane[Earlier]) {
        EndsLane[Earlier] = false;
        return Result.Entries[Earlier].Lane;
      }
    return Result.LaneCount++;
  }

  Schedule &Result;
  std::vector<bool> EndsLane{false};
};

} // namespace

Schedule::Schedule(const Plan &Whole) {
  Conditions Tests;
  std::vector<std::shared_ptr<const void>> Kept;
  collect(Whole, Tests, Kept);
  Entries.push_back({std::make_shared<SetDefaults>(std::move(Tests)), {}, 0});
  std::vector<size_t> Last = Flattener(*this).add(Whole, {0});
  Entries.push_back({std::make_shared<Keeper>(std::move(Kept)), std::move(Last), 0});
}

} // namespace waste::graph
