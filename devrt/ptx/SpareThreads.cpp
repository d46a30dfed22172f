// Where a block has more threads than elements, Triton gives each element to several. All of them
// load it and compute, and one stores:
//
//       ld.global.b32  x, [p + 4 * (tid & 15)];
//       add.f32        y, x, x;
//   @((tid & 112) == 0) st.global.b32 [p + 4 * (tid & 15)], y;
//
// The other threads' loads conflict with that store, but nothing comes of what they read. A set of
// threads is written here as bits of %tid.x, and means those in which any of the bits is set.
//
// One pass forwards finds the threads that cannot be at each step. Then the threads that have no
// use for a register are those that have none at any step that reads it. A register counts as one
// value, and whatever is not understood counts as a use.
#include "devrt/ptx/SpareThreads.h"

#include "devrt/ptx/Operations.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

namespace waste::ptx {
namespace {

using Threads = uint16_t;
constexpr Threads AllButFirst = 1023, LaneBits = abi::WarpSize - 1;

struct Fact {
  Threads Bits = 0; ///< Unless this is 0, the register is %tid.x & Bits.
  Threads NotIfTrue = 0, NotIfFalse = 0;
};

bool calls(const Step &Each, Service Id) {
  return Each.What == Action::Service && Each.Index == static_cast<uint32_t>(Id);
}

Fact factOf(const Step &Each, const Function &In, const std::vector<Fact> &Known) {
  const RegisterInfo &Last = In.Registers[Each.Arguments.back()];
  const uint64_t Number = Last.Kind == RegisterInfo::Role::Constant ? Last.Constant : UINT64_MAX;
  const Fact X = Known[Each.Arguments.front()], Y = Known[Each.Arguments.back()];
  if (calls(Each, Service::ThreadIdx) && Number == 0)
    return {AllButFirst};
  if (Each.What == Action::Resize && In.Registers[Each.Results[0]].Bits == Last.Bits)
    return X;
  if (Each.What != Action::Compute)
    return {};
  switch (operations()[Each.Index].Id) {
  case Op::And:
    return {.Bits = Threads(Number == UINT64_MAX ? 0 : X.Bits & Number),
            .NotIfTrue = Threads(X.NotIfTrue | Y.NotIfTrue)};
  case Op::Or:
    return {.NotIfFalse = Threads(X.NotIfFalse | Y.NotIfFalse)};
  case Op::Xor:
    return Number == 1 ? Fact{0, X.NotIfFalse, X.NotIfTrue} : Fact{};
  case Op::Equal:
    return {.NotIfTrue = Threads(Number == 0 ? X.Bits : 0)};
  case Op::NotEqual:
    return {.NotIfFalse = Threads(Number == 0 ? X.Bits : 0)};
  case Op::Less:
    return {.NotIfTrue = Threads(std::has_single_bit(Number) ? X.Bits & -Number : 0)};
  default:
    return {};
  }
}

using Writers = std::vector<std::vector<size_t>>;

/// For each step.
std::vector<Threads> findAbsentThreads(const Function &In, const Writers &WrittenBy) {
  std::vector<Fact> Known(In.Registers.size());
  std::vector<Threads> Absent;
  Threads Gone = 0;
  for (const Step &Each : In.Steps) {
    Absent.push_back(Gone);
    if (Each.What == Action::Label)
      Gone = 0;
    else if (Each.What == Action::Jump && !Each.Arguments.empty())
      Gone |= Known[Each.Arguments[0]].NotIfFalse;
    else if (Each.Results.size() == 1 && !Each.Arguments.empty() &&
             WrittenBy[Each.Results[0]].size() == 1)
      Known[Each.Results[0]] = factOf(Each, In, Known);
  }
  return Absent;
}

} // namespace

void markSpareThreads(Function &Built) {
  Writers WrittenBy(Built.Registers.size());
  for (size_t Index = 0; Index < Built.Steps.size(); ++Index)
    for (Register Result : Built.Steps[Index].Results)
      WrittenBy[Result].push_back(Index);
  const std::vector<Threads> Absent = findAbsentThreads(Built, WrittenBy);
  if (std::ranges::all_of(Absent, std::logical_not()))
    return;

  std::vector<Threads> Spare(Built.Registers.size(), AllButFirst);
  const auto SpareFor = [&](const Step &Each) {
    Threads Common = AllButFirst;
    for (Register Result : Each.Results)
      Common &= Spare[Result];
    return Common;
  };
  std::vector<size_t> Work(Built.Steps.size());
  std::iota(Work.begin(), Work.end(), 0);
  while (!Work.empty()) {
    const size_t Index = Work.back();
    Work.pop_back();
    const Step &Each = Built.Steps[Index];
    for (size_t Position = 0; Position < Each.Arguments.size(); ++Position) {
      Threads Useless = Absent[Index];
      if (Each.What <= Action::Unpack)
        Useless |= SpareFor(Each);
      else if (calls(Each, Service::Shuffle) && Position == 1)
        Useless |= SpareFor(Each) & ~LaneBits;
      if (const Register Read = Each.Arguments[Position]; Spare[Read] & ~Useless) {
        Spare[Read] &= Useless;
        Work.insert(Work.end(), WrittenBy[Read].begin(), WrittenBy[Read].end());
      }
    }
  }
  for (Step &Each : Built.Steps)
    if (Each.What == Action::Load && Each.Mode.Ordering == Order::Weak)
      Each.Mode.SpareThreads = SpareFor(Each);
}

} // namespace waste::ptx
