#include "devrt/engine/interpreter/SumTickets.h"

#include "devrt/base/abi/MatrixForm.h"
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace waste::interpreter {
namespace {

using ptx::Action, ptx::Register, ptx::Service, ptx::Step, ptx::Value;

bool calls(const Step &Each, Service Id) {
  return Each.What == Action::Service && Each.Index == static_cast<uint32_t>(Id);
}

bool moves(const Step &Each) { return Each.What >= Action::Resize && Each.What <= Action::Unpack; }

/// The words of its C, or none unless it is a `wgmma`.
size_t addendsOf(const ptx::Function &Source, const Step &Each) {
  constexpr size_t FormArgument = 2;
  if (!calls(Each, Service::Product))
    return 0;
  const auto Form =
      std::bit_cast<abi::MatrixForm>(Source.Registers[Each.Arguments[FormArgument]].Constant);
  return Form.has(abi::MatrixForm::BIsShared) ? Form.wordsOfC() : 0;
}

/// Sums that go to a variable or to another function are lost sight of.
std::span<const Register> usedBy(const ptx::Function &Source, const Step &Each) {
  if (moves(Each) || Each.What == Action::Call || Each.What == Action::Return ||
      Each.Mode.Where == ptx::Space::Local || Each.Mode.Where == ptx::Space::Parameter)
    return {};
  return std::span(Each.Arguments).first(Each.Arguments.size() - addendsOf(Source, Each));
}

} // namespace

std::optional<ptx::Function> markUsesOfSums(const ptx::Function &Source) {
  if (std::ranges::none_of(Source.Steps, [&](const Step &Each) { return addendsOf(Source, Each); }))
    return std::nullopt;
  ptx::Function Marked = Source;
  Marked.Steps.clear();
  ptx::Builder B(Marked);
  const Value None = B.constant(64, 0);

  std::map<Register, Value> Tickets;
  auto Carries = [&](Register Id) { return Tickets.contains(Id); };
  for (size_t Known = SIZE_MAX; std::exchange(Known, Tickets.size()) != Tickets.size();)
    for (const Step &Each : Source.Steps)
      if (addendsOf(Source, Each) || (moves(Each) && std::ranges::any_of(Each.Arguments, Carries)))
        for (Register Result : Each.Results)
          if (!Carries(Result))
            Tickets.emplace(Result, B.variable(None));

  Value Latest = None;
  for (const Step &Each : Source.Steps) {
    B.At = Each.At;
    // The first step of an instruction is where its temporaries begin.
    B.Source = Each.Source;
    for (Register Id : usedBy(Source, Each))
      if (Carries(Id))
        ptx::callAsync(B, {abi::AsyncOp::UseSums}, {{abi::Amount, Tickets.at(Id)}});
    Marked.Steps.push_back(Each);
    Marked.Steps.back().Source = std::exchange(B.Source, {});
    if (calls(Each, Service::Async))
      Latest = Value(B, Each.Results[0]);
    const auto From = std::ranges::find_if(Each.Arguments, Carries);
    const bool IsMoved = moves(Each) && From != Each.Arguments.end();
    for (Register Result : Each.Results)
      if (Carries(Result))
        B.assign(Tickets.at(Result), addendsOf(Source, Each) ? Latest
                                     : IsMoved               ? Tickets.at(*From)
                                                             : None);
  }
  return Marked;
}

} // namespace waste::interpreter
