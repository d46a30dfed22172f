#include "devrt/engine/interpreter/Decoded.h"

#include "devrt/engine/exec/Definedness.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/interpreter/Flow.h"
#include "devrt/engine/interpreter/SumTickets.h"
#include "devrt/engine/interpreter/WaitingLoops.h"
#include "devrt/engine/interpreter/WarpRunner.h"
#include "devrt/engine/interpreter/Work.h"
#include "devrt/ptx/Operations.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <span>
#include <utility>

namespace waste::interpreter {
namespace {

using ptx::Action, ptx::Order, ptx::Service, ptx::Step;
using Role = ptx::RegisterInfo::Role;

constexpr uint64_t MaxFramesSize = uint64_t{1} << 30;
/// Only the part that a warp uses takes memory.
constexpr uint64_t RoomForRecursion = uint64_t{32} << 20;
constexpr uint32_t FrameAlignment = 64, SharedAlignment = 128;

uint64_t alignUp(uint64_t Size, uint64_t Alignment) {
  return (Size + Alignment - 1) / Alignment * Alignment;
}

bool isAsync(const Step &Each) {
  return Each.What == Action::Service && Each.Index == static_cast<uint32_t>(Service::Async);
}

std::optional<abi::Event> eventOf(const Step &Each) {
  using enum abi::Event;
  if (Each.What == Action::Jump && !Each.Arguments.empty() && runOptions().Profiles)
    return Branch;
  if (Each.What >= Action::Load && Each.What <= Action::Fence)
    return static_cast<abi::Event>(static_cast<int>(Each.What) - static_cast<int>(Action::Load));
  constexpr std::pair<Service, abi::Event> Meetings[] = {
      {Service::Barrier, Barrier},
      {Service::BarrierCount, Barrier},
      {Service::NamedBarrier, NamedBarrier},
      {Service::NamedArrive, NamedBarrier},
      {Service::GridBarrier, GridBarrier},
      {Service::ClusterArrive, ClusterBarrier},
      {Service::ClusterWait, ClusterBarrier},
      {Service::LaunchDependents, LaunchDependents},
      {Service::AwaitDependency, AwaitDependency},
      {Service::Ballot, Vote},
      {Service::Product, Vote},
      {Service::Shuffle, Shuffle}};
  for (auto [Id, Raised] : Meetings)
    if (Each.What == Action::Service && Each.Index == static_cast<uint32_t>(Id))
      return Raised;
  return std::nullopt;
}

/// PTX does not tell the copy of a struct, padding and all, from any other store.
abi::ValueRole valueRoleOf(const Instruction &Each) {
  using enum abi::ValueRole;
  if (Each.What == Action::Load && !Each.Compute)
    return Read;
  if (Each.What == Action::Store)
    return Copy;
  if (const auto How = static_cast<ptx::Update>(Each.Index); Each.What == Action::Atomic)
    return How == ptx::Update::Exchange || How == ptx::Update::And ? Copy : Update;
  if (const auto Id = static_cast<Service>(Each.Index); Each.What == Action::Service)
    return Id == Service::Shuffle   ? Shuffle
           : Id == Service::Ballot  ? Vote
           : Id == Service::Product ? Product
                                    : Use;
  return Use;
}

/// What all functions of a kernel share.
struct KernelDecoder {
  Kernel &Result;
  const ptx::Program &Whole;
  std::map<uint32_t, uint32_t> SharedOffsets;
  std::map<std::pair<uint8_t, uint64_t>, uint32_t> ConstantOffsets;
  bool CalleesSynchronize = false, CallsBack = false, MakesPromises = false;

  void layOutShared();
  Operand constant(uint8_t Bytes, uint64_t Bits);
};

/// As compiled code does, with gaps that catch overruns.
void KernelDecoder::layOutShared() {
  std::vector<uint32_t> Used;
  for (uint32_t Index = 0; Index < Whole.Variables.size(); ++Index)
    if (Whole.Variables[Index].Where == ptx::Space::Shared)
      Used.push_back(Index);
  uint64_t End = 0;
  for (uint32_t Index : Used)
    if (const ptx::Variable &Each = Whole.Variables[Index]; Each.IsDefined) {
      auto Offset = static_cast<uint32_t>(
          alignUp(End + abi::SharedGap, std::max(SharedAlignment, Each.Alignment)));
      Result.SharedVariables.push_back(
          {Each.DisplayName.c_str(), Offset, static_cast<uint32_t>(Each.Size)});
      End = (SharedOffsets[Index] = Offset) + Each.Size;
    }
  Result.Shared = Result.SharedVariables.data();
  Result.SharedCount = Result.SharedVariables.size();
  Result.DynamicSharedOffset = alignUp(End + abi::SharedGap, abi::SharedGap);
  for (uint32_t Index : Used)
    SharedOffsets.emplace(Index, Result.DynamicSharedOffset);
}

Operand KernelDecoder::constant(uint8_t Bytes, uint64_t Bits) {
  auto [Entry, IsNew] = ConstantOffsets.try_emplace({Bytes, Bits}, Result.Constants.size());
  __uint128_t Wide = Bits;
  const auto *First = reinterpret_cast<const char *>(&Wide);
  for (unsigned Lane = 0; IsNew && Lane < abi::WarpSize; ++Lane)
    Result.Constants.insert(Result.Constants.end(), First, First + Bytes);
  return {Entry->second, Bytes, true};
}

class FunctionDecoder {
public:
  FunctionDecoder(KernelDecoder &Shared, const ptx::Function &Source)
      : Shared(Shared), Source(Source), Facts(Source), Places(Source.Registers.size()),
        Reads(Source.Registers.size()) {}

  /// Nothing if its frame is too large.
  std::optional<Function> run() {
    layOutLocals();
    for (ptx::Register Parameter : Source.Parameters)
      Result.Parameters.push_back(placeOf(Parameter));
    for (const Step &Each : Source.Steps)
      for (ptx::Register Argument : Each.Arguments)
        ++Reads[Argument];

    const WaitingLoops Loops = findWaitingLoops(Source, Facts, Shared.CalleesSynchronize);
    std::vector<uint32_t> Positions, TurnPositions;
    for (size_t Index = 0; Index < Source.Steps.size(); ++Index) {
      auto Loop = Loops.find(Index);
      // The text may fall into a loop's head from its end.
      if (Loop != Loops.end() && Index != 0 && Facts.rankOf(Index - 1) > Facts.rankOf(Index))
        Result.Instructions.push_back(addition(Action::Jump, Source.Steps[Index].Index, Index - 1));
      Positions.push_back(Result.Instructions.size());
      if (!mergeIntoPrevious(Index))
        Result.Instructions.push_back(decode(Index));
      TurnPositions.push_back(Loop == Loops.end() ? Positions.back()
                                                  : countTurns(Index, Loop->second));
    }
    for (Instruction &Each : Result.Instructions) {
      Each.Work = workOf(Each);
      if (Shared.Result.FollowsValues)
        addValueSite(Each);
      if (Each.What == Action::Jump) {
        size_t Target = Facts.stepOfLabel(Each.Index);
        const bool GoesBack = rankOf(Target) <= Each.Rank;
        Each.Index = (GoesBack ? TurnPositions : Positions)[Target];
        Shared.Result.Repeats |= GoesBack;
      }
    }
    if (Shared.Result.FollowsValues) {
      Result.ShadowOffset = alignUp(RegisterSize, LocalAlignment);
      RegisterSize = 4 * alignUp(RegisterSize, LocalAlignment);
    }
    if (RegisterSize + LocalSize * abi::WarpSize > MaxFramesSize)
      return std::nullopt;
    Result.RegisterSize = alignUp(RegisterSize, LocalAlignment);
    Result.LocalSize = alignUp(LocalSize, LocalAlignment);
    return std::move(Result);
  }

private:
  /// Leaves room after each step.
  uint32_t rankOf(size_t Index) const { return 2 * Facts.rankOf(Index); }

  /// An instruction that has no step of its own, and comes just after this one.
  Instruction addition(Action What, uint32_t Index, size_t After) const {
    static const Step Unwritten{};
    return {What, Index, rankOf(After) + 1, nullptr, {}, {}, nullptr, &Unwritten};
  }

  /// Follows a loop's label with the start of its count, and with the place where each turn begins.
  /// Returns that place.
  uint32_t countTurns(size_t Head, const std::vector<ptx::Register> &State) {
    constexpr uint8_t Bytes = sizeof(TurnCount);
    const Operand Count{allocate(Bytes), Bytes, false};
    Instruction &Start = Result.Instructions.emplace_back(addition(Action::Compute, 0, Head));
    Start.Compute = resizer(Bytes, Bytes, false);
    Start.Results = {Count};
    Start.Arguments = {
        Shared.constant(Bytes, std::bit_cast<uint64_t>(TurnCount{0, abi::TurnsBeforeWaiting}))};
    Result.Instructions.push_back(addition(Action::Label, 0, Head));
    Instruction &Turn = Result.Instructions.emplace_back(
        addition(Action::Service, static_cast<uint32_t>(Service::Yield), Head));
    Turn.Results = {Count};
    for (ptx::Register Id : State)
      Turn.Arguments.push_back(placeOf(Id));
    Shared.Result.Flags |= abi::HasWaits | abi::Yields;
    return Result.Instructions.size() - 2;
  }

  uint32_t allocate(uint8_t Bytes) {
    uint64_t Size = uint64_t{Bytes} * abi::WarpSize;
    RegisterSize = alignUp(RegisterSize, std::min<uint64_t>(Size, FrameAlignment)) + Size;
    return RegisterSize - Size;
  }

  void layOutLocals() {
    for (const ptx::Local &Each : Source.Locals) {
      LocalOffsets.push_back(alignUp(LocalSize, Each.Alignment));
      LocalSize = LocalOffsets.back() + uint64_t{Each.Size};
      if (!Each.IsParameter && Source.IsKernel &&
          std::ranges::count(Source.Locals, false, &ptx::Local::IsParameter) == 1) {
        Result.SoleLocal = LocalOffsets.back();
        SoleLocalSize = Each.Size;
      }
    }
  }

  /// Temporaries end with their instruction, so the next one uses their places again. Those of one
  /// size never share a place with others, since lanes that wait must keep what is theirs.
  Operand placeOf(ptx::Register Id) {
    const ptx::RegisterInfo &Info = Source.Registers[Id];
    auto Bytes = static_cast<uint8_t>((Info.Bits + 7) / 8);
    if (Info.Kind == Role::Constant)
      return Shared.constant(Bytes, Info.Constant);
    if (!Places[Id] && Info.Kind == Role::Variable)
      Places[Id] = allocate(Bytes);
    if (!Places[Id]) {
      auto &[Offsets, InUse] = Temporaries[Bytes];
      if (InUse == Offsets.size())
        Offsets.push_back(allocate(Bytes));
      Places[Id] = Offsets[InUse++];
    }
    return {*Places[Id], Bytes, false};
  }

  /// Most instructions end by copying a temporary to their destination.
  bool mergeIntoPrevious(size_t Index) {
    const Step &Copy = Source.Steps[Index];
    if (Copy.What != Action::Resize || Result.Instructions.empty())
      return false;
    ptx::Register From = Copy.Arguments[0], To = Copy.Results[0];
    if (Source.Steps[Index - 1].Results != Copy.Arguments || Reads[From] != 1 ||
        Source.Registers[From].Kind != Role::Temporary ||
        Source.Registers[From].Bits != Source.Registers[To].Bits)
      return false;
    Result.Instructions.back().Results[0] = placeOf(To);
    return true;
  }

  Instruction decode(size_t Index) {
    const Step &Each = Source.Steps[Index];
    if (!Each.Source.empty())
      for (auto &[Bytes, Pool] : Temporaries)
        Pool.second = 0;
    Instruction Made{Each.What, Each.Index, rankOf(Index), nullptr, {}, {}, nullptr, &Each};
    for (ptx::Register Id : Each.Arguments)
      Made.Arguments.push_back(placeOf(Id));
    for (ptx::Register Id : Each.Results)
      Made.Results.push_back(placeOf(Id));

    if (Each.What == Action::Compute) {
      Made.Compute = laneFunctionOf(Each.Index);
      if (ptx::operations()[Each.Index].ReadsMemory) {
        Made.What = Action::Load;
        Made.At = &addSites(Index, Made);
        // One for descriptors, and one for texels.
        Made.Index = std::exchange(Shared.Result.WindowCount, Shared.Result.WindowCount + 2);
      }
    } else if (Each.What == Action::Resize || Each.What == Action::SignExtend) {
      Made.Compute =
          resizer(Made.Arguments[0].Bytes, Made.Results[0].Bytes, Each.What == Action::SignExtend);
      Made.What = Action::Compute;
    } else if (Each.What == Action::LocalAddress) {
      Made.Index = LocalOffsets[Each.Index];
    } else if (Each.What == Action::VariableAddress) {
      auto Offset = Shared.SharedOffsets.find(Each.Index);
      Made.Index = Offset == Shared.SharedOffsets.end() ? Shared.Whole.Variables[Each.Index].Slot
                                                        : Offset->second;
    } else if (Each.What == Action::Call) {
      Shared.CallsBack |= Made.Index <= Shared.Result.Functions.size();
    } else if (Each.What == Action::Service || eventOf(Each)) {
      Made.At = isAsync(Each) ? &addAsyncSites(Index, Made) : &addSites(Index, Made);
      Made.MovesWords = movesWords(Made);
      noteNeeds(Each);
    }
    return Made;
  }

  bool movesWords(const Instruction &Made) const {
    const ptx::AccessMode &Mode = Made.Source->Mode;
    const uint32_t Size = Made.At->Place.Size;
    const unsigned AddressSize =
        Mode.Where == ptx::Space::Shared ? sizeof(uint32_t) : sizeof(uint64_t);
    return (Made.What == Action::Load || Made.What == Action::Store) &&
           Made.Arguments.size() + Made.Results.size() == 2 &&
           Made.Arguments[0].Bytes == AddressSize &&
           (Size == sizeof(uint32_t) || Size == sizeof(uint64_t)) && Mode.Ordering == Order::Weak &&
           Made.At->Place.Memory != abi::Space::Local && !Shared.Result.RaisesEvents;
  }

  void noteNeeds(const Step &Each) {
    auto Id = static_cast<Service>(Each.Index);
    if (Each.What == Action::Service
            ? Id == Service::Lane || Id == Service::Async ||
                  (Id >= Service::NamedBarrier && Id <= Service::ActiveMask)
            : Each.Mode.Ordering == Order::Volatile)
      Shared.Result.Flags |= abi::ObservesWarps;
    if (Each.What == Action::Service && Id >= Service::Barrier && Id <= Service::ClusterWait)
      Shared.Result.Flags |= abi::HasBarriers | abi::Yields;
    if (Each.What == Action::Service && Id == Service::Yield)
      Shared.Result.Flags |= abi::Yields;
  }

  void describeAccess(const Instruction &Made, abi::Site &Site) {
    bool Writes = Made.What == Action::Store;
    Site.Kind = Writes                      ? abi::AccessKind::Write
                : Made.What == Action::Load ? abi::AccessKind::Read
                                            : abi::AccessKind::Atomic;
    Site.Span = Site.Size = Writes ? Made.Arguments[1].Bytes * (Made.Arguments.size() - 1)
                                   : Made.Results[0].Bytes * Made.Results.size();
    Site.AlignLog2 = std::countr_zero(std::bit_ceil(Site.Size));
    Site.Window = Shared.Result.WindowCount++;
    if (Made.Source->Mode.Where == ptx::Space::Local && SoleLocalSize) {
      Site.Memory = abi::Space::Local;
      Site.ObjectSize = SoleLocalSize;
      Site.Scale = 1;
    }
  }

  const abi::InlinedCall *describeCall(const ptx::Place *Call) {
    if (!Call)
      return nullptr;
    auto [Entry, IsNew] = Shared.Result.Calls.try_emplace(Call);
    if (IsNew)
      Entry->second = {Shared.Whole.Files[Call->File].c_str(), describeCall(Call->InlinedAt.get()),
                       Call->Line, Call->Column};
    return &Entry->second;
  }

  void addValueSite(Instruction &Made) {
    if (Made.Arguments.empty())
      return;
    const ptx::Place &At = Made.Source->At;
    const Operand Data = Made.Results.empty() ? Made.Arguments.back() : Made.Results[0];
    Made.ValueSite = Shared.Result.ValueSites.size();
    Shared.Result.ValueSites.push_back(
        {Shared.Whole.Files[At.File].c_str(), nullptr, describeCall(At.InlinedAt.get()), At.Line,
         At.Column, Made.ValueSite, abi::NoWindow, std::min<uint32_t>(Data.Bytes, sizeof(uint64_t)),
         valueRoleOf(Made)});
    // A product's shared operands have the two sites after its own.
    if (valueRoleOf(Made) == abi::ValueRole::Product)
      for (abi::ValueRole Role : {abi::ValueRole::SharedRows, abi::ValueRole::SharedColumns}) {
        abi::ValueSite Next = Shared.Result.ValueSites.back();
        ++Next.Index;
        Next.Role = Role;
        Shared.Result.ValueSites.push_back(Next);
      }
  }

  Sites &addSites(size_t Index, const Instruction &Made) {
    const Step &Each = Source.Steps[Index];
    auto &[Place, Arrival, Departure, Async] = Shared.Result.AllSites.emplace_back();
    Arrival.File = Place.File = Shared.Whole.Files[Each.At.File].c_str();
    Arrival.Line = Place.Line = Each.At.Line;
    Arrival.Column = Place.Column = Each.At.Column;
    Arrival.InlinedAt = Place.InlinedAt = describeCall(Each.At.InlinedAt.get());
    Place.ObjectName = "";
    std::optional<abi::Event> Raised = eventOf(Each);
    if (!Raised)
      return Shared.Result.AllSites.back();
    if (*Raised <= abi::Event::Update)
      describeAccess(Made, Place);

    Order Ordering = Each.Mode.Ordering;
    Arrival.Index = Shared.Result.AllSites.size() - 1;
    Arrival.Kind = *Raised;
    Arrival.Size = Place.Size;
    Arrival.AlignLog2 = Place.AlignLog2;
    Arrival.SpareThreads = Each.Mode.SpareThreads;
    Arrival.Order = Ordering == Order::Weak       ? abi::Strength::Plain
                    : Ordering == Order::Volatile ? abi::Strength::Volatile
                    : Each.Mode.HasBlockScope     ? abi::Strength::BlockAtomic
                                                  : abi::Strength::Atomic;
    Arrival.Traits = Ordering >= Order::Release ? abi::Releases : 0;
    if (*Raised == abi::Event::Write &&
        (Made.Arguments.size() > 2 || Place.Size > sizeof(uint64_t)))
      Arrival.Traits |= abi::LacksValue;
    if (auto Id = static_cast<Service>(Each.Index);
        Each.What == Action::Service &&
        (Id == Service::NamedArrive || Id == Service::ClusterArrive))
      Arrival.Traits |= abi::GoesOn;
    if (Each.Mode.IsReadOnly)
      Arrival.Promised = abi::Promise::ReadOnly;
    else if (Shared.MakesPromises && (Each.What == Action::Store || Each.What == Action::Atomic))
      Arrival.Promised = abi::Promise::MayBreak;
    Facts.describe(Index, Arrival);
    Departure = Arrival;
    Departure.Traits |= abi::Leaves;
    if (*Raised == abi::Event::Update)
      Departure.Kind = abi::Event::Publish;
    return Shared.Result.AllSites.back();
  }

  const Sites &addAsyncSites(size_t Index, const Instruction &Made) {
    Sites &Own = addSites(Index, Made);
    const auto Form = static_cast<uint32_t>(Source.Registers[Made.Source->Arguments[0]].Constant);
    Own.Async = {&Own.Place, {}, std::bit_cast<abi::AsyncForm>(Form)};
    Shared.Result.Flags |= Own.Async.Form.codeFlags();
    for (size_t Role = 0; Shared.Result.RaisesEvents && Role < abi::AsyncRoleCount; ++Role) {
      const abi::AsyncEventForm Raised = abi::eventFormsOf(Own.Async.Form)[Role];
      abi::EventSite &Site = addSites(Index, Made).Arrival;
      Facts.describe(Index, Site);
      Site.Index = Shared.Result.AllSites.size() - 1;
      Site.Kind = Raised.Kind;
      Site.Order = Raised.Order;
      Site.Traits = Raised.Traits;
      Site.Size = Raised.Size;
      Own.Async.Events[Role] = &Site;
    }
    return Own;
  }

  /// A variable that asks for more is rare, and still works unless the program checks.
  static constexpr uint32_t LocalAlignment = FrameAlignment;

  KernelDecoder &Shared;
  const ptx::Function &Source;
  Flow Facts;
  Function Result;
  uint64_t RegisterSize = 0, LocalSize = 0;
  uint32_t SoleLocalSize = 0;
  std::vector<uint32_t> LocalOffsets;
  std::vector<std::optional<uint32_t>> Places;
  std::vector<uint32_t> Reads;
  /// For each size, the places and how many of them the current instruction has taken.
  std::map<uint8_t, std::pair<std::vector<uint32_t>, size_t>> Temporaries;
};

} // namespace

std::unique_ptr<Kernel> decode(const ptx::Program &Whole, std::string &Problem) {
  auto Result = std::make_unique<Kernel>();
  Result->Source = &Whole;
  Result->Run = WarpRunner::runWarps;
  Result->RowWidth = 1;
  Result->RaisesEvents = exec::raisesEvents();
  Result->FollowsValues = exec::followsValues();
  for (uint8_t Role = 0; Result->FollowsValues && Role <= Kernel::VariableSite; ++Role)
    Result->ValueSites.push_back({nullptr, nullptr, nullptr, 0, 0, Role, abi::NoWindow, 0,
                                  static_cast<abi::ValueRole>(Role)});
  Result->Traces = runOptions().TracesInstructions;

  KernelDecoder Shared{*Result, Whole, {}, {}};
  Shared.layOutShared();
  for (const ptx::Function &Each : std::span(Whole.Functions).subspan(1))
    Shared.CalleesSynchronize |= std::ranges::any_of(Each.Steps, synchronizes);
  for (const ptx::Function &Each : Whole.Functions)
    Shared.MakesPromises |=
        std::ranges::any_of(Each.Steps, [](const Step &Load) { return Load.Mode.IsReadOnly; });
  uint64_t FramesSize = 0;
  for (const ptx::Function &Written : Whole.Functions) {
    std::optional<ptx::Function> Marked =
        Result->RaisesEvents ? markUsesOfSums(Written) : std::nullopt;
    const ptx::Function &Each = Marked ? Result->Marked.emplace_back(std::move(*Marked)) : Written;
    std::optional<Function> Decoded =
        Each.Flaw ? std::nullopt : FunctionDecoder(Shared, Each).run();
    if (!Decoded) {
      Problem = !Each.Flaw ? "its local variables are too large" : Each.Flaw->Text;
      if (Each.Flaw && Each.Flaw->Line)
        Problem += " (line " + std::to_string(Each.Flaw->Line) + " of its PTX)";
      return nullptr;
    }
    // Each lane may be in a call of its own.
    FramesSize += (WarpRunner::FrameOverhead + Decoded->frameSize()) *
                  (Result->Functions.empty() ? 1 : abi::WarpSize);
    Result->Functions.push_back(std::move(*Decoded));
  }
  Result->Repeats |= Shared.CallsBack;
  Result->FrameSize =
      std::min(FramesSize + (Shared.CallsBack ? RoomForRecursion : 0), 2 * MaxFramesSize);
  return Result;
}

} // namespace waste::interpreter
