// Follows undefined values as compiled code does (rewriter/lower/UndefinedValues.cpp), by the same
// rules and with the same help from the runtime.
//
// After a frame's registers come their undefined bits, and then their origins. The bits of a lane
// mean something only where its origin is not 0, so an instruction whose operands are defined has
// just to clear its result's origins.
#include "devrt/engine/interpreter/WarpRunner.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/ptx/Operations.h"
#include "devrt/ptx/UndefinedBits.h"

#include <algorithm>
#include <cstring>

namespace waste::interpreter {
namespace {

using abi::OnlyMoved, abi::Origin, abi::ValueRole, abi::WarpSize, ptx::Action, ptx::Op,
    ptx::Service;
namespace rules = ptx::undefined;
using Bits = __uint128_t;

/// The origin of a register that has never been written, whose bits are not filled in.
constexpr Origin Fresh = UINT16_MAX;
constexpr Origin OfVariable = Kernel::VariableSite | OnlyMoved;

/// Of a product's arguments. Its form comes just before.
constexpr size_t FirstFactor = 3;

Bits allBitsOf(Operand Of) { return ~Bits{0} >> (128 - 8 * Of.Bytes); }

/// How many of its first operands have their bits moved to the result, if that is all it does.
size_t movedOperandsOf(const Instruction &Each) {
  if (Each.Source->What == Action::Resize || Each.Source->What == Action::SignExtend)
    return 1;
  switch (ptx::operations()[Each.Source->Index].Id) {
  case Op::ShiftLeft:
  case Op::ShiftRight:
  case Op::Reverse:
  case Op::ExtractField:
    return 1;
  case Op::InsertField:
  case Op::Permute:
  case Op::FunnelLeft:
  case Op::FunnelRight:
    return 2;
  default:
    return 0;
  }
}

bool isReal(ptx::Type Of) { return Of == ptx::F32 || Of == ptx::F64; }

/// Nothing unless the operation has a rule.
std::optional<uint64_t> applyRule(const ptx::Operation &Done, rules::Shadowed<uint64_t> X,
                                  rules::Shadowed<uint64_t> Y) {
  const ptx::Type Of = Done.Parameters[0];
  const uint64_t SignBit = uint64_t{Of.isSigned()} << (Of.bits() - 1);
  if (isReal(Of))
    return std::nullopt;
  switch (Done.Id) {
  case Op::And:
    return rules::ofAnd(X, Y);
  case Op::Or:
    return rules::ofOr(X, Y);
  case Op::Add:
  case Op::Subtract:
  case Op::Xor:
    return rules::ofSum(X, Y);
  case Op::Multiply:
    return rules::ofProduct<uint64_t>(X, Y, 0);
  case Op::Equal:
  case Op::NotEqual:
    return rules::ofEquality<uint64_t>(X, Y, 0);
  case Op::Less:
    return rules::ofLess(X, Y, SignBit);
  case Op::LessOrEqual:
    return rules::ofLess(Y, X, SignBit);
  default:
    return std::nullopt;
  }
}

} // namespace

/// One instruction, or the passing of values between two frames.
class WarpRunner::Follower {
public:
  Follower(WarpRunner &Runner, const Path &Running)
      : Runner(Runner), Running(Running), Next(*Running.At), Values(Runner.Owner.cluster().Values) {
  }

  struct Shadow {
    Bits Undefined = 0;
    Origin From = 0;
  };

  static Origin *originsOf(const Path &Of, Operand Register) {
    return reinterpret_cast<Origin *>(Of.In->registers() + 2 * size_t{Of.In->Code->ShadowOffset}) +
           Register.Offset;
  }

  static Shadow get(const Path &Of, Operand From, unsigned Lane) {
    Shadow Found{0, From.IsConstant ? Origin{} : originsOf(Of, From)[Lane]};
    if (Found.From == Fresh)
      return {allBitsOf(From), OfVariable};
    if (Found.From)
      std::memcpy(&Found.Undefined, bitsOf(Of, From, Lane), From.Bytes);
    return Found;
  }

  static void set(const Path &Of, Operand To, unsigned Lane, Shadow New) {
    New.Undefined &= allBitsOf(To);
    originsOf(Of, To)[Lane] = New.Undefined ? New.From : 0;
    std::memcpy(bitsOf(Of, To, Lane), &New.Undefined, To.Bytes);
  }

  void follow() {
    if (Next.What >= Action::Load && Next.What <= Action::Atomic && !Next.Compute)
      return followAccess();
    if (Next.What == Action::Service && static_cast<Service>(Next.Index) == Service::Product)
      return followProduct();
    uint32_t Doubtful = 0;
    for (Operand Each : Next.Arguments)
      Doubtful |= undefinedLanesOf(Each);
    if (Next.What == Action::Service)
      followService(Doubtful);
    else if (Next.What == Action::Jump && Doubtful)
      require(Next.Arguments[0], ValueRole::Branch);
    else if (Next.What == Action::Pack || Next.What == Action::Unpack)
      exec::forEachLane(Doubtful, [&](unsigned Lane) { repack(Lane); });
    else if (Next.Compute && Doubtful)
      compute(Doubtful);
    if (Next.What != Action::Call)
      defineResults(Next.What == Action::Service ? Running.Lanes : Running.Lanes & ~Doubtful);
  }

  /// For lanes that leave a shuffle or a vote together with the others of Released.
  void finishMeeting(uint32_t Released) {
    const bool Shuffles = static_cast<Service>(Next.Index) == Service::Shuffle;
    exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
      const auto Group = static_cast<uint32_t>(Released & Runner.readLane(Running, 0, Lane));
      Shadow Result{0, abi::originOfSite(Next.ValueSite)};
      if (!Shuffles) {
        exec::forEachLane(Group, [&](unsigned Each) {
          Result.Undefined |= Bits{Runner.Offered[Each].From != 0} << Each;
        });
        Result.From = Runner.Offered[Lane].From ? Runner.Offered[Lane].From : Result.From;
      } else if (const uint64_t Source = Runner.readLane(Running, 2, Lane) % WarpSize;
                 Group >> Source & 1) {
        Result = {Runner.Offered[Source].Bits, Runner.Offered[Source].From};
      } else {
        Result.Undefined = ~Bits{0};
      }
      set(Running, Next.Results[0], Lane, Result);
    });
  }

private:
  static char *bitsOf(const Path &Of, Operand Register, unsigned Lane) {
    return Of.In->registers() + Of.In->Code->ShadowOffset + Register.Offset +
           size_t{Lane} * Register.Bytes;
  }

  const abi::ValueSite &site() const { return Runner.Code.ValueSites[Next.ValueSite]; }
  Shadow argument(size_t Index, unsigned Lane) const {
    return get(Running, Next.Arguments[Index], Lane);
  }

  uint32_t undefinedLanesOf(Operand Register) const {
    if (Register.IsConstant)
      return 0;
    const Origin *Origins = originsOf(Running, Register);
    static constexpr Origin Zeros[WarpSize]{};
    if (std::memcmp(Origins, Zeros, sizeof Zeros) == 0)
      return 0;
    uint32_t Lanes = 0;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Lanes |= uint32_t{Origins[Lane] != 0} << Lane;
    return Lanes & Running.Lanes;
  }

  void defineResults(uint32_t Lanes) const {
    for (Operand Each : Next.Results) {
      Origin *Origins = originsOf(Running, Each);
      if (Lanes == Running.In->Lanes)
        std::fill_n(Origins, WarpSize, 0);
      else
        exec::forEachLane(Lanes, [&](unsigned Lane) { Origins[Lane] = 0; });
    }
  }

  /// Once this instruction has computed with it.
  Origin used(Origin From) const {
    return From == OfVariable ? abi::originOfSite(Next.ValueSite) : From & ~OnlyMoved;
  }

  Origin usedFrom(size_t FirstArgument, unsigned Lane) const {
    Origin From = 0;
    for (size_t Index = FirstArgument; Index < Next.Arguments.size(); ++Index)
      From = std::max(From, used(argument(Index, Lane).From));
    return From;
  }

  void require(Operand Register, ValueRole How) const {
    exec::forEachLane(undefinedLanesOf(Register), [&](unsigned Lane) {
      Values.report({Runner.Owner, &Runner.Warp, 1U << Lane}, site(), How,
                    get(Running, Register, Lane).From);
    });
  }

  void repack(unsigned Lane) const {
    Shadow Whole;
    for (size_t Index = 0; Index < Next.Arguments.size(); ++Index) {
      const Shadow Part = argument(Index, Lane);
      Whole = {Whole.Undefined | Part.Undefined << Index * 8 * Next.Arguments[Index].Bytes,
               std::max(Whole.From, Part.From)};
    }
    for (size_t Index = 0; Index < Next.Results.size(); ++Index)
      set(Running, Next.Results[Index], Lane,
          {Whole.Undefined >> Index * 8 * Next.Results[Index].Bytes, Whole.From});
  }

  /// The bits of a predicate's byte that mean anything, or all.
  static Bits maskOf(ptx::Type Of) { return Of == ptx::Pred ? 1 : ~Bits{0}; }

  Shadow ofOperation(unsigned Lane) const {
    const ptx::Operation &Done = ptx::operations()[Next.Source->Index];
    auto Shadowed = [&](size_t Index) {
      const auto Mask = static_cast<uint64_t>(maskOf(Done.Parameters[Index]));
      return rules::Shadowed<uint64_t>{Runner.readLane(Running, Index, Lane) & Mask,
                                       static_cast<uint64_t>(argument(Index, Lane).Undefined) &
                                           Mask};
    };
    Shadow Result{~Bits{0}, usedFrom(0, Lane)};
    if (Done.Id == Op::Select && !argument(2, Lane).From)
      return argument(Shadowed(2).Value ? 0 : 1, Lane);
    if (Done.Id == Op::Select && !isReal(Done.Result))
      Result.Undefined = rules::ofEither(Shadowed(0), Shadowed(1));
    else if (Next.Arguments.size() == 2)
      if (const std::optional<uint64_t> Exact = applyRule(Done, Shadowed(0), Shadowed(1)))
        Result.Undefined = *Exact;
    if (Done.Id == Op::And || Done.Id == Op::Or)
      Result.From = std::max(argument(0, Lane).From, argument(1, Lane).From);
    return {Result.Undefined & maskOf(Done.Result), Result.From};
  }

  void compute(uint32_t Lanes) const {
    const Operand Result = Next.Results[0];
    const size_t Moved = movedOperandsOf(Next);
    if (Moved == 0)
      return exec::forEachLane(
          Lanes, [&](unsigned Lane) { set(Running, Result, Lane, ofOperation(Lane)); });

    alignas(64) char Undefined[2][WarpSize * sizeof(Bits)]{}, Made[WarpSize * sizeof(Bits)];
    const char *Arguments[MaxArguments];
    for (size_t Index = 0; Index < Next.Arguments.size(); ++Index)
      Arguments[Index] =
          Index < Moved ? Undefined[Index] : Runner.read(Running, Next.Arguments[Index]);
    Origin Origins[WarpSize]{};
    for (size_t Index = 0; Index < Moved; ++Index)
      exec::forEachLane(Lanes, [&, Bytes = size_t{Next.Arguments[Index].Bytes}](unsigned Lane) {
        const Shadow Given = argument(Index, Lane);
        std::memcpy(Undefined[Index] + Lane * Bytes, &Given.Undefined, Bytes);
        Origins[Lane] = std::max(Origins[Lane], Given.From);
      });
    Next.Compute(Made, Arguments);
    exec::forEachLane(Lanes, [&](unsigned Lane) {
      Shadow Found{0, Origins[Lane]};
      std::memcpy(&Found.Undefined, Made + size_t{Lane} * Result.Bytes, Result.Bytes);
      const Origin Spoilt = usedFrom(Moved, Lane);
      set(Running, Result, Lane, Spoilt ? Shadow{~Bits{0}, Spoilt} : Found);
    });
  }

  void followService(uint32_t Doubtful) const {
    const auto Id = static_cast<Service>(Next.Index);
    if (Id == Service::Shuffle || Id == Service::Ballot)
      exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
        const auto [Undefined, From] = argument(1, Lane);
        Runner.Offered[Lane] = {static_cast<uint64_t>(Undefined),
                                Id == Service::Ballot ? Origin(From & ~OnlyMoved) : From};
      });
    else if (Doubtful && Id >= Service::Barrier && Id <= Service::ClusterWait)
      for (Operand Each : Next.Arguments)
        require(Each, ValueRole::Branch);
  }

  /// For each lane, a bit for its row of each band of A, or its two columns of each strip of B.
  Words linesOf(abi::MatrixForm Form, bool IsA) const {
    size_t Word = FirstFactor + (IsA ? 0 : Form.wordsOfA());
    Words Lines{};
    if (Form.has(IsA ? abi::MatrixForm::AIsShared : abi::MatrixForm::BIsShared)) {
      const unsigned First = std::countr_zero(Running.Lanes);
      Words Descriptors;
      Descriptors[First] =
          Runner.readLane(Running, Word, First) | Runner.readLane(Running, Word + 1, First) << 32;
      Lines[First] = std::bit_cast<uint64_t>(Form);
      Values.follow({Runner.Owner, &Runner.Warp, Running.Lanes}, (&site())[IsA ? 1 : 2],
                    Descriptors.data(), Lines.data(), nullptr);
      return Lines;
    }
    for (unsigned Index = 0; Index < (IsA ? Form.Bands : Form.Strips); ++Index) {
      uint32_t Holders = 0;
      for (unsigned Left = IsA ? Form.depthOfA() : Form.Depth; Left != 0; --Left)
        Holders |= undefinedLanesOf(Next.Arguments[Word++]);
      exec::forEachLane(Holders ? Running.Lanes : 0, [&](unsigned Lane) {
        Lines[Lane] |= rules::linesOfLane(Holders, Lane, Index, IsA);
      });
    }
    return Lines;
  }

  void followProduct() const {
    const auto Form = std::bit_cast<abi::MatrixForm>(Runner.readLane(Running, FirstFactor - 1, 0));
    if (Form.has(abi::MatrixForm::InQuadPairs))
      return defineResults(Running.Lanes);
    const Words Rows = linesOf(Form, true), Columns = linesOf(Form, false);
    const size_t OfC = FirstFactor + Form.factorCount();
    const bool AddsC = !Form.has(abi::MatrixForm::BIsShared) ||
                       Runner.readLane(Running, OfC - 1, std::countr_zero(Running.Lanes));
    for (size_t Word = 0; Word < Next.Results.size(); ++Word) {
      const rules::Sources From = rules::sourcesOf(Form, Word);
      exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
        Shadow Sum = AddsC && From.HasWordOfC ? argument(OfC + Word, Lane) : Shadow{};
        Sum.From = used(Sum.From);
        for (unsigned Half = 0; Half < 2; ++Half)
          if ((Rows[Lane] >> From.Band | Columns[Lane] >> From.Columns[Half]) & 1)
            Sum = {Sum.Undefined | Bits{UINT16_MAX} << 16 * Half,
                   abi::originOfSite(Next.ValueSite)};
        set(Running, Next.Results[Word], Lane, Sum);
      });
    }
  }

  void followAccess() const {
    require(Next.Arguments[0], ValueRole::Address);
    Words Addresses = Runner.addressesOf(Running);
    const bool Gives = site().Role == ValueRole::Read || site().Role == ValueRole::Update;
    const std::span<const Operand> Elements =
        Next.What == Action::Store ? std::span(Next.Arguments).subspan(1) : std::span(Next.Results);
    for (Operand Element : Elements) {
      const Operand Given = Next.What == Action::Atomic ? Next.Arguments.back() : Element;
      const uint32_t Offering = Next.What == Action::Load ? 0 : undefinedLanesOf(Given);
      uint32_t Receiving = 0;
      Shadow Found[WarpSize];
      for (unsigned Shift = 0; Shift < 8U * Element.Bytes; Shift += 64) {
        Words Undefined{};
        Origin Origins[WarpSize]{};
        exec::forEachLane(Offering, [&](unsigned Lane) {
          const Shadow Own = get(Running, Given, Lane);
          Undefined[Lane] = static_cast<uint64_t>(Own.Undefined >> Shift);
          Origins[Lane] = Undefined[Lane] ? Own.From : 0;
        });
        Values.follow({Runner.Owner, &Runner.Warp, Running.Lanes}, site(), Addresses.data(),
                      Undefined.data(), Origins);
        exec::forEachLane(Gives ? Running.Lanes : 0, [&](unsigned Lane) {
          Receiving |= uint32_t{Origins[Lane] != 0} << Lane;
          Found[Lane] = {Found[Lane].Undefined | Bits{Undefined[Lane]} << Shift,
                         std::max(Found[Lane].From, Origins[Lane])};
        });
        for (uint64_t &Address : Addresses)
          Address += site().Size;
      }
      if (Next.What != Action::Store)
        exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
          if (Receiving >> Lane & 1)
            set(Running, Element, Lane, Found[Lane]);
          else
            originsOf(Running, Element)[Lane] = 0;
        });
    }
  }

  WarpRunner &Runner;
  const Path &Running;
  const Instruction &Next;
  exec::Definedness &Values;
};

void WarpRunner::follow(const Path &Running) { Follower(*this, Running).follow(); }

void WarpRunner::followMeeting(const Path &Leaving, uint32_t Released) {
  const auto Id = static_cast<Service>(Leaving.At->Index);
  if (Id == Service::Shuffle || Id == Service::Ballot)
    Follower(*this, Leaving).finishMeeting(Released);
}

void WarpRunner::passShadows(const Path &To, std::span<const Operand> Targets, const Path &From) {
  for (size_t Index = 0; Index < Targets.size(); ++Index)
    exec::forEachLane(From.Lanes, [&](unsigned Lane) {
      Follower::set(To, Targets[Index], Lane, Follower::get(From, From.At->Arguments[Index], Lane));
    });
}

void WarpRunner::unset(Frame &New) {
  static_assert(Fresh == UINT16_MAX, "each of its bytes is set alike");
  const size_t Size = New.Code->ShadowOffset;
  std::memset(New.registers() + 2 * Size, UINT8_MAX, 2 * Size);
  if (New.Code->LocalSize)
    Owner.cluster().Values.fill(Owner, std::bit_cast<uint64_t>(New.locals(0)),
                                uint64_t{New.Code->LocalSize} * WarpSize, OfVariable);
}

} // namespace waste::interpreter
