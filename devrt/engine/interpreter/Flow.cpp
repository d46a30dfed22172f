#include "devrt/engine/interpreter/Flow.h"

#include "devrt/ptx/Operations.h"

#include <algorithm>

namespace waste::interpreter {
namespace {

using ptx::Action, ptx::Op, ptx::Service, ptx::Step;

/// A set of those that are followed is one 64-bit word.
constexpr size_t MaxBarriers = 64;

bool isService(const Step &Each, Service First, Service Last) {
  return Each.What == Action::Service && Each.Index >= static_cast<uint32_t>(First) &&
         Each.Index <= static_cast<uint32_t>(Last);
}

bool isOperation(const Step &Each, std::initializer_list<Op> Ids) {
  return Each.What == Action::Compute && std::ranges::count(Ids, ptx::operations()[Each.Index].Id);
}

bool movesBits(const Step &Each) {
  return (Each.What >= Action::Resize && Each.What <= Action::Unpack) ||
         isOperation(Each, {Op::And, Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight, Op::Permute,
                            Op::InsertField});
}

} // namespace

Flow::Flow(const ptx::Function &Source)
    : Source(Source), Labels(Source.LabelCount), Ranks(Source.Steps.size()),
      Follows(Source.Steps.size()) {
  for (size_t I = 0; I < Source.Steps.size(); ++I)
    if (Source.Steps[I].What == Action::Label)
      Labels[Source.Steps[I].Index] = I;
  std::vector<size_t> Order = topologicalOrder();
  for (size_t Rank = 0; Rank < Order.size(); ++Rank)
    Ranks[Order[Rank]] = Rank;
  followBarriers(Order);

  // What a function returns may decide a branch in its caller.
  DecidesBranch = markSources(
      [](const Step &Use, size_t Position) {
        return Use.What == Action::Jump ||
               (Use.What == Action::Store && Position && Use.Mode.Where == ptx::Space::Parameter);
      },
      [](const Step &Use) { return Use.What != Action::Load; });
  IsGuess = markSources(
      [](const Step &Use, size_t Position) {
        return Use.What == Action::Atomic && Use.Arguments.size() == 3 && Position == 1;
      },
      movesBits);
}

std::vector<size_t> Flow::successorsOf(size_t Index) const {
  const Step &Each = Source.Steps[Index];
  if (Each.What == Action::Return || isService(Each, Service::Exit, Service::BadCall))
    return {};
  if (Each.What != Action::Jump)
    return {Index + 1};
  size_t Target = Labels[Each.Index];
  if (Each.Arguments.empty())
    return {Target};
  return {std::max(Target, Index + 1), std::min(Target, Index + 1)};
}

/// Reverse post-order, which keeps to the order of the text where it can.
std::vector<size_t> Flow::topologicalOrder() const {
  std::vector<size_t> Order, Path{0};
  std::vector<bool> Seen(Source.Steps.size());
  Seen[0] = true;
  while (!Path.empty()) {
    std::vector<size_t> Next = successorsOf(Path.back());
    auto Unseen = std::ranges::find_if(Next, [&](size_t Index) { return !Seen[Index]; });
    if (Unseen == Next.end()) {
      Order.push_back(Path.back());
      Path.pop_back();
    } else {
      Seen[*Unseen] = true;
      Path.push_back(*Unseen);
    }
  }
  std::ranges::reverse(Order);
  return Order;
}

/// A step follows a barrier if some ways to it pass the barrier and others go round.
void Flow::followBarriers(const std::vector<size_t> &Order) {
  std::vector<uint64_t> Some(Source.Steps.size()), All(Source.Steps.size(), UINT64_MAX);
  All[0] = 0;
  for (size_t Index : Order) {
    Follows[Index] = Some[Index] & ~All[Index];
    uint64_t Own = 0;
    if (Source.IsKernel && Barriers.size() < MaxBarriers &&
        isService(Source.Steps[Index], Service::Barrier, Service::BarrierCount)) {
      Own = uint64_t{1} << Barriers.size();
      Barriers.push_back(Index);
    }
    for (size_t Next : successorsOf(Index)) {
      Some[Next] |= Some[Index] | Own;
      All[Next] &= All[Index] | Own;
    }
  }
}

template <class Ends, class Passes>
Flow::Marks Flow::markSources(Ends IsEnd, Passes PassesOn) const {
  std::vector<std::vector<const Step *>> Writers(Source.Registers.size());
  std::vector<ptx::Register> Work;
  for (const Step &Each : Source.Steps) {
    for (ptx::Register Result : Each.Results)
      if (PassesOn(Each))
        Writers[Result].push_back(&Each);
    for (size_t Position = 0; Position < Each.Arguments.size(); ++Position)
      if (IsEnd(Each, Position))
        Work.push_back(Each.Arguments[Position]);
  }
  Marks Marked(Source.Registers.size());
  while (!Work.empty()) {
    ptx::Register Next = Work.back();
    Work.pop_back();
    if (Marked[Next])
      continue;
    Marked[Next] = true;
    for (const Step *Writer : Writers[Next])
      Work.insert(Work.end(), Writer->Arguments.begin(), Writer->Arguments.end());
  }
  return Marked;
}

void Flow::describe(size_t Index, abi::EventSite &Site) const {
  const Step &Each = Source.Steps[Index];
  auto ResultIn = [&](const Marks &Marked) {
    return std::ranges::any_of(Each.Results, [&](ptx::Register Id) { return Marked[Id]; });
  };
  Site.Follows = Follows[Index];
  if (Site.Kind == abi::Event::Barrier) {
    size_t Number = std::ranges::find(Barriers, Index) - Barriers.begin();
    Site.Size = Number < Barriers.size() ? Number : MaxBarriers + Site.Index;
  }
  if (Site.Kind != abi::Event::Read && Site.Kind != abi::Event::Update)
    return;
  if (Site.Order != abi::Strength::Plain && ResultIn(DecidesBranch))
    Site.Traits |= abi::Polls;
  if (Site.Kind == abi::Event::Read && ((Site.Traits & abi::Polls) || ResultIn(IsGuess)))
    Site.Order = abi::Strength::Atomic;
}

} // namespace waste::interpreter
