#include "devrt/core/graph/Schedule.h"

#include "devrt/core/stream/EarlyStart.h"

#include <algorithm>

namespace waste::graph {
namespace {

using stream::Operation;
using stream::OperationRef;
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
  explicit Branch(const Plan::Part &Part)
      : Operation(Nature::MaySpin), Type(Part.What.Params.conditional.type), Test(Part.What.Test) {
    for (const Plan &Body : Part.Bodies)
      Bodies.emplace_back(Body, /*IsBody=*/true);
  }

  Result run() override {
    const size_t Index = Type == cudaGraphCondTypeSwitch ? Test->Value : Test->Value != 0 ? 0 : 1;
    if (Index >= Bodies.size())
      return {};
    const Schedule &Body = Bodies[Index];
    const auto Lanes = Body.makeLanes("a conditional node", stream::Stream::LeastPriority);
    // The scheduler has taken note of any error.
    while (stream::Scheduler::get().runAsPart(Body.Entries, Lanes) == cudaSuccess &&
           Type == cudaGraphCondTypeWhile && Test->Value != 0) {
    }
    return {};
  }

  std::string name() const override { return "a conditional node"; }

private:
  cudaGraphConditionalNodeType Type;
  std::shared_ptr<Condition> Test;
  std::vector<Schedule> Bodies;
};

/// Null if the part does nothing itself.
OperationRef workOf(const Plan::Part &Part) {
  if (Part.What.Test)
    return std::make_shared<Branch>(Part);
  if (!Part.IsEnabled)
    return nullptr;
  return Part.IsDependent ? stream::EarlyStart::of(Part.What.Work) : Part.What.Work;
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
  std::vector<size_t> add(const Plan &Part, size_t Start) {
    std::vector<size_t> Ends(Part.Parts.size());
    std::vector<bool> HasFollower(Part.Parts.size());
    for (const size_t Index : Part.Order) {
      const Plan::Part &Each = Part.Parts[Index];
      std::vector<size_t> After;
      for (const size_t Earlier : Each.After) {
        After.push_back(Ends[Earlier]);
        HasFollower[Earlier] = true;
      }
      Ends[Index] = add(Each, After.empty() ? std::vector{Start} : distinct(std::move(After)));
    }
    std::vector<size_t> Last;
    for (size_t Index = 0; Index < Ends.size(); ++Index)
      if (!HasFollower[Index])
        Last.push_back(Ends[Index]);
    return Last.empty() ? std::vector{Start} : distinct(std::move(Last));
  }

private:
  static std::vector<size_t> distinct(std::vector<size_t> Entries) {
    std::ranges::sort(Entries);
    Entries.erase(std::ranges::unique(Entries).begin(), Entries.end());
    return Entries;
  }

  size_t add(const Plan::Part &Each, std::vector<size_t> After) {
    if (Each.What.type() == cudaGraphNodeTypeGraph)
      return join(add(Each.Bodies.front(), join(std::move(After))));
    if (Each.What.Memory)
      Result.MemoryChanges.push_back(
          {Each.What.Memory, Each.What.type() == cudaGraphNodeTypeMemAlloc});
    OperationRef Work = workOf(Each);
    return Work ? append(std::move(Work), std::move(After)) : join(std::move(After));
  }

  /// Without an entry of its own, a node between two wide layers would join each pair.
  size_t join(std::vector<size_t> After) {
    return After.size() == 1 ? After.front()
                             : append(std::make_shared<stream::Barrier>(), std::move(After));
  }

  size_t append(OperationRef Work, std::vector<size_t> After) {
    const size_t Lane = takeLane(After);
    // The lane's own order says as much.
    std::erase_if(After, [&](size_t Earlier) {
      return Earlier != 0 && Result.Entries[Earlier].Lane == Lane;
    });
    Result.Entries.push_back({std::move(Work), Lane, std::move(After)});
    EndsLane.push_back(true);
    return Result.Entries.size() - 1;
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

Schedule::Schedule(const Plan &Source, bool IsBody) {
  Conditions Tests;
  std::vector<std::shared_ptr<const void>> Kept;
  if (!IsBody)
    collect(Source, Tests, Kept);
  Entries.push_back({std::make_shared<SetDefaults>(std::move(Tests)), 0, {}});
  std::vector<size_t> Last = Flattener(*this).add(Source, 0);
  Entries.push_back({std::make_shared<Keeper>(std::move(Kept)), 0, std::move(Last)});
}

std::vector<stream::StreamRef> Schedule::makeLanes(const std::string &Name, int Priority) const {
  std::vector<stream::StreamRef> Lanes(std::max<size_t>(LaneCount, 1));
  for (stream::StreamRef &Each : Lanes)
    Each = std::make_shared<stream::Stream>(stream::Stream::Mode::Lane, Name, Priority);
  return Lanes;
}

} // namespace waste::graph
