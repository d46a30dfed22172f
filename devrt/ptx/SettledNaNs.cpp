// Which NaN an operation gives depends on the order of its operands and on what an optimizer folds.
// Fixing each result would double the arithmetic, so that is done only where its bits can be seen:
//
//   loop: fma.rn.f32 %f1, %f2, %f3, %f1;    =>    loop: %f1 = Fuse %f2, %f3, %f1
//         st.global.f32 [%rd1], %f1;                    t0 = SettleNaN %f1;  Store %rd1, t0
//
// A register is *computed* if all that it ever holds is arithmetic's results, or numbers.
// Arithmetic and comparisons may read it as it is, and so may a move to another such register, or
// to one whose bits are never seen. Every other reader gets a settled copy.
#include "devrt/ptx/SettledNaNs.h"

#include "devrt/ptx/Operations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

namespace waste::ptx {
namespace {

using Role = RegisterInfo::Role;

bool isOneOf(const Step &Each, std::initializer_list<Op> Ids) {
  return Each.What == Action::Compute && std::ranges::count(Ids, operations()[Each.Index].Id) != 0;
}

bool takesFloats(const Step &Each) {
  const Type First = operations()[Each.Index].Parameters[0];
  return First == F32 || First == F64;
}

bool isArithmetic(const Step &Each) {
  using enum Op;
  return isOneOf(Each, {Add,
                        Subtract,
                        Multiply,
                        Divide,
                        Min,
                        Max,
                        Fuse,
                        Root,
                        Saturate,
                        ToIntegral,
                        DivideQuickly,
                        Sine,
                        Cosine,
                        Exp2,
                        Log2,
                        Tanh,
                        FuseHalves,
                        FuseBFloats,
                        AddRounded,
                        SubtractRounded,
                        MultiplyRounded,
                        DivideRounded,
                        FuseRounded,
                        RootRounded}) &&
         takesFloats(Each);
}

/// Whether all NaNs are alike to it.
bool isBlind(const Step &Each) {
  using enum Op;
  return isArithmetic(Each) ||
         (isOneOf(Each, {Equal, NotEqual, Less, LessOrEqual, IsUnordered, AsGpuResult,
                         SingleToInteger, DoubleToInteger, ToNearestHalf}) &&
          takesFloats(Each));
}

class Settler {
public:
  explicit Settler(Function &Built)
      : Built(Built), MovesFrom(Built.Registers.size()), MovesTo(Built.Registers.size()) {}

  void run() {
    std::vector<Register> Results, Others(Built.Parameters), Seen;
    for (const Step &Each : Built.Steps) {
      const std::span<const Register> Moved = movedBy(Each);
      for (Register From : Moved) {
        MovesFrom[From].push_back(Each.Results[0]);
        MovesTo[Each.Results[0]].push_back(From);
        if (mayBeNaN(Built.Registers[From]))
          Others.push_back(From);
      }
      if (Moved.empty())
        std::ranges::copy(Each.Results, std::back_inserter(isArithmetic(Each) ? Results : Others));
      if (Moved.empty() && !isBlind(Each))
        std::ranges::copy(Each.Arguments, std::back_inserter(Seen));
    }
    HoldsResults = spread(Results, MovesFrom);
    HoldsOthers = spread(Others, MovesFrom);
    IsSeen = spread(Seen, MovesTo);
    for (Step &Each : std::exchange(Built.Steps, {}))
      keep(std::move(Each));
  }

private:
  using Edges = std::vector<std::vector<Register>>;

  static bool mayBeNaN(const RegisterInfo &Info) {
    return Info.Kind == Role::Constant &&
           (Info.Bits == 32 ? std::isnan(std::bit_cast<float>(static_cast<uint32_t>(Info.Constant)))
                            : std::isnan(std::bit_cast<double>(Info.Constant)));
  }

  static std::vector<bool> spread(std::vector<Register> Work, const Edges &Next) {
    std::vector<bool> Reached(Next.size());
    while (!Work.empty()) {
      const Register Each = Work.back();
      Work.pop_back();
      if (!Reached[Each])
        Work.insert(Work.end(), Next[Each].begin(), Next[Each].end());
      Reached[Each] = true;
    }
    return Reached;
  }

  /// The arguments of which a NaN stays one in the result, and any other number stays none.
  std::span<const Register> movedBy(const Step &Each) const {
    const std::span Arguments(Each.Arguments);
    if (isOneOf(Each, {Op::Select}))
      return Arguments.first(2);
    const bool Copies = Each.What == Action::Resize &&
                        Built.Registers[Arguments[0]].Bits == Built.Registers[Each.Results[0]].Bits;
    return Copies || isOneOf(Each, {Op::Negate, Op::Magnitude, Op::Flush}) ? Arguments
                                                                           : Arguments.first(0);
  }

  bool isComputed(Register Id) const { return HoldsResults[Id] && !HoldsOthers[Id]; }

  void keep(Step Each) {
    const bool Shows = movedBy(Each).empty()
                           ? !isBlind(Each)
                           : !isComputed(Each.Results[0]) && IsSeen[Each.Results[0]];
    for (Register &Argument : Each.Arguments) {
      if (!Shows || !isComputed(Argument))
        continue;
      const uint8_t Bits = Built.Registers[Argument].Bits;
      const auto Settled = static_cast<Register>(Built.Registers.size());
      Built.Registers.push_back({Bits, Role::Temporary});
      Built.Steps.push_back({Action::Compute,
                             findOperation(Op::SettleNaN, F32.resized(Bits)).value(),
                             {Settled},
                             {std::exchange(Argument, Settled)},
                             {},
                             Each.At,
                             std::exchange(Each.Source, {})});
    }
    Built.Steps.push_back(std::move(Each));
  }

  Function &Built;
  Edges MovesFrom, MovesTo;
  std::vector<bool> HoldsResults, HoldsOthers, IsSeen;
};

} // namespace

void settleNaNs(Function &Built) { Settler(Built).run(); }

} // namespace waste::ptx
